/* Viterbi and forward-backward over a transcript's graph. Only the cells within a beam of each frame's best are
 * kept. If the end of the transcript is then out of reach, the beam widens by itself; at its widest, states that
 * could not finish in time are dropped, so that any transcript that fits its audio gets a path.
 * A trellis is scratch memory too: use one for many utterances, on one thread. */
#pragma once

#include "core/base/scorer.h"
#include "core/graph/alignment.h"

typedef struct {
    int32_t state;
    union {
        uint32_t from; /* Viterbi: the cell before, counted from the first of its frame */
        float beta;    /* forward-backward: such that alpha + beta is -log of the cell's posterior */
    };
    float alpha; /* counted from the frame's `base`, and including `emission` */
    float emission;
} eg_cell;

typedef struct {
    size_t first_cell;
    double base;
} eg_trellis_frame;

typedef struct {
    const eg_graph *graph;
    bool sums_paths;
    size_t frames;
    double cost;   /* of the best path, or of all together */
    double beam;   /* the one that succeeded */
    int32_t *best; /* by frame: the state of the last path that eg_viterbi found */
    uint32_t last; /* that path's cell in the last frame, counted from the first there */
    eg_cell *cells;
    eg_trellis_frame *by_frame; /* one more than frames */
    size_t cell_capacity, frame_capacity;
} eg_trellis;

#define EG_ALIGNMENT_BEAM 150
#define EG_BEAM_ROW(at)                                                                                                \
    {"-beam", EG_REAL, (at), 1, 1e9, "how far behind the best a path may fall; it widens if that fails"}

eg_trellis *eg_trellis_new(void);

/* These fail with EG_EDATA if the utterance is too short for its transcript. */
eg_alignment *eg_viterbi(eg_trellis *trellis, const eg_graph *graph, eg_scorer *scorer, double beam, const eg_run *run,
                         GError **err);
bool eg_forward_backward(eg_trellis *trellis, const eg_graph *graph, eg_scorer *scorer, double beam, const eg_run *run,
                         GError **err);

/* After Viterbi: fills in what the best path's state costs in each frame. */
void eg_trellis_emissions(const eg_trellis *trellis, float *costs);

/* Gives each state of a graph without choices an equal share of the frames. */
eg_alignment *eg_align_evenly(const eg_graph *graph, size_t frames, GError **err);

/* After forward-backward: adds the posteriors of states and moves to the present utterance, weighted as
 * eg_alignment_posteriors does. */
bool eg_trellis_posteriors(const eg_trellis *trellis, float filler_weight, eg_posteriors *posteriors, GError **err);

/* A row for each frame and a column for each state. Alpha and beta are costs, EG_PRUNED outside the beam; gamma is
 * a probability. After Viterbi there is only alpha, the cost of the best path to each cell. */
typedef enum { EG_ALPHA, EG_BETA, EG_GAMMA } eg_trellis_quantity;
#define EG_PRUNED 1e30F
eg_matrix *eg_trellis_matrix(const eg_trellis *trellis, eg_trellis_quantity quantity, GError **err);

/* Changes beta so that the posteriors are these. Cells outside the beam must stay zero. */
bool eg_trellis_set_gamma(eg_trellis *trellis, const eg_matrix *gamma, GError **err);
