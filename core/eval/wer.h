/* Word error rate: 100 (substitutions + deletions + insertions) / words of the reference, after aligning each
 * utterance as sclite does. Nothing depends on the order in which utterances are given. */
#pragma once

#include "core/eval/bootstrap.h"
#include "core/eval/edits.h"
#include "core/eval/words.h"

typedef struct {
    const char *id;
    const char *const *words; /* ends in null */
    const char *speaker;      /* of a reference; null: the id up to its first -, or else its first _ */
} eg_transcript;

typedef struct {
    const eg_transcript *each;
    size_t count;
} eg_transcript_list;

typedef struct {
    double wer;
    size_t errors, words, correct, substitutions, deletions, insertions;
    size_t utterances, wrong_utterances;
} eg_error_counts;

/* Adds one utterance, given as a string of eg_edit. */
void eg_count_edits(eg_error_counts *counts, const char *edits);

typedef struct {
    const char *id;
    int32_t speaker;
    bool missing;         /* there is no hypothesis, so every word is a deletion */
    size_t start, middle; /* where the reference and the hypothesis begin in `spellings` */
    size_t end;
    char *edits; /* a string of eg_edit */
    eg_error_counts counts;
} eg_scored;

typedef struct {
    eg_word_keys *keys;
    GArray *spellings; /* int32_t */
    eg_symbols *ids, *speakers;
    eg_symbols *extra;     /* ids of hypotheses that the reference lacks; they are not scored */
    eg_scored *utterances; /* those of the reference, in the byte order of their ids */
    size_t count;
    eg_error_counts total, *by_speaker;
} eg_wer;

eg_wer *eg_wer_new(eg_transcript_list reference, eg_transcript_list hypothesis, const eg_word_opts *opts,
                   const eg_run *run, GError **err);

/* The 95% interval of the rate or, with a `baseline` scored against the same reference, of the rate less the
 * baseline's. It needs two utterances or more. */
bool eg_wer_interval(const eg_wer *wer, const eg_wer *baseline, const eg_bootstrap_opts *opts, eg_interval *interval,
                     const eg_run *run, GError **err);

/* A column of an alignment; the side that a gap lacks is "". */
typedef struct {
    eg_edit edit;
    const char *reference, *hypothesis;
    size_t count;
} eg_word_pair;

/* Both give an array of eg_word_pair, whose words live as long as `wer`: one utterance from first to last, as it is
 * spelled; and every distinct error in folded form, the most frequent first. */
GArray *eg_wer_alignment(const eg_wer *wer, const eg_scored *utterance);
GArray *eg_wer_confusions(const eg_wer *wer);
