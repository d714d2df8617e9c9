#include "core/eval/wer.h"

#include <stdlib.h>

enum { UTTERANCES_PER_TASK = 16 };

static void clear_wer(void *object) {
    eg_wer *wer = object;
    eg_unref(wer->keys);
    g_array_unref(wer->spellings);
    eg_unref(wer->ids);
    eg_unref(wer->speakers);
    eg_unref(wer->extra);
    for (size_t i = 0; i < wer->count; i++) g_free(wer->utterances[i].edits);
    g_free(wer->utterances);
    g_free(wer->by_speaker);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const eg_transcript *)a)->id, ((const eg_transcript *)b)->id);
}

static eg_transcript *sorted(eg_transcript_list transcripts, const char *what, GError **err) {
    g_autofree eg_transcript *each = g_new(eg_transcript, transcripts.count + 1);
    for (size_t i = 0; i < transcripts.count; i++) each[i] = transcripts.each[i];
    qsort(each, transcripts.count, sizeof *each, compare_ids);
    for (size_t i = 1; i < transcripts.count; i++)
        if (compare_ids(&each[i - 1], &each[i]) == 0)
            return eg_fail_null(err, EG_ENAME, "the %s has the utterance \"%s\" twice", what, each[i].id);
    return g_steal_pointer(&each);
}

static int32_t speaker_of(eg_symbols *speakers, const eg_transcript *reference) {
    if (reference->speaker) return eg_symbols_add(speakers, reference->speaker);
    const size_t length = strcspn(reference->id, strchr(reference->id, '-') ? "-" : "_");
    return eg_intern(speakers, reference->id, length > 0 ? length : strlen(reference->id));
}

/* Appends the words that count, and returns where they end. */
static size_t add_words(eg_wer *wer, const eg_transcript *transcript, eg_selection only) {
    const guint start = wer->spellings->len;
    if (transcript) eg_word_keys_append(wer->keys, transcript->words, wer->spellings);
    const guint count = wer->spellings->len - start;
    if (only == EG_FIRST_AND_LAST && count > 2) g_array_remove_range(wer->spellings, start + 1, count - 2);
    return wer->spellings->len;
}

static void add_utterance(eg_wer *wer, const eg_transcript *reference, const eg_transcript *hypothesis,
                          eg_selection only) {
    const size_t start = wer->spellings->len, middle = add_words(wer, reference, only);
    if (only == EG_ONE_WORD_UTTERANCES && middle != start + 1) {
        g_array_set_size(wer->spellings, (guint)start);
        return;
    }
    wer->utterances[wer->count++] = (eg_scored){eg_symbols_name(wer->ids, eg_symbols_add(wer->ids, reference->id)),
                                                speaker_of(wer->speakers, reference),
                                                !hypothesis,
                                                start,
                                                middle,
                                                add_words(wer, hypothesis, only)};
}

static bool pair_up(eg_wer *wer, eg_transcript_list reference, eg_transcript_list hypothesis, eg_selection only,
                    GError **err) {
    g_autofree eg_transcript *references = sorted(reference, "reference", err);
    g_autofree eg_transcript *hypotheses = references ? sorted(hypothesis, "hypothesis", err) : nullptr;
    if (!hypotheses) return false;
    for (size_t r = 0, h = 0; r < reference.count || h < hypothesis.count;) {
        const int order = r == reference.count    ? 1
                          : h == hypothesis.count ? -1
                                                  : compare_ids(&references[r], &hypotheses[h]);
        if (order > 0)
            eg_symbols_add(wer->extra, hypotheses[h++].id);
        else
            add_utterance(wer, &references[r++], order == 0 ? &hypotheses[h++] : nullptr, only);
    }
    return wer->count > 0 || eg_fail(err, EG_EDATA, "no utterance of the reference has exactly one word");
}

static bool align_utterances(void *context, eg_task *task, GError **err) {
    const eg_wer *wer = context;
    const size_t first = task->index * UTTERANCES_PER_TASK;
    for (size_t u = first; u < MIN(first + UTTERANCES_PER_TASK, wer->count); u++) {
        eg_scored *utterance = &wer->utterances[u];
        const size_t words = utterance->middle - utterance->start, all = utterance->end - utterance->start;
        g_autofree int32_t *keys = g_new(int32_t, all + 1);
        for (size_t i = 0; i < all; i++)
            keys[i] = eg_key_of(wer->keys, g_array_index(wer->spellings, int32_t, utterance->start + i));
        utterance->edits = eg_edit_alignment(keys, words, keys + words, all - words, eg_sclite_costs, task->run, err);
        if (!utterance->edits) return false;
    }
    return true;
}

void eg_count_edits(eg_error_counts *counts, const char *edits) {
    const size_t errors_before = counts->errors;
    for (; *edits; edits++) {
        counts->correct += *edits == EG_CORRECT;
        counts->substitutions += *edits == EG_SUBSTITUTION;
        counts->deletions += *edits == EG_DELETION;
        counts->insertions += *edits == EG_INSERTION;
    }
    counts->words = counts->correct + counts->substitutions + counts->deletions;
    counts->errors = counts->substitutions + counts->deletions + counts->insertions;
    counts->wer = eg_error_rate((double)counts->errors, (double)counts->words);
    counts->utterances++;
    counts->wrong_utterances += counts->errors > errors_before;
}

eg_wer *eg_wer_new(eg_transcript_list reference, eg_transcript_list hypothesis, const eg_word_opts *opts,
                   const eg_run *run, GError **err) {
    if (reference.count == 0) return eg_fail_null(err, EG_EDATA, "the reference has no transcripts to score against");
    eg_auto eg_wer *wer = eg_object_new(sizeof *wer, clear_wer);
    *wer = (eg_wer){eg_word_keys_new(opts, err),
                    g_array_new(false, false, sizeof(int32_t)),
                    eg_symbols_new(),
                    eg_symbols_new(),
                    eg_symbols_new(),
                    g_new(eg_scored, reference.count)};
    if (!wer->keys || !pair_up(wer, reference, hypothesis, opts->only, err)) return nullptr;
    const eg_loop loop = {(wer->count + UTTERANCES_PER_TASK - 1) / UTTERANCES_PER_TASK, wer, align_utterances};
    if (!eg_parallel_for(&loop, run, err)) return nullptr;
    wer->by_speaker = g_new0(eg_error_counts, eg_symbols_count(wer->speakers));
    for (eg_scored *utterance = wer->utterances; utterance < wer->utterances + wer->count; utterance++) {
        eg_count_edits(&utterance->counts, utterance->edits);
        eg_count_edits(&wer->by_speaker[utterance->speaker], utterance->edits);
        eg_count_edits(&wer->total, utterance->edits);
    }
    return eg_ref(wer);
}

bool eg_wer_interval(const eg_wer *wer, const eg_wer *baseline, const eg_bootstrap_opts *opts, eg_interval *interval,
                     const eg_run *run, GError **err) {
    if (wer->count < 2) return eg_fail(err, EG_EDATA, "an interval needs two utterances or more");
    if (baseline && (baseline->count != wer->count || baseline->total.words != wer->total.words))
        return eg_fail(err, EG_ESHAPE, "the two hypotheses were scored against different references");
    g_autofree eg_error_count *tallies = g_new(eg_error_count, wer->count);
    for (size_t i = 0; i < wer->count; i++) {
        tallies[i] =
            (eg_error_count){(int32_t)wer->utterances[i].counts.errors, (int32_t)wer->utterances[i].counts.words};
        if (baseline) tallies[i].errors -= (int32_t)baseline->utterances[i].counts.errors;
    }
    return eg_bootstrap(tallies, wer->count, opts, interval, run, err);
}

static const char *word_at(const eg_wer *wer, size_t position, bool folded) {
    const int32_t spelling = g_array_index(wer->spellings, int32_t, position);
    return folded ? eg_symbols_name(wer->keys->keys, eg_key_of(wer->keys, spelling))
                  : eg_symbols_name(wer->keys->spellings, spelling);
}

static GArray *pairs_of(const eg_wer *wer, const eg_scored *utterance, bool folded) {
    GArray *pairs = g_array_sized_new(false, false, sizeof(eg_word_pair), (guint)strlen(utterance->edits));
    size_t r = utterance->start, h = utterance->middle;
    for (const char *edit = utterance->edits; *edit; edit++) {
        const eg_word_pair pair = {(eg_edit)*edit, *edit == EG_INSERTION ? "" : word_at(wer, r++, folded),
                                   *edit == EG_DELETION ? "" : word_at(wer, h++, folded), 1};
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

GArray *eg_wer_alignment(const eg_wer *wer, const eg_scored *utterance) { return pairs_of(wer, utterance, false); }

static int compare_confusions(const void *first, const void *second) {
    const eg_word_pair *a = first, *b = second;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    const int order = strcmp(a->reference, b->reference);
    return order != 0 ? order : strcmp(a->hypothesis, b->hypothesis);
}

GArray *eg_wer_confusions(const eg_wer *wer) {
    GArray *confusions = g_array_new(false, false, sizeof(eg_word_pair));
    eg_auto eg_interner *seen = eg_interner_new();
    for (size_t u = 0; u < wer->count; u++) {
        g_autoptr(GArray) pairs = pairs_of(wer, &wer->utterances[u], true);
        for (size_t i = 0; i < pairs->len; i++) {
            const eg_word_pair *pair = &g_array_index(pairs, eg_word_pair, i);
            if (pair->edit == EG_CORRECT) continue;
            /* Each folded word is stored once, so its address stands for it. */
            const char *addresses[] = {pair->reference, pair->hypothesis};
            const size_t number = (size_t)eg_intern(seen, addresses, sizeof addresses);
            if (number == confusions->len)
                g_array_append_vals(confusions, pair, 1);
            else
                g_array_index(confusions, eg_word_pair, number).count++;
        }
    }
    g_array_sort(confusions, compare_confusions);
    return confusions;
}
