/* A decision tree from a table of contexts. Such a table was written out from a tree, so a small one exists: each node
 * takes the question that leaves the least entropy, among those that ask where one of its values occurs. */
#include "core/import/internal.h"

#include <math.h>

enum { LEFT, RIGHT, BEGINS, ENDS, AXES };

typedef struct {
    uint8_t at[AXES];
    uint32_t label; /* the value's number among those of the node at hand */
    uint32_t value;
} cell;

typedef struct {
    int axis;
    bool yes[EG_MOST_SPHINX_PHONES];
    double entropy;
} split;

typedef struct {
    size_t phones;
    eg_phone_classes *classes;
    eg_interner *known;
    int32_t word_end;
    GArray *nodes;
} builder;

static double n_log_n(uint32_t n) { return n > 1 ? n * log(n) : 0; }

/* `counts` has a row of `labels` for each place on the axis, and then one of totals. */
static void try_split(const uint32_t *counts, size_t places, size_t labels, split candidate, split *best) {
    const uint32_t *totals = counts + places * labels;
    g_autofree uint32_t *inside = g_new0(uint32_t, labels);
    for (size_t place = 0; place < places; place++)
        for (size_t k = 0; candidate.yes[place] && k < labels; k++) inside[k] += counts[place * labels + k];
    uint32_t yes = 0, no = 0;
    for (size_t k = 0; k < labels; k++) {
        yes += inside[k];
        no += totals[k] - inside[k];
        candidate.entropy -= n_log_n(inside[k]) + n_log_n(totals[k] - inside[k]);
    }
    candidate.entropy += n_log_n(yes) + n_log_n(no);
    if (yes > 0 && no > 0 && candidate.entropy < best->entropy - 1e-6) *best = candidate;
}

static void try_axis(const builder *work, const cell *cells, size_t count, size_t labels, int axis, split *best) {
    const size_t places = axis <= RIGHT ? work->phones : 2;
    g_autofree uint32_t *counts = g_new0(uint32_t, (places + 1) * labels);
    for (const cell *each = cells; each < cells + count; each++) {
        counts[each->at[axis] * labels + each->label]++;
        counts[places * labels + each->label]++;
    }
    /* Where every value occurs everywhere, any one place will do. */
    split first_place = {axis};
    first_place.yes[axis <= RIGHT ? cells->at[axis] : 1] = true;
    enum { MOST_TRIED = 256 };
    for (size_t k = 0; axis <= RIGHT && k < MIN(labels, MOST_TRIED); k++) {
        split occurrences = {axis};
        for (size_t place = 0; place < places; place++) occurrences.yes[place] = counts[place * labels + k] > 0;
        try_split(counts, places, labels, occurrences, best);
    }
    try_split(counts, places, labels, first_place, best);
}

static int32_t class_of(const builder *work, const bool *members) {
    const int32_t number = eg_intern(work->known, members, work->phones);
    g_autofree char *name = g_strdup_printf("CONTEXT%d", number + 1);
    if (eg_symbols_find(work->classes->names, name) < 0) {
        const char *fields[1 + EG_MOST_SPHINX_PHONES] = {name};
        size_t count = 1;
        for (int32_t phone = 0; phone < (int32_t)work->phones; phone++)
            if (members[phone]) fields[count++] = eg_symbols_name(work->classes->phones, phone);
        eg_records_add(&eg_phone_class_records, work->classes, fields, count, nullptr);
    }
    return eg_symbols_find(work->classes->names, name);
}

/* A phone begins a word if the one before it ends one. */
static eg_term question_of(const builder *work, const split *chosen) {
    if (chosen->axis > RIGHT) return (eg_term){chosen->axis == BEGINS ? -1 : 0, EG_ASKS_TAG, work->word_end};
    const int position = chosen->axis == LEFT ? -1 : 1;
    const bool *first = memchr(chosen->yes, true, work->phones);
    const int32_t phone = (int32_t)(first - chosen->yes);
    return memchr(first + 1, true, work->phones - 1 - (size_t)phone)
               ? (eg_term){position, EG_ASKS_CLASS, class_of(work, chosen->yes)}
               : (eg_term){position, EG_ASKS_PHONE, phone};
}

static int32_t add_node(const builder *work, eg_table_node node) {
    return (int32_t)g_array_append_val(work->nodes, node)->len - 1;
}

/* Numbers the values, and returns how many there are. Equal ones are next to each other. */
static size_t label_cells(cell *cells, size_t count) {
    uint32_t label = 0;
    for (size_t i = 0; i < count; i++) cells[i].label = label += i > 0 && cells[i].value != cells[i - 1].value;
    return label + 1;
}

/* Moves the cells that answer yes to the end, keeping their order, and returns how many answer no. */
static size_t partition(cell *cells, size_t count, const split *chosen) {
    g_autofree cell *yes = g_new(cell, count);
    size_t no_count = 0, yes_count = 0;
    for (size_t i = 0; i < count; i++)
        *(chosen->yes[cells[i].at[chosen->axis]] ? &yes[yes_count++] : &cells[no_count++]) = cells[i];
    memcpy(cells + no_count, yes, yes_count * sizeof *yes);
    return no_count;
}

static int32_t grow(const builder *work, cell *cells, size_t count) {
    const size_t labels = label_cells(cells, count);
    if (labels == 1) return add_node(work, (eg_table_node){.no = -1, -1, cells->value});
    split best = {.entropy = INFINITY};
    for (int axis = 0; axis < AXES; axis++) try_axis(work, cells, count, labels, axis, &best);
    const size_t no_count = partition(cells, count, &best);
    const int32_t no = grow(work, cells, no_count), yes = grow(work, cells + no_count, count - no_count);
    return add_node(work, (eg_table_node){question_of(work, &best), no, yes});
}

static int by_value(const void *a, const void *b, [[maybe_unused]] void *unused) {
    const uint32_t first = ((const cell *)a)->value, second = ((const cell *)b)->value;
    return (first > second) - (first < second);
}

GArray *eg_tree_of_table(const uint32_t *table, eg_phone_classes *classes, eg_interner *known, int32_t word_end) {
    const size_t phones = eg_symbols_count(classes->phones), count = phones * phones * EG_POSITIONS;
    g_autofree cell *cells = g_new(cell, count);
    for (size_t i = 0; i < count; i++)
        cells[i] = (cell){{(uint8_t)(i / EG_POSITIONS / phones), (uint8_t)(i / EG_POSITIONS % phones),
                           (i & EG_BEGINNING) != 0, (i & EG_ENDING) != 0},
                          .value = table[i]};
    g_qsort_with_data(cells, (int)count, sizeof *cells, by_value, nullptr);
    const builder work = {phones, classes, known, word_end, g_array_new(false, false, sizeof(eg_table_node))};
    grow(&work, cells, count);
    return work.nodes;
}
