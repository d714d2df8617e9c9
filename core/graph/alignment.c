#include "core/graph/alignment.h"

static void clear_alignment(void *object) {
    eg_alignment *alignment = object;
    eg_unref(alignment->strings);
    eg_unref(alignment->phone_names);
    g_free(alignment->words);
    g_free(alignment->units);
    g_free(alignment->starts);
    g_free(alignment->states);
    g_free(alignment->weights);
    g_free(alignment->confidences);
}

eg_alignment *eg_alignment_blank(const eg_symbols *strings, const eg_symbols *phone_names, size_t words, size_t phones,
                                 size_t frames) {
    eg_alignment *alignment = eg_object_new(sizeof *alignment, clear_alignment);
    *alignment = (eg_alignment){eg_ref(strings),
                                eg_ref(phone_names),
                                words,
                                phones,
                                frames,
                                g_new0(eg_aligned_word, words + 1),
                                g_new0(eg_unit, phones + 1),
                                g_new0(uint32_t, phones + 1),
                                g_malloc0(frames + 1)};
    alignment->words[words].first_phone = (uint32_t)phones;
    alignment->starts[phones] = (uint32_t)frames;
    return alignment;
}

static bool starts_phone(const eg_graph *graph, const int32_t *states, size_t frame) {
    return frame == 0 || graph->states[states[frame]].phone != graph->states[states[frame - 1]].phone;
}

eg_alignment *eg_alignment_new(const eg_graph *graph, const int32_t *states, size_t frames, double cost, GError **err) {
    if (frames >= UINT32_MAX) return eg_fail_null(err, EG_EDATA, "%zu frames are too many to align at once", frames);
    size_t words = 0, phones = 0;
    for (size_t frame = 0; frame < frames; frame++)
        if (starts_phone(graph, states, frame)) {
            phones++;
            words += eg_graph_phone_of(graph, states[frame])->starts_word;
        }
    eg_alignment *alignment =
        eg_alignment_blank(graph->strings, graph->table->system->dictionary->phones, words, phones, frames);
    alignment->cost = cost;
    words = phones = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        alignment->states[frame] = (uint8_t)graph->states[states[frame]].index;
        if (!starts_phone(graph, states, frame)) continue;
        const eg_graph_phone *phone = eg_graph_phone_of(graph, states[frame]);
        if (phone->starts_word)
            alignment->words[words++] = (eg_aligned_word){*eg_graph_word_of(graph, states[frame]), (uint32_t)phones};
        alignment->units[phones] = phone->unit;
        alignment->starts[phones++] = (uint32_t)frame;
    }
    return alignment;
}

/* A word's units between its neighbours. */
typedef struct {
    size_t first, count;
    int32_t left, right;
} span;

static span span_of(const eg_alignment *alignment, const eg_hmm_table *table, size_t word) {
    const size_t first = alignment->words[word].first_phone, end = alignment->words[word + 1].first_phone;
    return (span){first, end - first, first > 0 ? alignment->units[first - 1].phone : table->silence,
                  end < alignment->phone_count ? alignment->units[end].phone : table->silence};
}

eg_polyphone eg_alignment_polyphone(const eg_alignment *alignment, const eg_hmm_table *table, size_t word,
                                    size_t phone) {
    const span is = span_of(alignment, table, word);
    return eg_polyphone_in_word(alignment->units + is.first, is.count, phone - is.first, is.left, is.right,
                                table->edges);
}

static bool check_phones(const eg_alignment *alignment, const eg_symbols *phones, GError **err) {
    for (size_t i = 0; phones != alignment->phone_names && i < alignment->phone_count; i++) {
        const char *name = eg_symbols_name(alignment->phone_names, alignment->units[i].phone);
        if (eg_symbols_find(phones, name) != alignment->units[i].phone)
            return eg_fail(err, EG_ESTATE,
                           "the alignment was made with other phones: this system numbers %s differently, or lacks it; "
                           "align again",
                           name);
    }
    return true;
}

static bool visit_phone(const eg_alignment *alignment, const eg_hmm_table *table, int32_t hmm, eg_stay stay,
                        eg_stay_visitor visit, void *context, GError **err) {
    const int32_t state_count =
        alignment->words[stay.word].word.kind == EG_UNMATCHED ? 1 : (int32_t)eg_hmm_state_count(table, hmm);
    const size_t end = alignment->starts[stay.phone + 1];
    for (size_t next = stay.first = alignment->starts[stay.phone]; stay.first < end; stay.first = next) {
        stay.index = alignment->states[stay.first];
        while (next < end && alignment->states[next] == stay.index) next++;
        stay.count = next - stay.first;
        stay.offset = (next < end ? alignment->states[next] : state_count) - stay.index;
        if (stay.index >= state_count || stay.offset < EG_ADVANCE || stay.offset >= EG_OFFSETS)
            return eg_fail(err, EG_ESTATE, "the alignment was made when the phone %s had another topology; align again",
                           eg_symbols_name(alignment->phone_names, alignment->units[stay.phone].phone));
        stay.model = eg_hmm_states(table, hmm)[stay.index];
        if (!visit(context, &stay, err)) return false;
    }
    return true;
}

bool eg_alignment_stays(const eg_alignment *alignment, eg_hmm_table *table, eg_stay_visitor visit, void *context,
                        GError **err) {
    if (!check_phones(alignment, table->system->dictionary->phones, err)) return false;
    for (size_t word = 0; word < alignment->word_count; word++) {
        const span is = span_of(alignment, table, word);
        for (size_t index = 0; index < is.count; index++) {
            const int32_t hmm =
                eg_hmm_table_find(table, alignment->units + is.first, is.count, index, is.left, is.right, err);
            if (hmm < 0 || !visit_phone(alignment, table, hmm, (eg_stay){word, is.first + index}, visit, context, err))
                return false;
        }
    }
    return true;
}

typedef struct {
    const eg_alignment *alignment;
    const eg_hmm_table *table;
    float filler_weight;
    eg_posteriors *posteriors;
} collector;

static bool collect_stay(void *context, const eg_stay *stay, GError **err) {
    const collector *work = context;
    const float own = work->alignment->weights ? work->alignment->weights[stay->word] : 1;
    const eg_word_kind kind = work->alignment->words[stay->word].word.kind;
    const float weight = kind == EG_WORD ? own : kind == EG_UNMATCHED ? 0 : work->filler_weight;
    double *moves = work->posteriors->moves + EG_OFFSETS * (size_t)stay->model.transition;
    moves[EG_LOOP] += weight * (double)(stay->count - 1);
    moves[stay->offset] += weight;
    return weight == 0 ||
           eg_posteriors_add(work->posteriors, work->table, stay->model.senone, stay->first, stay->count, weight, err);
}

bool eg_alignment_posteriors(const eg_alignment *alignment, eg_hmm_table *table, float filler_weight,
                             eg_posteriors *posteriors, GError **err) {
    const eg_matrix *feature = posteriors->features->pdata[posteriors->features->len - 1];
    if (feature->rows != alignment->frames)
        return eg_fail(err, EG_ESHAPE, "the alignment has %zu frames, but the features now have %zu; align again",
                       alignment->frames, feature->rows);
    return eg_alignment_stays(alignment, table, collect_stay, &(collector){alignment, table, filler_weight, posteriors},
                              err);
}

void eg_alignment_write(const eg_alignment *alignment, eg_writer *writer) {
    eg_write_symbols(writer, alignment->strings);
    eg_write_size(writer, alignment->word_count);
    eg_write_size(writer, alignment->phone_count);
    eg_write_size(writer, alignment->frames);
    eg_write_array(writer, alignment->words, alignment->word_count, sizeof *alignment->words);
    eg_write_array(writer, alignment->units, alignment->phone_count, sizeof *alignment->units);
    eg_write_array(writer, alignment->starts, alignment->phone_count, sizeof *alignment->starts);
    eg_write_array(writer, alignment->states, alignment->frames, sizeof *alignment->states);
    eg_write_array(writer, &alignment->cost, 1, sizeof alignment->cost);
}

static bool is_consistent(const eg_alignment *alignment) {
    const size_t strings = eg_symbols_count(alignment->strings);
    bool fits = alignment->words[0].first_phone == 0 && alignment->starts[0] == 0 && isfinite(alignment->cost);
    for (const eg_aligned_word *at = alignment->words; at < alignment->words + alignment->word_count; at++)
        fits &= at->first_phone < at[1].first_phone && (size_t)at->word.written < strings &&
                (size_t)at->word.variant < strings && (unsigned)at->word.kind <= EG_UNMATCHED;
    for (size_t i = 0; i < alignment->phone_count; i++)
        fits &= alignment->starts[i] < alignment->starts[i + 1] &&
                (size_t)alignment->units[i].phone < eg_symbols_count(alignment->phone_names);
    return fits;
}

eg_alignment *eg_alignment_read(eg_reader *reader, eg_symbols *phone_names, GError **err) {
    eg_auto eg_symbols *strings = eg_read_symbols(reader);
    const size_t word_count = eg_read_size(reader), phone_count = eg_read_size(reader), frames = eg_read_size(reader);
    const void *words = eg_read_array(reader, word_count, sizeof(eg_aligned_word));
    const void *units = eg_read_array(reader, phone_count, sizeof(eg_unit));
    const void *starts = eg_read_array(reader, phone_count, sizeof(uint32_t));
    const void *states = eg_read_array(reader, frames, sizeof(uint8_t));
    const double *cost = eg_read_array(reader, 1, sizeof *cost);
    if (!cost || frames >= UINT32_MAX) return eg_reader_check(reader, false, err), nullptr;
    eg_auto eg_alignment *alignment = eg_alignment_blank(strings, phone_names, word_count, phone_count, frames);
    memcpy(alignment->words, words, word_count * sizeof(eg_aligned_word));
    memcpy(alignment->units, units, phone_count * sizeof(eg_unit));
    memcpy(alignment->starts, starts, phone_count * sizeof(uint32_t));
    memcpy(alignment->states, states, frames);
    alignment->cost = *cost;
    return eg_reader_check(reader, is_consistent(alignment), err) ? eg_ref(alignment) : nullptr;
}
