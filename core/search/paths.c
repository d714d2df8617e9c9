#include "core/search/paths.h"

#include "core/base/text.h"

enum { POLL_STEPS = 4096 };

GArray *eg_lattice_best(const eg_lattice *lattice, const eg_weights *weights) {
    g_autofree double *costs = eg_lattice_costs(lattice, weights), *after = eg_lattice_costs_to_end(lattice, costs);
    GArray *path = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0, node = 0; i < lattice->link_count; i++) {
        const eg_link *link = &lattice->links[i];
        if (link->from != node || costs[i] + after[link->to] > after[node]) continue;
        g_array_append_val(path, i);
        node = link->to;
    }
    return path;
}

GArray *eg_lattice_spoken(const eg_lattice *lattice, const GArray *path) {
    GArray *spellings = g_array_new(false, false, sizeof(int32_t));
    for (size_t i = 0; i < path->len; i++) {
        const int32_t spelling = eg_link_spoken(lattice, eg_link_along(lattice, path, i));
        if (spelling) g_array_append_val(spellings, spelling);
    }
    return spellings;
}

/* The n best come from an A* search over pairs of a node and the words before it, with exact estimates. Only the
 * first path to reach a pair goes on, and only the first n pairs at a node. */
typedef struct {
    double loss;       /* of its best completion, against the best path */
    uint32_t previous; /* the visit that it extends */
    uint32_t link;
} candidate;

typedef struct {
    candidate arrival;
    int32_t words; /* in `prefixes`; -1 for none */
} visit;

typedef struct {
    const eg_lattice *lattice;
    double *costs, *after;
    uint32_t *starts, *visit_counts;
    eg_interner *prefixes, *pairs;
    GArray *visits;
    candidate *heap; /* binary, least loss first */
    size_t heap_count, heap_capacity;
} lister;

static void clear_lister(lister *l) {
    void *arrays[] = {l->costs, l->after, l->starts, l->visit_counts, l->heap};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
    eg_unref(l->prefixes);
    eg_unref(l->pairs);
    g_array_unref(l->visits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lister, clear_lister)

/* Ties go to the earlier link, as in the best path. */
static bool precedes(const candidate *a, const candidate *b) {
    if (a->loss != b->loss) return a->loss < b->loss;
    return a->previous != b->previous ? a->previous > b->previous : a->link < b->link;
}

static void push(lister *l, candidate added) {
    size_t at = l->heap_count++;
    for (; at > 0 && precedes(&added, &l->heap[(at - 1) / 2]); at = (at - 1) / 2) l->heap[at] = l->heap[(at - 1) / 2];
    l->heap[at] = added;
}

static candidate pop(lister *l) {
    const candidate top = l->heap[0], last = l->heap[--l->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < l->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < l->heap_count && precedes(&l->heap[child + 1], &l->heap[child]);
        if (!precedes(&l->heap[child], &last)) break;
        l->heap[at] = l->heap[child];
    }
    l->heap[at] = last;
    return top;
}

static bool visit_node(lister *l, uint32_t node, visit made, GError **err) {
    const uint32_t first = l->starts[node], end = l->starts[node + 1];
    if (!eg_reserve(&l->heap, &l->heap_capacity, l->heap_count + end - first + 1, sizeof(candidate), err) ||
        (l->visits->len % POLL_STEPS == 0 && !eg_check_size(l->visits->len, 8 * sizeof(visit), err)))
        return false;
    for (uint32_t i = first; i < end; i++) {
        const double loss = l->costs[i] + l->after[l->lattice->links[i].to] - l->after[node];
        push(l, (candidate){made.arrival.loss + loss, l->visits->len, i});
    }
    g_array_append_val(l->visits, made);
    l->visit_counts[node]++;
    return true;
}

static GArray *trace_back(const lister *l) {
    const visit *visits = (const visit *)l->visits->data, *last = &visits[l->visits->len - 1];
    guint length = 0;
    for (const visit *at = last; at > visits; at = &visits[at->arrival.previous]) length++;
    GArray *path = g_array_set_size(g_array_new(false, false, sizeof(uint32_t)), length);
    for (const visit *at = last; at > visits; at = &visits[at->arrival.previous])
        g_array_index(path, uint32_t, --length) = at->arrival.link;
    return path;
}

GPtrArray *eg_lattice_nbest(const eg_lattice *lattice, const eg_weights *weights, size_t count, const eg_run *run,
                            GError **err) {
    double *costs = eg_lattice_costs(lattice, weights);
    g_auto(lister) l = {lattice,
                        costs,
                        eg_lattice_costs_to_end(lattice, costs),
                        eg_lattice_link_starts(lattice),
                        g_new0(uint32_t, lattice->node_count),
                        eg_interner_new(),
                        eg_interner_new(),
                        g_array_new(false, false, sizeof(visit))};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    if (!visit_node(&l, 0, (visit){.words = -1}, err)) return nullptr;
    for (size_t step = 0; l.heap_count > 0 && paths->len < count; step++) {
        if (step % POLL_STEPS == 0 && !eg_poll(run, (double)paths->len / (double)count, err)) return nullptr;
        const candidate next = pop(&l);
        const eg_link *link = &lattice->links[next.link];
        if (l.visit_counts[link->to] >= count) continue;
        const int32_t prefix[] = {g_array_index(l.visits, visit, next.previous).words, eg_link_spoken(lattice, link)};
        const int32_t pair[] = {prefix[1] ? eg_intern(l.prefixes, prefix, sizeof prefix) : prefix[0],
                                (int32_t)link->to};
        const int32_t unseen = (int32_t)eg_interner_count(l.pairs);
        if (eg_intern(l.pairs, pair, sizeof pair) != unseen) continue;
        if (!visit_node(&l, link->to, (visit){next, pair[0]}, err)) return nullptr;
        if (link->to == lattice->node_count - 1) g_ptr_array_add(paths, trace_back(&l));
    }
    return g_steal_pointer(&paths);
}

/* The oracle's table has a row for each node: the fewest errors from there on, against the reference from each of its
 * positions on. Words are numbered by their folded forms; -1 is no word. */
typedef struct {
    int32_t *errors, *wanted, *keys; /* the last by the lattice's string */
    size_t length;
} oracle;

static void clear_oracle(oracle *o) {
    g_free(o->errors);
    g_free(o->wanted);
    g_free(o->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(oracle, clear_oracle)

static int32_t folded_key(eg_symbols *keys, const char *word) {
    g_autofree char *folded = eg_fold(word);
    return eg_symbols_add(keys, folded);
}

static int32_t *row_of(const oracle *o, size_t node) { return o->errors + node * (o->length + 1); }

/* The errors if a link is paired with the reference's word at `position`, and if it is paired with none. */
static inline int32_t if_paired(const oracle *o, const int32_t *next, int32_t key, size_t position) {
    return next[position + 1] + (key != o->wanted[position]);
}
static inline int32_t if_alone(const int32_t *next, int32_t key, size_t position) {
    return next[position] + (key >= 0);
}

static void fill_row(const oracle *o, const eg_lattice *lattice, const uint32_t *starts, size_t node) {
    int32_t *row = row_of(o, node);
    for (size_t q = 0; q <= o->length; q++) row[q] = INT32_MAX / 2;
    if (node == lattice->node_count - 1) row[o->length] = 0;
    for (const eg_link *link = lattice->links + starts[node]; link < lattice->links + starts[node + 1]; link++) {
        const int32_t *next = row_of(o, link->to), key = o->keys[eg_link_spoken(lattice, link)];
#pragma omp simd
        for (size_t q = 0; q < o->length; q++)
            row[q] = MIN(row[q], MIN(if_paired(o, next, key, q), if_alone(next, key, q)));
        row[o->length] = MIN(row[o->length], if_alone(next, key, o->length));
    }
    for (size_t q = o->length; q-- > 0;) row[q] = MIN(row[q], row[q + 1] + 1);
}

static GArray *follow_oracle(const oracle *o, const eg_lattice *lattice, const uint32_t *starts) {
    GArray *path = g_array_new(false, false, sizeof(uint32_t));
    for (size_t node = 0, q = 0; node < lattice->node_count - 1;) {
        const int32_t errors = row_of(o, node)[q];
        bool deletes = true;
        for (uint32_t i = starts[node], end = starts[node + 1]; deletes && i < end; i++) {
            const eg_link *link = &lattice->links[i];
            const int32_t *next = row_of(o, link->to), key = o->keys[eg_link_spoken(lattice, link)];
            const bool pairs = q < o->length && if_paired(o, next, key, q) == errors;
            if (!pairs && if_alone(next, key, q) != errors) continue;
            g_array_append_val(path, i);
            node = link->to;
            q += pairs;
            deletes = false;
        }
        q += deletes;
    }
    return path;
}

GArray *eg_lattice_oracle(const eg_lattice *lattice, const char *const *reference, size_t *errors, const eg_run *run,
                          GError **err) {
    const size_t length = g_strv_length((char **)reference), strings = eg_symbols_count(lattice->strings);
    g_auto(oracle) o = {eg_alloc(lattice->node_count, (length + 1) * sizeof(int32_t), err), g_new0(int32_t, length + 1),
                        g_new0(int32_t, strings), length};
    if (!o.errors) return nullptr;
    eg_auto eg_symbols *keys = eg_symbols_new();
    for (size_t i = 0; i < length; i++) o.wanted[i] = folded_key(keys, reference[i]);
    for (size_t i = 0; i < strings; i++)
        o.keys[i] = i == 0 ? -1 : folded_key(keys, eg_symbols_name(lattice->strings, (int32_t)i));
    g_autofree uint32_t *starts = eg_lattice_link_starts(lattice);
    for (size_t node = lattice->node_count; node-- > 0;) {
        if (node % POLL_STEPS == 0 && !eg_poll(run, 1 - (double)node / (double)lattice->node_count, err))
            return nullptr;
        fill_row(&o, lattice, starts, node);
    }
    *errors = (size_t)o.errors[0];
    return follow_oracle(&o, lattice, starts);
}
