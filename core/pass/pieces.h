/* A corpus whose long utterances are cut, with their transcripts, into pieces that are easy to align. First those
 * utterances are decoded in chunks of equal length; that gives the cuts (anchors.h); and the pieces' labels are joined
 * again. Pieces start on their utterance's frames, so nothing drifts. */
#pragma once

#include "core/pass/decoder.h"
#include "core/pass/labels.h"

typedef struct {
    eg_system *system;
    eg_corpus *whole;
    eg_corpus_features *features; /* of that */
    double shift, offset;
    bool *is_long; /* by utterance */
    eg_corpus *long_ones, *chunks;
    eg_corpus *corpus; /* the other utterances and the pieces, in order; null until cut */
    GPtrArray *cuts;   /* by utterance: a GArray of eg_cut, or null if it stays whole */
} eg_pieces;

/* An utterance is long if it lasts more than `seconds`, or has too many words for one search. */
eg_pieces *eg_pieces_new(eg_system *system, eg_corpus *whole, double seconds, const eg_run *run, GError **err);

/* `heard` is of the chunks; null if there was no word to listen for. */
bool eg_pieces_cut(eg_pieces *pieces, const eg_transcripts *heard, const eg_run *run, GError **err);

/* Replaces the labels of the whole corpus, from rated labels of pieces->corpus. A piece that has none is unmatched. */
bool eg_pieces_join(const eg_pieces *pieces, const eg_labels *parts, eg_labels *whole, GError **err);
