/* DTW, and the command dtw, which keeps nothing. */
#include "core/search/dtw.h"
#include "tcl/bind/types.h"

typedef struct {
    eg_dtw *last; /* null at first */
} warper;

static void clear_warper(void *object) { eg_unref(((warper *)object)->last); }

static bool create(eg_call *c) { return (c->created = eg_object_new(sizeof(warper), clear_warper)); }

static const eg_dtw *last_of(const warper *self, GError **err) {
    return self->last ? self->last : eg_fail_null(err, EG_ESTATE, "nothing has been warped; align two sequences first");
}

static bool return_result(eg_call *c, const eg_dtw *dtw) {
    if (!dtw) return false;
    Tcl_Obj *result = Tcl_NewDictObj(), *path = eg_tcl_list();
    for (size_t i = 0; i < dtw->path->len; i++) {
        const eg_dtw_cell cell = g_array_index(dtw->path, eg_dtw_cell, i);
        eg_tcl_append(path, Tcl_NewListObj(2, (Tcl_Obj *[]){eg_tcl_size(cell.a), eg_tcl_size(cell.b)}));
    }
    eg_tcl_put(result, "cost", eg_tcl_float((float)dtw->cost));
    eg_tcl_put(result, "mean", eg_tcl_float((float)dtw->mean));
    eg_tcl_put(result, "path", path);
    return eg_return(c, result);
}

static bool align(eg_call *c) {
    eg_auto eg_dtw *dtw = eg_dtw_new(c->arg[0].object, c->arg[1].object, c->opts, c->run, c->err);
    if (dtw && c->self) eg_assign(&((warper *)c->self)->last, dtw);
    return return_result(c, dtw);
}

static bool result(eg_call *c) { return return_result(c, last_of(c->self, c->err)); }

static void *get_distances(const eg_target *self, GError **err) {
    const eg_dtw *dtw = last_of(self->object, err);
    return dtw ? eg_ref(dtw->distances) : nullptr;
}

static void *get_costs(const eg_target *self, GError **err) {
    const eg_dtw *dtw = last_of(self->object, err);
    return dtw ? eg_ref(dtw->costs) : nullptr;
}

#define ALIGN_METHOD(name, usage)                                                                                      \
    {(name),                                                                                                           \
     align,                                                                                                            \
     "Align two sequences by dynamic time warping. Returns a dict: cost; mean, that for each distance paid; "          \
     "and path, a list of pairs of frame numbers.",                                                                    \
     {{"a", EG_OBJECT, "FMatrix", "a row for each frame"}, {"b", EG_OBJECT, "FMatrix", "likewise"}},                   \
     {eg_dtw_spec, nullptr, sizeof(eg_dtw_opts)},                                                                      \
     .example = (usage)}

static const eg_method methods[] = {
    ALIGN_METHOD("align", "warp align one:CEP.data two:CEP.data"), {"result", result, "What align returned."}, {}};

static const eg_part parts[] = {{"distances", "FMatrix",
                                 "between each frame of a, by row, and each of b; 1e30 outside the band", get_distances,
                                 .read_only = true},
                                {"costs", "FMatrix", "of the best path to each pair of frames; 1e30 if there is none",
                                 get_costs, .read_only = true},
                                {}};

const eg_type eg_dtw_type = {"DTW",
                             "Dynamic time warping, with its matrices kept for a closer look.",
                             {.run = create, .doc = "Make an empty one.", .example = "DTW warp"},
                             {methods},
                             .parts = parts};

const eg_method eg_dtw_commands[] = {ALIGN_METHOD("dtw", "dict get [dtw {1 2 3 3} {1 3}] cost"), {}};
