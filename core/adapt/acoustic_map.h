/* Acoustic mapping between two channels, after RATZ. Each context-independent state has a diagonal Gaussian, its
 * prototype, in each channel. The two are accumulated separately, so the channels need not be frame-aligned.
 * Prototype k moves a frame x to  mean_to + (deviation_to / deviation_from)^scale (x - mean_from);  the feature step
 * `map` weights those by the prototypes' posteriors. */
#pragma once

#include "core/adapt/tally.h"
#include "core/am/posteriors.h"

typedef enum { EG_MAP_CLEAN, EG_MAP_CHANNEL } eg_map_side;
#define EG_MAP_SIDES "clean|channel"

/* The sums of a system, as it is now. For each side and state they are a row  [frames, sum x, sum x^2]. */
typedef struct {
    eg_tally_shape shape;
    size_t dim;
    eg_symbols *states; /* as "AH ROOT-b": a phone and the root that one of its states starts from */
    int32_t *state_of;  /* by distribution; the first state that can lead to it, or -1 */
    eg_map_side side;   /* that gathering adds to */
} eg_map_layout;

eg_map_layout *eg_map_layout_new(const eg_system *system, const char *feature, GError **err);

/* For an eg_pass, whose context is the layout. */
void *eg_map_gather(void *context, const eg_posteriors *posteriors, const eg_run *run, GError **err);

/* One side's prototypes: for each state a row  [frames, mean, variance].  Putting them makes a new tally, with the
 * other side of `tally`, which may be null. */
eg_matrix *eg_map_prototypes(const eg_map_layout *layout, const eg_tally *tally, eg_map_side side, GError **err);
eg_tally *eg_map_with_prototypes(const eg_map_layout *layout, const eg_tally *tally, eg_map_side side,
                                 const eg_matrix *prototypes, GError **err);

typedef struct {
    double min_frames, scale;
} eg_map_opts;
extern const eg_map_opts eg_map_defaults;
extern const eg_opt eg_map_spec[];

/* The matrix with which the step `map` takes frames from side `from` to the other. */
eg_matrix *eg_map_compute(const eg_map_layout *layout, const eg_tally *tally, eg_map_side from, const eg_map_opts *opts,
                          GError **err);
