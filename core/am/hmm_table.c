#include "core/am/hmm_table.h"

static void clear_table(void *object) {
    eg_hmm_table *table = object;
    eg_unref(table->system);
    eg_unref(table->polyphones);
    eg_unref(table->hmms);
    eg_unref(table->senones);
    g_array_unref(table->polyphone_hmms);
    g_array_unref(table->hmm_phones);
    g_ptr_array_unref(table->entries);
    if (table->fillers) g_array_unref(table->fillers);
}

eg_hmm_table *eg_hmm_table_new(const eg_system *system, GError **err) {
    const int32_t root = eg_symbols_find(system->topology_tree->names, "ROOT");
    if (root < 0)
        return eg_fail_null(
            err, EG_ESTATE,
            "the system has no models yet: its topology tree lacks the node ROOT; load a model or train one");
    const int32_t silence = eg_phones_need(system->dictionary->phones, system->silence, err);
    if (silence < 0) return (void)eg_fail_within(err, "the system's -silence must be a phone: "), nullptr;

    const eg_senone_set *senones = eg_system_senones(system);
    eg_hmm_table *table = eg_object_new(sizeof *table, clear_table);
    *table = (eg_hmm_table){.system = eg_ref(system),
                            .version = eg_system_structure_version(system),
                            .width = eg_tree_width(system->topology_tree),
                            .silence = silence,
                            .edges = eg_edge_tags_of(system->dictionary->tags),
                            .stream_count = senones->stream_count,
                            .polyphones = eg_interner_new(),
                            .hmms = eg_interner_new(),
                            .senones = eg_interner_new(),
                            .polyphone_hmms = g_array_new(false, false, sizeof(int32_t)),
                            .hmm_phones = g_array_new(false, false, sizeof(int32_t)),
                            .topology_root = root,
                            .entries = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(table->entries, (int)eg_symbols_count(system->dictionary->phones));
    for (size_t stream = 0; stream < senones->stream_count; stream++) {
        const int width = eg_tree_width(senones->trees[stream]);
        table->width = MAX(table->width, width);
        table->stream_weights[stream] = senones->weights[stream];
    }
    return table;
}

/* Trees start with a long chain of questions about the centre phone, which each phone needs to descend only once. */
static int32_t *entries_of(eg_hmm_table *table, int32_t phone) {
    if (table->entries->pdata[phone]) return table->entries->pdata[phone];
    const size_t count = 1 + eg_symbols_count(eg_system_topologies(table->system)->root_names) * table->stream_count;
    int32_t *entries = table->entries->pdata[phone] = memset(g_new(int32_t, count), -1, count * sizeof *entries);
    entries[0] = eg_tree_enter(table->system->topology_tree, table->topology_root, phone);
    return entries;
}

static int32_t find_senone(eg_hmm_table *table, int32_t root_name, const eg_polyphone *polyphone, GError **err) {
    const int32_t phone = eg_polyphone_at(polyphone, 0).phone;
    int32_t distribs[EG_MAX_STREAMS] = {},
            *entries = entries_of(table, phone) + 1 + (size_t)root_name * table->stream_count;
    for (size_t stream = 0; stream < table->stream_count; stream++) {
        const eg_tree *tree = eg_system_senones(table->system)->trees[stream];
        if (entries[stream] < 0) {
            const char *name = eg_symbols_name(eg_system_topologies(table->system)->root_names, root_name);
            const int32_t root = eg_symbols_find(tree->names, name);
            if (root < 0)
                return (void)eg_fail(err, EG_ESTATE,
                                     "a topology starts at the node %s, which the tree of stream %zu lacks", name,
                                     stream),
                       -1;
            entries[stream] = eg_tree_enter(tree, root, phone);
        }
        distribs[stream] = eg_tree_find(tree, entries[stream], polyphone, err);
        if (distribs[stream] < 0) return -1;
    }
    return table->stream_count == 1 ? distribs[0]
                                    : eg_intern(table->senones, distribs, table->stream_count * sizeof *distribs);
}

static int32_t descend(eg_hmm_table *table, const eg_polyphone *polyphone, GError **err) {
    const int32_t number = eg_tree_find(table->system->topology_tree,
                                        *entries_of(table, eg_polyphone_at(polyphone, 0).phone), polyphone, err);
    if (number < 0) return -1;
    const eg_topology *topology = eg_topology_at(eg_system_topologies(table->system), number);
    eg_hmm_state states[EG_MAX_STATES];
    for (size_t i = 0; i < topology->state_count; i++) {
        states[i] = (eg_hmm_state){find_senone(table, topology->roots[i], polyphone, err), topology->transitions[i]};
        if (states[i].senone < 0) return -1;
    }
    const int32_t hmm = eg_intern(table->hmms, states, topology->state_count * sizeof *states);
    if ((size_t)hmm == table->hmm_phones->len)
        g_array_append_vals(table->hmm_phones, &(int32_t){eg_polyphone_at(polyphone, 0).phone}, 1);
    return hmm;
}

int32_t eg_hmm_table_find_once(eg_hmm_table *table, const eg_unit *units, size_t count, size_t index, int32_t left,
                               int32_t right, GError **err) {
    const eg_polyphone polyphone = eg_polyphone_in_word(units, count, index, left, right, table->edges);
    return descend(table, &polyphone, err);
}

int32_t eg_hmm_table_find(eg_hmm_table *table, const eg_unit *units, size_t count, size_t index, int32_t left,
                          int32_t right, GError **err) {
    const eg_polyphone polyphone = eg_polyphone_in_word(units, count, index, left, right, table->edges);
    const int32_t key = eg_intern_polyphone(table->polyphones, &polyphone, table->width);
    if ((size_t)key == table->polyphone_hmms->len) g_array_append_vals(table->polyphone_hmms, &(int32_t){-1}, 1);
    int32_t *hmm = &g_array_index(table->polyphone_hmms, int32_t, key);
    if (*hmm < 0) *hmm = descend(table, &polyphone, err);
    return *hmm;
}

const eg_topology *eg_hmm_table_topology(const eg_hmm_table *table, const eg_polyphone *polyphone) {
    const int32_t *entries = table->entries->pdata[eg_polyphone_at(polyphone, 0).phone];
    return eg_topology_at(eg_system_topologies(table->system),
                          eg_tree_find(table->system->topology_tree, entries[0], polyphone, nullptr));
}

size_t eg_senone_count(const eg_hmm_table *table) {
    return table->stream_count == 1 ? eg_system_distribs(table->system)->distribs->len
                                    : eg_interner_count(table->senones);
}

char *eg_senone_name(const eg_hmm_table *table, int32_t senone) {
    const char *names[EG_MAX_STREAMS + 1] = {};
    for (size_t stream = 0; stream < table->stream_count; stream++)
        names[stream] =
            eg_symbols_name(eg_system_distribs(table->system)->names, eg_senone_distrib(table, senone, stream));
    return g_strjoinv("+", (char **)names);
}

const GArray *eg_hmm_table_fillers(eg_hmm_table *table) {
    if (table->fillers) return table->fillers;
    table->fillers = g_array_new(false, false, sizeof(int32_t));
    const eg_dictionary *dictionary = table->system->dictionary;
    eg_auto eg_interner *seen = eg_interner_new();
    eg_intern(seen, &(eg_unit){(int16_t)table->silence}, sizeof(eg_unit));
    const size_t phone_count = eg_symbols_count(dictionary->phones);
    g_autofree bool *can_start = g_new0(bool, phone_count);
    for (size_t phone = 0; phone < phone_count; phone++)
        can_start[phone] = eg_system_is_filler(table->system, &(eg_unit){(int16_t)phone}, 1);
    for (int32_t number = 0; number < (int32_t)dictionary->variants->len; number++) {
        const eg_variant *variant = eg_dictionary_variant(dictionary, number);
        const eg_unit *units = eg_dictionary_units(dictionary, variant);
        if (can_start[units[0].phone] && eg_system_is_filler(table->system, units, variant->unit_count) &&
            eg_intern_is_new(seen, units, variant->unit_count * sizeof *units))
            g_array_append_val(table->fillers, number);
    }
    return table->fillers;
}
