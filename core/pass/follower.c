#include "core/pass/follower.h"

#include "core/feat/speaker_table.h"
#include "core/pass/incremental_state.h"

enum { LONGEST_PAST = 12000 }; /* frames; after so many, the warp and means stay even if few were of words */

struct eg_follower {
    eg_decoder *decoder;
    eg_incremental_opts opts;
    char *speaker;
    listener state;
    uint64_t structure;    /* the system's version when `state` was started */
    eg_pipeline *pipeline; /* these two keep alive what `state` borrows */
    eg_matrix *start;
};

static void clear_follower(void *object) {
    eg_follower *follower = object;
    eg_follow_clear(&follower->state);
    eg_unref(follower->decoder);
    eg_unref(follower->pipeline);
    eg_unref(follower->start);
    g_free(follower->speaker);
}

eg_follower *eg_follower_new(eg_decoder *decoder, const eg_incremental_opts *opts, const char *speaker) {
    eg_follower *follower = eg_object_new(sizeof *follower, clear_follower);
    *follower = (eg_follower){eg_ref(decoder), *opts, g_strdup(speaker)};
    return follower;
}

static void start_if_stale(eg_follower *follower, const incremental_pass *pass) {
    const uint64_t structure = eg_system_structure_version(follower->decoder->system);
    if (follower->pipeline == pass->set->pipeline && follower->structure == structure) return;
    const eg_speaker_state start = eg_speaker_resolve(pass->set, follower->speaker, nullptr);
    eg_follow_clear(&follower->state);
    follower->state = eg_follow_from(pass, &start);
    follower->structure = structure;
    eg_assign(&follower->pipeline, pass->set->pipeline);
    eg_assign(&follower->start, start.fsa);
}

static bool follow(eg_follower *follower, const eg_recording *recording, eg_hypothesis **hypothesis, const eg_run *run,
                   GError **err) {
    eg_system *system = follower->decoder->system;
    incremental_pass pass = {follower->decoder, &follower->opts, eg_system_features(system)};
    start_if_stale(follower, &pass);
    listener *l = &follower->state;
    const bool opens = !*hypothesis && l->frames == 0 && l->warp == 1 && !l->start;
    if (eg_follow_uses_both(&pass) && !eg_system_use_gaussians(system, opens ? EG_INDEPENDENT : EG_ADAPTED, err))
        return false;
    const eg_task task = {.run = run};
    l->pass = &pass;
    l->task = &task;
    const bool ok = eg_follow_open(&pass, run, err) && (l->worker = eg_source_worker(pass.source, &task, err)) &&
                    eg_follow_step(l, recording, hypothesis, err);
    eg_follow_close(&pass);
    l->pass = nullptr;
    l->task = nullptr;
    if (l->frames > LONGEST_PAST) eg_assign(&l->past, nullptr);
    return ok;
}

eg_hypothesis *eg_follower_recognise(eg_follower *follower, const eg_recording *recording, const eg_run *run,
                                     GError **err) {
    eg_hypothesis *hypothesis = nullptr;
    return follow(follower, recording, &hypothesis, run, err) ? hypothesis : nullptr;
}

bool eg_follower_learn(eg_follower *follower, const eg_recording *recording, eg_hypothesis *hypothesis,
                       const eg_run *run, GError **err) {
    return follow(follower, recording, &hypothesis, run, err);
}
