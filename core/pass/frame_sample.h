/* Frames taken evenly from a corpus. */
#pragma once

#include "core/am/codebooks.h"
#include "core/pass/labels.h"

/* One matrix for each feature of the codebooks, with about `wanted` rows and no fewer, or else all that there are.
 * With `labels`, which may be null, only utterances that they align are used. Having none is an error. */
GPtrArray *eg_sample_frames(const eg_codebook_set *codebooks, eg_corpus *corpus, const eg_labels *labels, size_t wanted,
                            const eg_run *run, GError **err);
