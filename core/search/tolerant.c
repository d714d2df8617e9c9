#include "core/search/tolerant.h"

#include "core/am/scorers.h"
#include "core/graph/splice.h"
#include "core/search/confidence.h"

/* Costs, chosen on read speech with planted errors. Any sound costs what the background does: were it dearer, a path
 * would gain by fitting later words to speech that is not theirs. But it costs at most PAUSE_MARGIN more
 * than a pause, so that an unmatched stretch can have pauses in it. */
static constexpr float PAUSE_MARGIN = 0.5F;
static constexpr double STRAY_COST = 30.0;   /* of entering such a stretch */
static constexpr double SKIP_COST = 6.0;     /* of each word left out */
static constexpr float WORD_LOSS = 1.0F;     /* what a word's frame can lose to the background, and still be right */
static constexpr float PAUSE_LOSS = 6.0F;    /* the same for a pause, which may hold a breath */
static constexpr float SUSPECT_LOSS = 50.0F; /* a stretch that loses this much more is worth a second search */
static constexpr double SKIP_BEAM = 60.0;
static constexpr double WIDEST_BEAM = 2000.0;
static constexpr float SURE_CONFIDENCE = 0.9F;
enum { SURE_WORDS = 2, SHORTEST_STRETCH = 8, LONGEST_WORD = 100 }; /* the last two in frames */

/* Some of an utterance's frames, with any sound as one more senone. */
typedef struct {
    eg_scorer base;
    const eg_hearing *hearing;
    size_t first;
    int32_t pauses[EG_MAX_STATES]; /* senones */
    size_t pause_count;
    int32_t *active;
    float *costs;
} window;

static const float *score_window(eg_scorer *base, size_t frame, const int32_t *active, size_t active_count) {
    window *self = (window *)base;
    eg_scorer *inner = self->hearing->scorer;
    const int32_t any = (int32_t)inner->senones;
    size_t count = 0;
    for (size_t i = 0; i < active_count; i++) count += (self->active[count] = active[i]) != any;
    const float *costs = inner->score(inner, self->first + frame, self->active, count);
    if (count == active_count) return costs;
    for (size_t i = 0; i < count; i++) self->costs[self->active[i]] = costs[self->active[i]];
    costs = inner->score(inner, self->first + frame, self->pauses, self->pause_count);
    float least = self->hearing->background[self->first + frame];
    for (size_t i = 0; i < self->pause_count; i++) least = MIN(least, costs[self->pauses[i]] + PAUSE_MARGIN);
    self->costs[any] = least;
    return self->costs;
}

static bool find_pauses(window *self, GError **err) {
    eg_hmm_table *table = self->hearing->table;
    const int32_t hmm =
        eg_hmm_table_find(table, &(eg_unit){(int16_t)table->silence}, 1, 0, table->silence, table->silence, err);
    for (size_t i = 0; hmm >= 0 && i < eg_hmm_state_count(table, hmm); i++) {
        const int32_t senone = eg_hmm_states(table, hmm)[i].senone;
        size_t known = 0;
        while (known < self->pause_count && self->pauses[known] != senone) known++;
        if (known == self->pause_count) self->pauses[self->pause_count++] = senone;
    }
    return hmm >= 0;
}

typedef struct {
    const eg_hearing *hearing;
    const char *const *words;
    eg_graph_opts opts;
    double beam;
    const eg_run *run;
    float *gains; /* by frame, along the last path that passed there */
} job;

/* Frames, and the words of the transcript that go with them. */
typedef struct {
    size_t first, frames, first_word, end_word;
} phrase;

/* A rated alignment, whose frames and positions count from the start of the phrase. */
static eg_alignment *search(const job *work, phrase part, GError **err) {
    const eg_hearing *hearing = work->hearing;
    const size_t count = part.end_word - part.first_word;
    g_autofree const char **words =
        memcpy(g_new0(const char *, count + 1), work->words + part.first_word, count * sizeof *words);
    window frames = {{part.frames, .selective = true, .score = score_window}, hearing, part.first};
    eg_auto eg_graph *graph =
        find_pauses(&frames, err) ? eg_graph_new(hearing->table, words, &work->opts, err) : nullptr;
    if (!graph || !eg_block_scorer_start(hearing->scorer, hearing->features, err)) return nullptr;
    frames.base.senones = hearing->scorer->senones + 1;
    g_autofree int32_t *active = frames.active = g_new(int32_t, frames.base.senones);
    g_autofree float *costs = frames.costs = g_new(float, frames.base.senones);
    eg_alignment *alignment = eg_viterbi(hearing->trellis, graph, &frames.base, work->beam, work->run, err);
    if (!alignment) return nullptr;
    float *gains = work->gains + part.first;
    eg_trellis_emissions(hearing->trellis, gains);
    for (size_t i = 0; i < part.frames; i++) gains[i] = hearing->background[part.first + i] - gains[i];
    eg_rate(alignment, gains);
    return alignment;
}

/* Leaves *path null, with no error, if no path fits the frames. */
static bool try_search(const job *work, phrase part, eg_alignment **path, GError **err) {
    g_autoptr(GError) error = nullptr;
    if ((*path = search(work, part, &error)) || g_error_matches(error, EG_ERROR, EG_EDATA)) return true;
    return g_propagate_error(err, g_steal_pointer(&error)), false;
}

static double sum_of(const float *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i];
    return sum;
}

/* Whether a path's word is a pause over sound that is far from one. */
static bool is_false_pause(const eg_alignment *path, size_t word, const float *gains) {
    const size_t first = eg_aligned_word_start(path, word), frames = eg_aligned_word_start(path, word + 1) - first;
    return path->words[word].word.kind == EG_PAUSE && sum_of(gains + first, frames) < -PAUSE_LOSS * (double)frames;
}

/* Any sound covers pauses too, so those may come before and after the words. But they must not take the speech from
 * words that fit it even worse. */
static bool force_words(const job *work, phrase part, eg_alignment **path, GError **err) {
    job strict = *work;
    strict.opts.noise = strict.opts.edge_words = 0;
    if (!try_search(&strict, part, path, err)) return false;
    const float *gains = work->gains + part.first;
    if (!*path || part.first_word == part.end_word ||
        !(is_false_pause(*path, 0, gains) || is_false_pause(*path, (*path)->word_count - 1, gains)))
        return true;
    g_clear_pointer(path, eg_unref);
    strict.opts.edge_pause = 0;
    return try_search(&strict, part, path, err);
}

/* Frames that went to any sound. Words whose place they take are better given their phones, if those fit the time,
 * with the low confidences that they earn. With no words, what is close to a pause is a breath or the like. */
static bool add_stretch(const job *work, phrase part, eg_splice *splice, GError **err) {
    const size_t count = part.end_word - part.first_word;
    const bool is_short = part.frames < SHORTEST_STRETCH;
    eg_auto eg_alignment *forced = nullptr;
    if ((count == 0 || part.frames <= count * LONGEST_WORD) && !force_words(work, part, &forced, err)) return false;
    if (forced &&
        (count > 0 || is_short || sum_of(work->gains + part.first, part.frames) > -PAUSE_LOSS * (double)part.frames)) {
        eg_splice_words(splice, forced, 0, forced->word_count, part.first_word);
        return true;
    }
    memset(work->gains + part.first, 0, part.frames * sizeof *work->gains);
    if (count == 0 && is_short && part.first > 0)
        eg_splice_reach(splice, part.first + part.frames);
    else
        eg_splice_unmatched(splice, work->words, part.first_word, part.end_word, part.frames);
    return true;
}

/* The second search. A better path need not fall much further behind than the first one's `loss`. */
static bool add_loosely(const job *work, phrase part, double loss, eg_splice *splice, GError **err) {
    job loose = *work;
    loose.beam = MAX(work->beam, MIN(SKIP_BEAM + 2 * loss, WIDEST_BEAM));
    loose.opts.stray = STRAY_COST;
    loose.opts.skip = SKIP_COST;
    loose.opts.edge_words = 0;
    eg_auto eg_alignment *path = search(&loose, part, err);
    for (size_t i = 0, end = 1; path && i < path->word_count; i = end++) {
        if (path->words[i].word.kind != EG_UNMATCHED) {
            eg_splice_words(splice, path, i, end, part.first_word);
            continue;
        }
        /* The positions at the ends of a run of them tell which words it leaves out. */
        while (end < path->word_count && path->words[end].word.kind == EG_UNMATCHED) end++;
        const size_t first = eg_aligned_word_start(path, i);
        const phrase stretch = {part.first + first, eg_aligned_word_start(path, end) - first,
                                part.first_word + (size_t)path->words[i].word.position,
                                part.first_word + (size_t)path->words[end - 1].word.position};
        if (!add_stretch(work, stretch, splice, err)) return false;
    }
    return path != nullptr;
}

/* The most that any one stretch of some words loses to the background, beyond what is usual. */
static float worst_loss(const eg_alignment *path, size_t word, size_t end, const float *gains) {
    float worst = 0, loss = 0;
    for (; word < end; word++) {
        const float usual = path->words[word].word.kind == EG_PAUSE ? PAUSE_LOSS : WORD_LOSS;
        for (size_t i = eg_aligned_word_start(path, word); i < eg_aligned_word_start(path, word + 1); i++) {
            loss = MAX(loss - gains[i] - usual, 0);
            worst = MAX(worst, loss);
        }
    }
    return worst;
}

/* Whether a word follows a pause, with words on both sides that are sure to be in their places. */
static bool starts_phrase(const eg_alignment *path, size_t word, const float *gains) {
    if (word <= SURE_WORDS || word + SURE_WORDS > path->word_count || path->words[word - 1].word.kind != EG_PAUSE ||
        path->words[word].word.position < 0)
        return false;
    for (size_t i = word - 1 - SURE_WORDS; i < word + SURE_WORDS; i++)
        if (i != word - 1 && (path->words[i].word.kind != EG_WORD || path->weights[i] < SURE_CONFIDENCE)) return false;
    return worst_loss(path, word - 1, word, gains) < SUSPECT_LOSS;
}

/* Keeps the phrases of the first path that fit, and searches the others again. */
static bool add_phrases(const job *work, const eg_alignment *path, size_t word_count, eg_splice *splice, GError **err) {
    phrase part = {};
    for (size_t i = 0, end = 1; i < path->word_count; i = end++) {
        while (end < path->word_count && !starts_phrase(path, end, work->gains)) end++;
        const size_t first = eg_aligned_word_start(path, i);
        part = (phrase){first, eg_aligned_word_start(path, end) - first, part.end_word,
                        end < path->word_count ? (size_t)path->words[end].word.position : word_count};
        const float loss = worst_loss(path, i, end, work->gains);
        if (loss < SUSPECT_LOSS || !eg_is_searchable(part.frames, part.end_word - part.first_word))
            eg_splice_words(splice, path, i, end, 0);
        else if (!add_loosely(work, part, loss, splice, err))
            return false;
    }
    return true;
}

eg_alignment *eg_align_tolerantly(const eg_hearing *hearing, const char *const *words, const eg_graph_opts *opts,
                                  double beam, const eg_run *run, GError **err) {
    const phrase all = {0, hearing->features[0]->rows, 0, g_strv_length((char **)words)};
    g_autofree float *gains = g_new(float, all.frames + 1);
    job work = {hearing, words, *opts, beam, run, gains};
    work.opts.any_sound = true;
    eg_auto eg_alignment *strict = nullptr;
    if (all.frames > 0 && eg_is_searchable(all.frames, all.end_word) ? !try_search(&work, all, &strict, err)
                                                                     : !(strict = search(&work, all, err)))
        return nullptr;
    eg_auto eg_splice *splice = eg_splice_new(hearing->table->system);
    if (strict ? !add_phrases(&work, strict, all.end_word, splice, err)
               : !add_loosely(&work, all, INFINITY, splice, err))
        return nullptr;
    eg_alignment *alignment =
        eg_splice_finish(splice, sum_of(hearing->background, all.frames) - sum_of(gains, all.frames));
    eg_doubt_neighbours(alignment);
    return alignment;
}
