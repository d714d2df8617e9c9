/* Finds the speech in the long utterances of a corpus, in parallel. */
#pragma once

#include "core/corpus/corpus.h"
#include "core/feat/endpoints.h"

/* For each utterance, what eg_audio_segments gives; or null if it lasts at most `seconds`, cannot be read, or comes
 * from a pipe, which could not be read again. This is what eg_corpus_cut takes. */
GPtrArray *eg_corpus_segments(const eg_corpus *corpus, double seconds, const eg_endpoint_opts *opts, const eg_run *run,
                              GError **err);
