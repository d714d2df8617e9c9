#include "core/pass/sweep.h"

#include "core/search/consensus.h"
#include "core/search/paths.h"
#include "core/search/rescore.h"

typedef struct {
    const eg_transcripts *transcripts;
    const eg_sweep *sweep;
    eg_speller *speller;
    GPtrArray *results;
} sweeper;

static GArray *choose_words(const eg_lattice *lattice, const eg_lattice_opts *opts, bool consensus, const eg_run *run,
                            GError **err) {
    if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
    if (consensus) return eg_lattice_consensus(lattice, opts, run, err);
    g_autoptr(GArray) path = eg_lattice_best(lattice, &opts->weights);
    return eg_lattice_spoken(lattice, path);
}

static bool sweep_task(void *context, eg_task *task, GError **err) {
    const sweeper *work = context;
    const eg_sweep *sweep = work->sweep;
    const eg_hypothesis *decoded = work->transcripts->hypotheses[task->index];
    if (!decoded || !decoded->lattice) return true;
    eg_auto eg_lattice *lattice = sweep->language
                                      ? eg_lattice_rescore(decoded->lattice, sweep->language, work->speller,
                                                           &decoded->weights, decoded->lattice_beam, task->run, err)
                                      : eg_ref(decoded->lattice);
    if (!lattice) return eg_fail_within(err, "%s: ", work->transcripts->corpus->utterances[task->index].id);
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    work->results->pdata[task->index] = results;
    for (size_t i = 0; i < sweep->count; i++) {
        GArray *words = choose_words(lattice, &sweep->settings[i], sweep->consensus, task->run, err);
        if (!words) return false;
        g_ptr_array_add(results, words);
    }
    return true;
}

static void drop_results(void *results) {
    if (results) g_ptr_array_unref(results);
}

GPtrArray *eg_sweep_lattices(const eg_transcripts *transcripts, const eg_sweep *sweep, const eg_run *run,
                             GError **err) {
    const size_t count = transcripts->corpus->count;
    eg_auto eg_speller *speller = sweep->language ? eg_speller_new(sweep->language->words) : nullptr;
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(drop_results);
    g_ptr_array_set_size(results, (int)count);
    sweeper work = {transcripts, sweep, speller, results};
    return eg_parallel_for(&(eg_loop){count, &work, sweep_task}, run, err) ? g_steal_pointer(&results) : nullptr;
}
