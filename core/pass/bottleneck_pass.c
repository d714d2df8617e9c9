#include "core/pass/bottleneck_pass.h"

enum { BUFFER_FLOATS = 32000000 };

const eg_bottleneck_opts eg_bottleneck_pass_defaults = {.rate = 2e-3, .last_rate = 2e-3, .decay = 0.05, .batch = 1024};
#define FIELD(name) offsetof(eg_bottleneck_opts, name)
const eg_opt eg_bottleneck_pass_spec[] = {
    {"-rate", EG_REAL, FIELD(rate), 0, 0.1, "the size of the first step; with -lastRate 0 too, 0 only measures"},
    {"-lastRate", EG_REAL, FIELD(last_rate), 0, 0.1, "that of the last"},
    {"-decay", EG_REAL, FIELD(decay), 0, 10, "each step shrinks the weights by this much, times its size"},
    {"-noise", EG_REAL, FIELD(noise), 0, 1e3, "the standard deviation of random numbers that are added to the feature"},
    {"-batch", EG_INT, FIELD(batch), 1, 1000000, "the frames for each step"},
    {}};

typedef struct {
    eg_bottleneck *net;
    const eg_source *source;
    const char *feature;
    const eg_labels *labels;
    const eg_bottleneck_opts *opts;
    uint64_t seed;
    const size_t *utterances; /* of the buffer */
    GPtrArray *held;          /* their posteriors, which hold the frames */
    GArray *examples;
    const eg_run *run;
    double frames; /* of the whole pass */
    eg_pass_report *report;
} trainer;

static void shuffle(GArray *array, eg_random *random) {
    const size_t size = g_array_get_element_size(array);
    char spare[sizeof(eg_example)];
    for (size_t i = array->len; i > 1; i--) {
        char *last = array->data + (i - 1) * size, *other = array->data + eg_random_below(random, i) * size;
        memcpy(spare, last, size);
        memmove(last, other, size);
        memcpy(other, spare, size);
    }
}

/* Uniform noise, of which one draw gives four numbers. */
static eg_matrix *with_noise(const eg_matrix *plain, double deviation, eg_random *random, GError **err) {
    eg_matrix *noisy = eg_matrix_from(plain->data, plain->rows, plain->cols, err);
    const float scale = (float)(deviation * sqrt(12) / 65536);
    uint64_t bits = 0;
    for (size_t i = 0; noisy && scale > 0 && i < plain->rows * plain->cols; i++, bits >>= 16) {
        if (i % 4 == 0) bits = eg_random_bits(random);
        noisy->data[i] += scale * (float)(int16_t)bits;
    }
    return noisy;
}

static bool read_utterance(void *context, eg_task *task, GError **err) {
    const trainer *work = context;
    const size_t utterance = work->utterances[task->index], inputs = work->net->layers[0].inputs;
    const eg_worker *worker = eg_source_worker(work->source, task, err);
    g_autoptr(GPtrArray) features =
        worker ? eg_source_features(work->source, utterance, work->feature, task->run, err) : nullptr;
    if (!features) return false;
    const eg_matrix *plain = features->pdata[0];
    if (plain->cols != inputs)
        return eg_fail(err, EG_ESHAPE, "%s had %zu dimensions when the layers were made, and now has %zu",
                       work->feature, inputs, plain->cols);
    eg_auto eg_matrix *noisy = with_noise(plain, work->opts->noise, &(eg_random){work->seed + utterance}, err);
    if (!noisy) return false;
    for (size_t i = 0; i < features->len; i++) eg_assign(&features->pdata[i], noisy);
    eg_posteriors *posteriors = task->result = eg_posteriors_new(work->source->mixtures, work->source->system);
    eg_posteriors_begin(posteriors, eg_matrices(features));
    return eg_alignment_posteriors(work->labels->alignments[utterance], worker->table, 1, posteriors, err);
}

static bool add_examples(void *context, [[maybe_unused]] size_t index, void *result, [[maybe_unused]] GError **err) {
    const trainer *work = context;
    const eg_posteriors *posteriors = result;
    g_ptr_array_add(work->held, eg_ref(result));
    for (const eg_visit *visit = posteriors->visits; visit < posteriors->visits + posteriors->count; visit++)
        g_array_append_vals(work->examples, &(eg_example){visit->frame, visit->distrib}, 1);
    return true;
}

static bool poll_pass(void *context, [[maybe_unused]] double fraction) {
    const trainer *work = context;
    return eg_poll(work->run, MIN(work->report->frames / work->frames, 1), nullptr);
}

static bool train_on_buffer(trainer *work, size_t utterance_count, GError **err) {
    const eg_run run = {(int)eg_workers(work->run), poll_pass, work};
    const eg_bottleneck_opts *opts = work->opts;
    g_autoptr(GPtrArray) held = work->held = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_autoptr(GArray) examples = work->examples = g_array_new(false, false, sizeof(eg_example));
    if (!eg_parallel_for(&(eg_loop){utterance_count, work, read_utterance, add_examples}, &run, err)) return false;
    shuffle(examples, &work->net->random);
    for (size_t first = 0; first < examples->len; first += (size_t)opts->batch) {
        const size_t count = MIN((size_t)opts->batch, examples->len - first);
        const double rate = opts->rate + (opts->last_rate - opts->rate) * MIN(work->report->frames / work->frames, 1);
        eg_auto eg_gradient *gradient =
            eg_bottleneck_gradient(work->net, &g_array_index(examples, eg_example, first), count, &run, err);
        if (!gradient || (rate > 0 && !eg_bottleneck_step(work->net, gradient, rate, opts->decay, err))) return false;
        work->report->frames += (double)count;
        work->report->cost_per_frame += gradient->loss;
    }
    return true;
}

bool eg_bottleneck_pass(eg_bottleneck *net, const eg_system *system, const char *feature, const eg_labels *labels,
                        const eg_bottleneck_opts *opts, eg_pass_report *report, const eg_run *run, GError **err) {
    if (eg_system_senones(system)->stream_count > 1)
        return eg_fail(err, EG_ESTATE, "the classes of a bottleneck are the distributions of a system with one stream");
    if (eg_system_distribs(system)->distribs->len != net->layers[net->layer_count - 1].outputs)
        return eg_fail(err, EG_ESTATE, "the system has other distributions than when the layers were made");
    const eg_labels_report summary = eg_labels_summary(labels);
    if (summary.aligned == 0) return eg_fail(err, EG_EDATA, "no utterance has labels; align first");
    eg_auto eg_source *source = eg_source_open(system, labels->corpus, run, err);
    if (!source) return false;
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < labels->corpus->count; i++)
        if (labels->alignments[i]) g_array_append_val(order, i);
    shuffle(order, &net->random);
    *report = (eg_pass_report){summary.aligned, summary.skipped};
    trainer work = {net,
                    source,
                    feature,
                    labels,
                    opts,
                    eg_random_bits(&net->random),
                    .run = run,
                    .frames = (double)summary.frames,
                    .report = report};
    for (size_t first = 0, end = 0; first < order->len; first = end) {
        for (size_t frames = 0; end < order->len && frames * net->layers[0].inputs < BUFFER_FLOATS; end++)
            frames += labels->alignments[g_array_index(order, size_t, end)]->frames;
        work.utterances = &g_array_index(order, size_t, first);
        if (!train_on_buffer(&work, end - first, err)) return false;
    }
    report->cost_per_frame /= MAX(report->frames, 1);
    return true;
}
