/* The two file formats of an n-gram model. */
#pragma once

#include "core/base/binary.h"
#include "core/base/text.h"
#include "core/lm/trie.h"

/* Takes the lines of `text`. A missing prefix is added, with the probability that backing off gives it. */
eg_trie *eg_arpa_read(eg_text *text, const eg_run *run, GError **err);
bool eg_arpa_write(const eg_trie *trie, const char *path, const eg_run *run, GError **err);

/* The binary form is the trie's own arrays, used where they are mapped. */
eg_trie *eg_trie_load(const char *path, GError **err);
bool eg_trie_save(const eg_trie *trie, const char *path, GError **err);

/* For readers of binary forms. Reads the order and `levels`, and tells whether they make sense. */
bool eg_trie_read_levels(eg_reader *reader, eg_trie *trie);

/* Whether the children of each order are the next order, and siblings are in order of word. */
bool eg_trie_is_tree(const eg_trie *trie);
