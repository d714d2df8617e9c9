#include "core/feat/stage.h"

/* A job that is given what `stage` has computed. */
static eg_job *job_after(const eg_pipeline *pipeline, const eg_job *stage) {
    eg_job *job = eg_job_new(pipeline);
    job->recording = stage->recording;
    job->enough = stage->enough;
    job->warp = stage->warp;
    for (size_t i = 0; i < pipeline->count; i++)
        if (stage->slots[i].result) job->slots[i].given = *stage->slots[i].result;
    return job;
}

static bool run_for(const eg_pipeline *pipeline, eg_job *job, const GPtrArray *moments, const eg_matrix *fsa,
                    const eg_run *run, GError **err) {
    const eg_speaker_state state = {moments ? (const eg_moments *const *)moments->pdata : nullptr, job->warp, fsa};
    job->speaker = &state;
    const bool ok = eg_pipeline_run(pipeline, job, run, err);
    job->speaker = nullptr;
    return ok;
}

/* Computes the last nodes that depend on no more of the speaker's state than `parts`. */
static eg_job *run_stage(const eg_pipeline *pipeline, eg_job *job, unsigned parts, const eg_run *run, GError **err) {
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++) {
        const bool is_later = node->depends & ~parts;
        if (!is_later && node->step && node->form.kind == EG_FRAMES)
            job->slots[node - pipeline->nodes].want = EG_WANTED;
        for (const size_t *source = node->sources; source < node->sources + node->source_count; source++)
            if (!is_later && node->step) job->slots[*source].want = EG_UNWANTED;
    }
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++)
        for (const size_t *source = node->sources; source < node->sources + node->source_count; source++)
            if (node->step && node->depends & ~parts && !(pipeline->nodes[*source].depends & ~parts))
                job->slots[*source].want = EG_WANTED;
    return run_for(pipeline, job, nullptr, nullptr, run, err) ? eg_ref(job) : nullptr;
}

/* Whether the start of a recording gives the start of its features. */
static bool works_on_part(const eg_pipeline *pipeline) {
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++)
        if (node->step && (node->step->offset > 0 || (node->type->run_whole && !eg_node_reads(node, EG_READS_MOMENTS))))
            return false;
    return true;
}

eg_job *eg_stage_spectra(const eg_pipeline *pipeline, const eg_recording *recording, double seconds, const eg_run *run,
                         GError **err) {
    eg_auto eg_job *job = eg_job_new(pipeline);
    job->recording = *recording;
    job->enough = works_on_part(pipeline) ? seconds : 0;
    return run_stage(pipeline, job, 0, run, err);
}

eg_job *eg_stage_warp(const eg_pipeline *pipeline, const eg_job *spectra, double warp, const eg_run *run,
                      GError **err) {
    eg_auto eg_job *job = job_after(pipeline, spectra);
    job->warp = warp;
    return run_stage(pipeline, job, EG_READS_WARP, run, err);
}

eg_job *eg_stage_cepstra(const eg_pipeline *pipeline, const eg_recording *recording, double warp, const eg_run *run,
                         GError **err) {
    eg_auto eg_job *nothing = eg_job_new(pipeline);
    nothing->recording = *recording;
    return eg_stage_warp(pipeline, nothing, warp, run, err);
}

GPtrArray *eg_speaker_moments_new(const eg_pipeline *pipeline) {
    GPtrArray *moments = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(moments, (int)pipeline->count);
    return moments;
}

void eg_speaker_moments_add(GPtrArray *moments, size_t step, const eg_moments *more, double as_frames) {
    if (as_frames == 0) return;
    if (!moments->pdata[step]) moments->pdata[step] = eg_moments_new(more->cols);
    eg_moments_add_as(moments->pdata[step], more, as_frames);
}

bool eg_stage_measure(const eg_pipeline *pipeline, const eg_job *cepstra, GPtrArray *moments, const eg_run *run,
                      GError **err) {
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_node *node = &pipeline->nodes[i];
        if (!eg_node_reads(node, EG_READS_MOMENTS)) continue;
        eg_auto eg_job *job = job_after(pipeline, cepstra);
        eg_slot *source = &job->slots[*node->sources];
        source->want = EG_WANTED;
        if (!source->given.data && !run_for(pipeline, job, moments, nullptr, run, err)) return false;
        eg_auto eg_moments *own = eg_moments_new(node->form.cols);
        eg_moments_accumulate(own, source->result ? source->result : &source->given, &node->params);
        eg_speaker_moments_add(moments, i, own, own->frames);
    }
    return true;
}

GPtrArray *eg_stage_finish(const eg_pipeline *pipeline, const eg_job *cepstra, const GPtrArray *moments,
                           const eg_matrix *fsa, const char *const *names, const eg_run *run, GError **err) {
    eg_auto eg_job *job = job_after(pipeline, cepstra);
    if (!eg_job_want(job, pipeline, names, err) || !run_for(pipeline, job, moments, fsa, run, err)) return nullptr;
    GPtrArray *features = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    for (; *names; names++) g_ptr_array_add(features, eg_ref(eg_job_result(job, pipeline, *names)));
    return features;
}
