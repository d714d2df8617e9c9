#include "core/pass/sampling.h"

const eg_sampling_opts eg_sampling_defaults = {.megabytes = 300};
const eg_opt eg_sampling_spec[] = {
    {"-memory", EG_INT, offsetof(eg_sampling_opts, megabytes), 1, 1e7, "about how many megabytes the frames may take"},
    {"-seed", EG_INT, offsetof(eg_sampling_opts, seed), 0, 1e7, "for the choice of frames, and for splits"},
    {}};

eg_samples *eg_pass_samples(const eg_pass *pass, const eg_sampling_opts *opts, eg_pass_report *report,
                            const eg_run *run, GError **err) {
    if (!eg_check_options(eg_sampling_spec, opts, err)) return nullptr;
    eg_auto eg_stats *stats = eg_pass_stats(pass, report, run, err);
    eg_auto eg_samples *samples =
        stats ? eg_samples_new(pass->system, stats, (size_t)opts->megabytes << 20, (uint64_t)opts->seed, err) : nullptr;
    if (!samples) return nullptr;
    eg_pass of_samples = *pass;
    of_samples.gather = eg_samples_gather;
    of_samples.merge = eg_samples_merge;
    of_samples.context = samples;
    eg_auto void *sum = eg_pass_sum(&of_samples, report, run, err);
    if (!sum) return nullptr;
    eg_samples_fill(samples, sum);
    return eg_ref(samples);
}
