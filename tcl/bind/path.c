#include "core/pass/path.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/hmm.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_path_new();
    return true;
}

static bool check_aligned(const eg_path *path, GError **err) {
    return path->alignment || eg_fail(err, EG_ESTATE, "the path is empty; run viterbi or fwdBwd first");
}

static bool align(eg_call *c, bool sums_paths) {
    eg_path *path = c->self;
    const eg_graph *graph = eg_hmm_graph(c->arg[0].object, c->err);
    return graph && eg_path_align(path, graph, c->opts, sums_paths, c->run, c->err) &&
           eg_return_real(c, path->trellis->cost);
}

static bool viterbi(eg_call *c) { return align(c, false); }
static bool forward_backward(eg_call *c) { return align(c, true); }

static eg_timed_alignment alignment_of(const eg_call *c) {
    const eg_path *path = c->self;
    return (eg_timed_alignment){check_aligned(path, c->err) ? path->alignment : nullptr, path->shift, path->offset};
}

static bool list_states(eg_call *c) {
    const eg_path *path = c->self;
    if (!check_aligned(path, c->err)) return false;
    Tcl_Obj *states = eg_tcl_list();
    for (size_t t = 0; t < path->trellis->frames; t++) eg_tcl_append(states, Tcl_NewIntObj(path->trellis->best[t]));
    return eg_return(c, states);
}

static const eg_alignment_access access_path = {alignment_of};
static const eg_path_opts align_defaults = {EG_ALIGNMENT_BEAM};
static const eg_opt align_spec[] = {EG_BEAM_ROW(offsetof(eg_path_opts, beam)),
                                    {"-scores", EG_OBJECT, offsetof(eg_path_opts, costs), 0, 0,
                                     "costs by frame and distribution, to use in place of the features", "FMatrix"},
                                    {}};

static const eg_method methods[] = {
    {"viterbi",
     viterbi,
     "Find the best path for the current features of the HMM's system, and return its cost.",
     {{"hmm", EG_OBJECT, "HMM", "the transcript"}},
     {align_spec, &align_defaults, sizeof align_defaults},
     .example = "sys.features eval hello.wav; hmm make {hello world}; path viterbi hmm"},
    {"fwdBwd",
     forward_backward,
     "The same, and then sum over all paths, and return their cost together.",
     {{"hmm", EG_OBJECT, "HMM", "the transcript"}},
     {align_spec, &align_defaults, sizeof align_defaults}},
    {"states", list_states, "For each frame, the number of the HMM's state on the best path."},
    EG_ALIGNMENT_METHODS(&access_path),
    {}};

typedef struct {
    size_t frames, cells;
    double cost, beam;
} path_settings;

static void get_settings(const eg_target *self, void *settings) {
    const eg_trellis *trellis = ((const eg_path *)self->object)->trellis;
    if (trellis)
        *(path_settings *)settings = (path_settings){trellis->frames, trellis->by_frame[trellis->frames].first_cell,
                                                     trellis->cost, trellis->beam};
}

static const eg_opt rows[] = {EG_SHOWN("-frameN", EG_SIZE, path_settings, frames, "frames aligned"),
                              EG_SHOWN("-cellN", EG_SIZE, path_settings, cells, "cells of the trellis within the beam"),
                              EG_SHOWN("-score", EG_REAL, path_settings, cost, "what viterbi or fwdBwd returned"),
                              EG_SHOWN("-beam", EG_REAL, path_settings, beam, "the beam that reached the end"),
                              {}};

static void *get_matrix(const eg_target *self, eg_trellis_quantity quantity, GError **err) {
    const eg_path *path = self->object;
    return check_aligned(path, err) ? eg_trellis_matrix(path->trellis, quantity, err) : nullptr;
}

static void *get_alpha(const eg_target *self, GError **err) { return get_matrix(self, EG_ALPHA, err); }
static void *get_beta(const eg_target *self, GError **err) { return get_matrix(self, EG_BETA, err); }
static void *get_gamma(const eg_target *self, GError **err) { return get_matrix(self, EG_GAMMA, err); }

static bool put_gamma(const eg_target *self, void *gamma, GError **err) {
    return eg_trellis_set_gamma(((eg_path *)self->object)->trellis, gamma, err);
}

static const eg_part parts[] = {
    {"alpha", "FMatrix", "by frame and state, the cost up to and including that frame; 1e30 outside the beam",
     get_alpha, .read_only = true},
    {"beta", "FMatrix", "the cost of the frames after it", get_beta, .read_only = true},
    {"gamma", "FMatrix", "the posterior of each state; accumulating uses it as it is set", get_gamma, .put = put_gamma},
    {}};

const eg_type eg_path_type = {
    "Path",    "One utterance aligned with an HMM, and its trellis.",   {.run = create, .doc = "Make an empty path."},
    {methods}, .settings = {rows, sizeof(path_settings), get_settings}, .parts = parts};
