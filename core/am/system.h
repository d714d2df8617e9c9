/* A recogniser: a dictionary, a topology tree and a default language model. Every other part hangs from the
 * topology tree:  topologies -> senones -> trees -> distributions -> codebooks -> features. */
#pragma once

#include "core/am/topologies.h"
#include "core/lex/pronouncer.h"
#include "core/lm/ngram.h"

enum { EG_MOST_LM_WEIGHT = 100, EG_MOST_PENALTY = 1000, EG_MOST_PASSES = 100, EG_USUAL_PASSES = 2 };

static constexpr double EG_LEAST_BEAM_SCALE = 0.1;
static constexpr double EG_MOST_BEAM_SCALE = 10;

/* After speaker-adaptive training there are two sets of Gaussians: one for features as they come, and one for features
 * under a speaker's warp and FSA matrix. Weights and transitions are shared. The codebooks hold the set in use. */
typedef enum { EG_INDEPENDENT, EG_ADAPTED } eg_gaussians;

typedef struct {
    eg_gaussians in_use;
    eg_codebook_set *other; /* a draft of the codebooks, or null */
    uint64_t other_space;   /* its eg_codebook_space when it was put aside */
} eg_gaussian_sets;

typedef struct {
    eg_dictionary *dictionary;
    eg_tree *topology_tree;         /* its root is the node ROOT */
    eg_ngram *lm;                   /* may be null */
    char *silence, *noise;          /* the phones of pauses, and of words with no pronunciation */
    double lm_weight, word_penalty; /* what decoders start from */
    eg_gaussian_sets gaussians;
    eg_pronouncer *pronouncer; /* may be null */
    double beam_scale;         /* on the beams that decoders start from */
    int passes;                /* of batch decoding */
} eg_system;

/* Empty parts, joined to each other. */
eg_system *eg_system_new_empty(eg_feature_set *features);

/* Checks that the fields of `parts` belong together, and makes them the system's. */
bool eg_system_assign(eg_system *system, const eg_system *parts, GError **err);

static inline eg_topology_set *eg_system_topologies(const eg_system *system) {
    return system->topology_tree->model_set;
}
static inline eg_transition_set *eg_system_transitions(const eg_system *system) {
    return eg_system_topologies(system)->transitions;
}
static inline eg_senone_set *eg_system_senones(const eg_system *system) {
    return eg_system_topologies(system)->senones;
}
static inline eg_distrib_set *eg_system_distribs(const eg_system *system) {
    return eg_senone_distribs(eg_system_senones(system));
}
static inline eg_codebook_set *eg_system_codebooks(const eg_system *system) {
    return eg_system_distribs(system)->codebooks;
}
static inline eg_feature_set *eg_system_features(const eg_system *system) {
    return eg_system_codebooks(system)->features;
}

/* Seconds between the frames that the codebooks see; 0 if that is not known. */
double eg_system_shift(const eg_system *system);

/* Changes whenever anything does that decides which states a word has, or their transitions. */
uint64_t eg_system_structure_version(const eg_system *system);

/* Whether units are only silence and noise: the system's two phones, or members of the classes SILENCES and NOISES.
 * Such words are fillers: they may occur anywhere, and are left out of results. */
bool eg_system_is_filler(const eg_system *system, const eg_unit *units, size_t count);

/* Borrowed. null if there is no such set, or if it is not in use and no longer fits the codebooks. */
const eg_codebook_set *eg_system_gaussians(const eg_system *system, eg_gaussians which, GError **err);
bool eg_system_use_gaussians(eg_system *system, eg_gaussians which, GError **err);

/* Makes both sets the Gaussians that the codebooks hold now, with the independent one in use. */
void eg_system_keep_adapted(eg_system *system);

/* Lets the set that is not in use outlast a change of the description that leaves the features' meaning as it was. */
void eg_system_accept_features(eg_system *system);

/* A model folder appears, or replaces an older one, in one step. Files of the user's in the older one are kept.
 * Anything else at that path is refused, except an empty folder. */
bool eg_system_save(const eg_system *system, const char *folder, GError **err);
bool eg_system_check_destination(const char *folder, GError **err);

/* The caller loads the features, because their description is a script; first it checks the folder. */
bool eg_system_check_folder(const char *folder, GError **err);
eg_system *eg_system_load(const char *folder, eg_feature_set *features, const eg_run *run, GError **err);
