#include "core/pass/pieces.h"

#include "core/graph/splice.h"
#include "core/graph/times.h"
#include "core/pass/anchors.h"
#include "core/pass/voices.h"
#include "core/search/tolerant.h"

static constexpr double CHUNK_SECONDS = 30.0;

static void clear_pieces(void *object) {
    eg_pieces *pieces = object;
    const void *held[] = {pieces->system,    pieces->whole,  pieces->features,
                          pieces->long_ones, pieces->chunks, pieces->corpus};
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++) eg_unref(held[i]);
    g_free(pieces->is_long);
    if (pieces->cuts) g_ptr_array_unref(pieces->cuts);
}

static size_t frames_of(const eg_pieces *pieces, size_t utterance) {
    return eg_corpus_features_frames(pieces->features, utterance);
}

static size_t chunk_count(const eg_pieces *pieces, size_t utterance) {
    return (size_t)ceil((double)frames_of(pieces, utterance) * pieces->shift / CHUNK_SECONDS);
}

static size_t chunk_start(const eg_pieces *pieces, size_t utterance, size_t chunk) {
    return chunk * frames_of(pieces, utterance) / chunk_count(pieces, utterance);
}

/* The seconds that hold the windows of these frames and of no other. */
static void time_frames(const eg_pieces *pieces, size_t first, size_t end, double *times) {
    times[0] = (double)first * pieces->shift;
    times[1] = ((double)end + 0.5) * pieces->shift + 2 * pieces->offset;
}

static eg_corpus *cut_evenly(const eg_pieces *pieces, GError **err) {
    g_autoptr(GPtrArray) cuts = eg_corpus_cuts_new(pieces->long_ones);
    for (size_t i = 0, number = 0; i < pieces->whole->count; i++) {
        if (!pieces->is_long[i]) continue;
        GArray *times = cuts->pdata[number++] = g_array_new(false, false, sizeof(double));
        for (size_t k = 0; k < chunk_count(pieces, i); k++) {
            double pair[2];
            time_frames(pieces, chunk_start(pieces, i, k), chunk_start(pieces, i, k + 1), pair);
            g_array_append_vals(times, pair, 2);
        }
    }
    return eg_corpus_cut(pieces->long_ones, cuts, err);
}

eg_pieces *eg_pieces_new(eg_system *system, eg_corpus *whole, double seconds, const eg_run *run, GError **err) {
    eg_auto eg_source *source = eg_source_open(system, whole, run, err);
    if (!source) return nullptr;
    eg_auto eg_pieces *pieces = eg_object_new(sizeof *pieces, clear_pieces);
    *pieces =
        (eg_pieces){eg_ref(system),           eg_ref(whole),
                    eg_ref(source->features), eg_corpus_features_shift(source->features, source->mixtures->features[0]),
                    eg_system_offset(system), g_new0(bool, whole->count + 1)};
    for (size_t i = 0; i < whole->count; i++) {
        const eg_utterance *each = &whole->utterances[i];
        pieces->is_long[i] = each->words && pieces->shift > 0 && frames_of(pieces, i) > 0 &&
                             (eg_corpus_features_seconds(source->features, i) > seconds ||
                              !eg_is_searchable(frames_of(pieces, i), each->word_count));
    }
    pieces->long_ones = eg_corpus_subset(whole, pieces->is_long);
    return (pieces->chunks = cut_evenly(pieces, err)) ? eg_ref(pieces) : nullptr;
}

/* `hypotheses` are those of the utterance's chunks, or null. */
static GArray *find_cuts(const eg_pieces *pieces, size_t utterance, eg_hypothesis *const *hypotheses, const eg_run *run,
                         GError **err) {
    const size_t count = chunk_count(pieces, utterance);
    g_autofree eg_heard_chunk *chunks = g_new(eg_heard_chunk, count);
    for (size_t i = 0; i < count; i++)
        chunks[i] = (eg_heard_chunk){hypotheses ? hypotheses[i] : nullptr, chunk_start(pieces, utterance, i)};
    return eg_find_cuts(pieces->system->dictionary, pieces->whole->utterances[utterance].words, chunks, count,
                        frames_of(pieces, utterance), pieces->shift, run, err);
}

/* For g_free: a name that is not among `taken`. */
static char *fresh_name(const eg_symbols *taken, const char *id, const char *joint, size_t number) {
    GString *name = g_string_new(nullptr);
    g_string_printf(name, "%s%s%04zu", id, joint, number + 1);
    while (eg_symbols_find(taken, name->str) >= 0) g_string_append_c(name, '_');
    return g_string_free(name, false);
}

static bool add_piece(const eg_pieces *pieces, eg_corpus *corpus, const eg_utterance *whole, const eg_cut *from,
                      const char *id, const char *speaker, GError **err) {
    const size_t count = from[1].word - from->word;
    g_autofree const char **words =
        memcpy(g_new0(const char *, count + 1), whole->words + from->word, count * sizeof *words);
    double times[2];
    time_frames(pieces, from->frame, from[1].frame, times);
    eg_utterance piece = *whole;
    piece.id = id;
    piece.words = words;
    piece.start = whole->start + times[0];
    piece.end = MIN(whole->start + times[1], whole->end < 0 ? INFINITY : whole->end);
    return eg_corpus_add(corpus, &piece, speaker, err);
}

/* Adds a chunk's frames, which start at `first`, to the moments of the pieces that they lie in. */
static void share_frames(const eg_matrix *frames, size_t first, const eg_cut *cuts, const GPtrArray *moments) {
    for (size_t i = 0; i < moments->len; i++) {
        const size_t from = MAX(cuts[i].frame, first), to = MIN(cuts[i + 1].frame, first + frames->rows);
        if (from < to)
            eg_moments_accumulate(moments->pdata[i],
                                  &(eg_matrix){to - from, frames->cols, eg_row(frames, from - first)},
                                  &(eg_step_params){});
    }
}

/* The eg_moments of each piece, from one chunk at a time: a whole recording's features could fill the memory. */
static GPtrArray *measure_pieces(const eg_pieces *pieces, const eg_source *chunks, size_t utterance, size_t first_chunk,
                                 const GArray *cuts, const eg_run *run, GError **err) {
    g_autoptr(GPtrArray) moments = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    while (moments->len + 1 < cuts->len) g_ptr_array_add(moments, eg_moments_new(chunks->mixtures->spaces[0].dim));
    for (size_t i = 0; i < chunk_count(pieces, utterance); i++) {
        if (eg_corpus_features_problem(chunks->features, first_chunk + i)) continue;
        g_autoptr(GPtrArray) features = eg_source_features(chunks, first_chunk + i, nullptr, run, err);
        if (!features) return nullptr;
        share_frames(eg_matrices(features)[chunks->mixtures->spaces[0].feature], chunk_start(pieces, utterance, i),
                     (const eg_cut *)cuts->data, moments);
    }
    return g_steal_pointer(&moments);
}

static bool add_pieces(const eg_pieces *pieces, eg_corpus *corpus, size_t utterance, const GArray *cuts,
                       const GPtrArray *moments, GError **err) {
    const eg_utterance *whole = &pieces->whole->utterances[utterance];
    const size_t count = moments->len;
    g_autofree size_t *voices = g_new(size_t, count);
    const size_t voice_count = eg_group_voices((eg_moments *const *)moments->pdata, count, pieces->shift, voices);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *id = fresh_name(pieces->whole->ids, whole->id, "-", i);
        g_autofree char *voice = fresh_name(pieces->whole->speakers, whole->id, "-voice", voices[i]);
        if (!add_piece(pieces, corpus, whole, &g_array_index(cuts, eg_cut, i), id,
                       voice_count > 1 ? voice : eg_speaker_of(pieces->whole, whole), err))
            return false;
    }
    return true;
}

static bool add_all(const eg_pieces *pieces, eg_corpus *corpus, const GPtrArray *cuts, const eg_run *run,
                    GError **err) {
    const eg_corpus *whole = pieces->whole;
    eg_auto eg_source *chunks = eg_source_open(pieces->system, pieces->chunks, run, err);
    if (!chunks) return false;
    for (size_t i = 0, chunk = 0; i < whole->count; i++) {
        if (!cuts->pdata[i]) {
            if (!eg_corpus_add_from(corpus, whole, &whole->utterances[i], err)) return false;
            continue;
        }
        g_autoptr(GPtrArray) moments = measure_pieces(pieces, chunks, i, chunk, cuts->pdata[i], run, err);
        if (!moments || !add_pieces(pieces, corpus, i, cuts->pdata[i], moments, err)) return false;
        chunk += chunk_count(pieces, i);
    }
    return true;
}

bool eg_pieces_cut(eg_pieces *pieces, const eg_transcripts *heard, const eg_run *run, GError **err) {
    if (heard && heard->corpus != pieces->chunks)
        return eg_fail(err, EG_ESTATE, "the decoder has last decoded something else; give it the part chunks first");
    const eg_corpus *whole = pieces->whole;
    g_autoptr(GPtrArray) cuts = eg_corpus_cuts_new(whole);
    size_t count = whole->count;
    for (size_t i = 0, chunk = 0; i < whole->count; i++) {
        if (!pieces->is_long[i]) continue;
        const GArray *found = cuts->pdata[i] =
            find_cuts(pieces, i, heard ? heard->hypotheses + chunk : nullptr, run, err);
        if (!found) return false;
        chunk += chunk_count(pieces, i);
        count += found->len;
    }
    eg_auto eg_corpus *corpus = eg_corpus_new(count, err);
    if (!corpus || !add_all(pieces, corpus, cuts, run, err)) return false;
    eg_assign(&pieces->corpus, corpus);
    if (pieces->cuts) g_ptr_array_unref(pieces->cuts);
    pieces->cuts = g_steal_pointer(&cuts);
    eg_touch(pieces);
    return true;
}

static eg_alignment *join(const eg_pieces *pieces, size_t utterance, eg_alignment *const *parts) {
    const GArray *cuts = pieces->cuts->pdata[utterance];
    eg_auto eg_splice *splice = eg_splice_new(pieces->system);
    double cost = 0;
    for (size_t i = 0; i + 1 < cuts->len; i++) {
        const eg_cut from = g_array_index(cuts, eg_cut, i), to = g_array_index(cuts, eg_cut, i + 1);
        const eg_alignment *part = parts[i];
        if (!part || part->frames > to.frame - from.frame) {
            eg_splice_unmatched(splice, pieces->whole->utterances[utterance].words, from.word, to.word,
                                to.frame - from.frame);
            continue;
        }
        eg_splice_words(splice, part, 0, part->word_count, from.word);
        eg_splice_reach(splice, to.frame);
        cost += part->cost;
    }
    return eg_splice_finish(splice, cost);
}

static bool check_parts(const eg_pieces *pieces, const eg_labels *parts, const eg_labels *whole, GError **err) {
    if (!pieces->corpus) return eg_fail(err, EG_ESTATE, "there are no pieces yet; cut first");
    if (parts->corpus != pieces->corpus || whole->corpus != pieces->whole)
        return eg_fail(err, EG_EARG,
                       "the first labels must be of the pieces' corpus, and the second of the corpus that was cut");
    for (size_t i = 0; i < parts->corpus->count; i++) {
        const eg_alignment *part = parts->alignments[i];
        if (part && (!part->confidences || part->phone_names != pieces->system->dictionary->phones))
            return eg_fail(err, EG_ESTATE, "the pieces must be aligned by the system that cut them, with -tolerant 1");
    }
    return true;
}

bool eg_pieces_join(const eg_pieces *pieces, const eg_labels *parts, eg_labels *whole, GError **err) {
    if (!check_parts(pieces, parts, whole, err)) return false;
    eg_auto eg_labels *fresh = eg_labels_new(pieces->whole);
    fresh->shift = pieces->shift;
    fresh->offset = pieces->offset;
    for (size_t i = 0, part = 0; i < pieces->whole->count; i++) {
        const GArray *cuts = pieces->cuts->pdata[i];
        fresh->alignments[i] = cuts ? join(pieces, i, parts->alignments + part) : eg_ref(parts->alignments[part]);
        fresh->problems[i] = cuts ? nullptr : g_strdup(parts->problems[part]);
        fresh->seconds[i] = eg_corpus_features_seconds(pieces->features, i);
        part += cuts ? cuts->len - 1 : 1;
    }
    eg_labels_swap(whole, fresh);
    return true;
}
