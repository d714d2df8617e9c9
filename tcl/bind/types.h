/* Every type and every table of plain commands in the package. `types` lists them in this order. */
#pragma once

#include "tcl/runtime/runtime.h"

/* clang-format off */
#define EG_TYPES(X) \
    X(ngram_lm) \
    X(ngram_word) \
    X(grammar) \
    X(fmatrix) \
    X(fvector) \
    X(corpus) \
    X(utterance) \
    X(feature_set) \
    X(feature) \
    X(vtln) \
    X(phones) \
    X(tags) \
    X(symbol) \
    X(phones_set) \
    X(phone_class) \
    X(dictionary) \
    X(word) \
    X(codebook_set) \
    X(codebook) \
    X(distrib_set) \
    X(distrib) \
    X(tree) \
    X(tree_node) \
    X(senone_set) \
    X(tm_set) \
    X(tm) \
    X(topo_set) \
    X(topo) \
    X(system) \
    X(hmm) \
    X(path) \
    X(labels) \
    X(label) \
    X(statistics) \
    X(accumulator) \
    X(polyphone_stats) \
    X(question_set) \
    X(question) \
    X(lda) \
    X(semi_tied) \
    X(ml_adapt) \
    X(signal_adapt) \
    X(sample_set) \
    X(sample) \
    X(bbi_tree) \
    X(decoder) \
    X(lattice) \
    X(acoustic_map) \
    X(channel) \
    X(endpointer) \
    X(listener) \
    X(archive) \
    X(archive_entry) \
    X(state_scores) \
    X(pronouncer) \
    X(search) \
    X(dtw) \
    X(pieces) \
    X(bottleneck) \
    /* end of types */

#define EG_COMMAND_TABLES(X) \
    X(runtime) \
    X(describe) \
    X(progress) \
    X(library) \
    X(ngram) \
    X(score) \
    X(snr) \
    X(picture) \
    X(terminal) \
    X(corpus) \
    X(textgrid_read) \
    X(frame_label) \
    X(survey) \
    X(dtw) \
    X(duration) \
    X(import) \
    X(shipped) \
    /* end of command tables */
/* clang-format on */

#define EG_DECLARE_TYPE(name) extern const eg_type eg_##name##_type;
#define EG_DECLARE_COMMANDS(name) extern const eg_method eg_##name##_commands[];
EG_TYPES(EG_DECLARE_TYPE)
EG_COMMAND_TABLES(EG_DECLARE_COMMANDS)
