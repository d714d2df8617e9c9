/* A trie in four bytes a node, a fifth of its plain size, for models with few words that are stored often and used
 * seldom. Costs are rounded to a tenth, the words' spellings are left out, and unpacking must link the nodes again. */
#pragma once

#include "core/base/binary.h"
#include "core/lm/trie.h"

enum { EG_MOST_PACKED_WORDS = 1 << 15 };

void eg_trie_pack(const eg_trie *trie, eg_writer *writer);

/* A trie with no vocabulary. */
eg_trie *eg_trie_unpack(eg_reader *reader, GError **err);
