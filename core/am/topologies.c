#include "core/am/topologies.h"

#include "core/base/text.h"

#include <math.h>

static constexpr double HIGHEST_COST = 1000.0;

/* Stores `value` as the item called `name`, whether that is new or not. */
static void store(eg_symbols *names, GArray *items, const char *name, const void *value) {
    const size_t item = (size_t)eg_symbols_add(names, name), size = g_array_get_element_size(items);
    g_array_set_size(items, (guint)eg_symbols_count(names));
    memcpy(items->data + item * size, value, size);
}

static void clear_transitions(void *object) {
    eg_transition_set *set = object;
    eg_unref(set->names);
    g_array_unref(set->models);
}

eg_transition_set *eg_transition_set_new(void) {
    eg_transition_set *set = eg_object_new(sizeof *set, clear_transitions);
    *set = (eg_transition_set){eg_symbols_new(), g_array_new(false, false, sizeof(eg_transition))};
    return set;
}

static bool parse_move(char *text, eg_transition *model, GError **err) {
    g_autoptr(GPtrArray) pair = g_ptr_array_new();
    int offset = 0;
    double cost = 0;
    if (!eg_list_split(text, pair, err)) return false;
    if (pair->len != 2 || !eg_parse_int(pair->pdata[0], &offset) || !eg_parse_real(pair->pdata[1], &cost))
        return eg_fail(err, EG_EFORMAT, "each transition must be {offset cost}, as in {{0 0.7} {1 0.7}}");
    if (offset < 0 || offset >= EG_OFFSETS)
        return eg_fail(err, EG_EFORMAT, "an offset must be 0 (loop), 1 (advance) or 2 (skip), not %d", offset);
    if (!eg_check_range("a transition's cost, which is -log of its probability,", cost, 0, HIGHEST_COST, err))
        return false;
    model->cost[offset] = (float)cost;
    return true;
}

static bool add_transition(void *object, char **fields, [[maybe_unused]] size_t count, bool commit, GError **err) {
    eg_transition_set *set = object;
    eg_transition model = {{INFINITY, INFINITY, INFINITY}};
    g_autoptr(GPtrArray) moves = g_ptr_array_new();
    if (!eg_list_split(fields[1], moves, err)) return false;
    for (size_t i = 0; i < moves->len; i++)
        if (!parse_move(moves->pdata[i], &model, err)) return false;
    if (isinf(model.cost[EG_ADVANCE]))
        return eg_fail(err, EG_EFORMAT, "%s needs a transition with offset 1, to the next state", fields[0]);
    if (commit) store(set->names, set->models, fields[0], &model);
    return true;
}

static const eg_symbols *transition_names(const void *set) { return ((const eg_transition_set *)set)->names; }

static void format_transition(const void *set, int32_t item, GString *record) {
    eg_list_append(record, eg_symbols_name(transition_names(set), item));
    eg_list_open(record);
    for (int offset = 0; offset < EG_OFFSETS; offset++) {
        const float cost = eg_transition_at(set, item)->cost[offset];
        if (isinf(cost)) continue;
        eg_list_open(record);
        eg_list_append_int(record, offset);
        eg_list_append_float(record, cost);
        eg_list_close(record);
    }
    eg_list_close(record);
}

const eg_records eg_transition_records = {"name {{offset cost}...}", 2, 2, add_transition, transition_names,
                                          format_transition};

static void clear_topologies(void *object) {
    eg_topology_set *set = object;
    eg_unref(set->senones);
    eg_unref(set->transitions);
    eg_unref(set->names);
    eg_unref(set->root_names);
    g_array_unref(set->topologies);
}

eg_topology_set *eg_topology_set_new(eg_senone_set *senones, eg_transition_set *transitions) {
    eg_topology_set *set = eg_object_new(sizeof *set, clear_topologies);
    *set = (eg_topology_set){eg_ref(senones), eg_ref(transitions), eg_symbols_new(), eg_symbols_new(),
                             g_array_new(false, false, sizeof(eg_topology))};
    return set;
}

static bool add_topology(void *object, char **fields, [[maybe_unused]] size_t count, bool commit, GError **err) {
    eg_topology_set *set = object;
    g_autoptr(GPtrArray) roots = g_ptr_array_new(), transitions = g_ptr_array_new();
    if (!eg_list_split(fields[1], roots, err) || !eg_list_split(fields[2], transitions, err)) return false;
    if (roots->len != transitions->len || roots->len < 1 || roots->len > EG_MAX_STATES)
        return eg_fail(err, EG_ESHAPE, "%s has %u roots and %u transitions; it needs one of each for 1 to %d states",
                       fields[0], roots->len, transitions->len, EG_MAX_STATES);
    eg_topology topology = {.state_count = roots->len};
    for (size_t i = 0; i < roots->len; i++) {
        topology.transitions[i] =
            eg_symbols_need(set->transitions->names, transitions->pdata[i], "transition model", err);
        if (topology.transitions[i] < 0) return false;
        if (commit) topology.roots[i] = eg_symbols_add(set->root_names, roots->pdata[i]);
    }
    if (commit) store(set->names, set->topologies, fields[0], &topology);
    return true;
}

static const eg_symbols *topology_names(const void *set) { return ((const eg_topology_set *)set)->names; }

static void format_names(GString *record, const eg_symbols *names, const int32_t *numbers, size_t count) {
    eg_list_open(record);
    for (size_t i = 0; i < count; i++) eg_list_append(record, eg_symbols_name(names, numbers[i]));
    eg_list_close(record);
}

static void format_topology(const void *object, int32_t item, GString *record) {
    const eg_topology_set *set = object;
    const eg_topology *topology = eg_topology_at(set, item);
    eg_list_append(record, eg_symbols_name(set->names, item));
    format_names(record, set->root_names, topology->roots, topology->state_count);
    format_names(record, set->transitions->names, topology->transitions, topology->state_count);
}

const eg_records eg_topology_records = {
    "name {root...} {transition...}", 3, 3, add_topology, topology_names, format_topology};
