/* Back-off n-gram models. A model is an immutable object that starts with an eg_language, so
 * (const eg_language *)ngram works and threads may share it.
 *
 * Its states are the contexts that have successors. The back-off weight of any other context is certain to be paid by
 * the next word, so it is folded into the arcs that lead there: a search sees the exact cost of every sentence, while
 * that of one word may come a word early. Nothing is folded into </s>, whose arc costs what end_cost gives. A weight
 * with no arc to go to (that of <s>) or no certain next word (in a model without </s>) keeps a state with no arcs.
 * State 0 is the empty history; its arcs are all the words, in order. Every state's arcs are sorted by word. */
#pragma once

#include "core/base/language.h"
#include "core/base/spelling.h"
#include "core/lm/trie.h"

typedef struct eg_ngram eg_ngram;

/* Reads ARPA, plain or gzipped, or a Sphinx binary; or maps the binary form. `encoding` is as for eg_text_open. */
eg_ngram *eg_ngram_open(const char *path, const char *encoding, const eg_run *run, GError **err);

bool eg_ngram_save(const eg_ngram *ngram, const char *path, GError **err);                     /* the binary form */
bool eg_ngram_write(const eg_ngram *ngram, const char *path, const eg_run *run, GError **err); /* ARPA */

/* The model of a finished trie, which must not change afterwards. */
eg_ngram *eg_ngram_new(const eg_trie *trie, GError **err);
const eg_trie *eg_ngram_trie(const eg_ngram *ngram);

/* The numbers of <s>, </s> and <unk>, small or in capitals; -1 for one that the model lacks. */
typedef struct {
    int32_t start, end, unknown;
} eg_markers;

eg_markers eg_markers_of(const eg_symbols *vocabulary);
eg_markers eg_ngram_markers(const eg_ngram *ngram);

/* The number of a word as it is written in a text: see eg_speller_find. */
int32_t eg_ngram_find(const eg_ngram *ngram, const char *written);

/* The trie's context at the start of a sentence. */
uint32_t eg_ngram_start_context(const eg_ngram *ngram);
