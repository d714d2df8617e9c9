#include "core/feat/internal.h"

const eg_step_type *eg_step_type_at(size_t index) {
    static const eg_step_type *const tables[] = {eg_audio_steps,  eg_spectrum_steps, eg_number_steps,
                                                 eg_mean_steps,   eg_speaker_steps,  eg_time_steps,
                                                 eg_repair_steps, eg_map_steps,      eg_noise_steps};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const eg_step_type *type = tables[i]; type->name; type++)
            if (index-- == 0) return type;
    return nullptr;
}

static void clear_step(void *object) {
    eg_step *step = object;
    g_free((char *)step->params.text);
    g_free(step->in);
    eg_unref(step->matrix);
    eg_unref(step->tables);
}

eg_step *eg_step_new(const eg_step_type *type, const eg_step_params *params, const eg_form *sources, size_t count,
                     const eg_matrix *matrix, GError **err) {
    if ((type->args && !eg_check_options(type->args, params, err)) ||
        (type->opts && !eg_check_options(type->opts, params, err)))
        return nullptr;
    eg_auto eg_step *step = eg_object_new(sizeof *step, clear_step);
    *step =
        (eg_step){type,     *params,           eg_ref(matrix),      count, g_memdup2(sources, count * sizeof *sources),
                  .hop = 1, .limit = SIZE_MAX, .reads = type->reads};
    step->params.text = g_strdup(params->text);
    if (count > 0) step->out = sources[0];
    if (type->prepare && !type->prepare(step, err)) return nullptr;
    if (step->out.cols == 0 || step->out.cols > EG_WIDEST)
        return eg_fail_null(err, EG_ESHAPE, "a frame must have from 1 to %d coefficients, and these would have %zu",
                            EG_WIDEST, step->out.cols);
    return g_steal_pointer(&step);
}

bool eg_need_kind(const eg_step *step, eg_feature_kind kind, GError **err) {
    static const char *const names[] = {"frames of coefficients", "samples", "a power spectrum"};
    const eg_form *in = step->in;
    if (in->kind != kind)
        return eg_fail(err, EG_ETYPE, "the source must hold %s, as %s makes, but it holds %s", names[kind],
                       kind == EG_SAMPLES ? "readADC" : "spectrum", names[in->kind]);
    if (kind == EG_SAMPLES ? in->cols == 1 : in->cols > 1) return true;
    return eg_fail(err, EG_ESHAPE, "the source has %zu columns, and must have %s", in->cols,
                   kind == EG_SAMPLES ? "one; take a channel with split" : "at least two");
}
