/* Small context-independent models for phone look-ahead, made from a system's own: the Gaussians of all the
 * senones that a state of a phone can have are clustered into a few. Nothing is trained or stored. */
#pragma once

#include "core/am/mixtures.h"
#include "core/graph/lexicon.h"

typedef struct eg_phone_models {
    eg_mixtures *mixtures; /* a distribution for each state, phone by phone; the same features as the system's */
    size_t phone_count, state_count, senone_count;
    uint32_t *first_states; /* one more than phone_count */
    int32_t *state_of;      /* by senone; state_count if it is unused, or serves several states */
    float stream_weight;
    struct eg_phone_models *next_stream; /* may be null */
} eg_phone_models;

/* Those of the first stream, which lead to the others. */
eg_phone_models *eg_phone_models_new(const eg_lexicon *lexicon, GError **err);

/* From the HMMs that the table has found so far. Every stream gives the same states. */
eg_phone_models *eg_phone_models_of_stream(const eg_hmm_table *table, size_t stream, GError **err);
