#include "core/am/forest.h"

#include "core/am/clustering.h"

static void clear_branch(void *element) { g_free(((eg_branch *)element)->spread); }

static void clear_forest(void *object) {
    g_array_unref(((eg_forest *)object)->branches);
    g_free(((eg_forest *)object)->items);
}

/* Sets needed[root stride] for the roots of every topology that the phone can have, in any context. */
static void mark_roots(const eg_system *system, int32_t phone, bool *needed, size_t stride) {
    const eg_tree *tree = system->topology_tree;
    const int32_t top = eg_symbols_find(tree->names, "ROOT");
    if (top < 0) return;
    eg_auto eg_interner *reached = eg_interner_new();
    eg_intern(reached, &(int32_t){eg_tree_enter(tree, top, phone)}, sizeof top);
    for (int32_t i = 0; i < (int32_t)eg_interner_count(reached); i++) {
        const eg_tree_node *node = eg_tree_node_at(tree, *(const int32_t *)eg_interner_key(reached, i));
        for (size_t answer = 0; answer < G_N_ELEMENTS(node->next); answer++)
            if (node->next[answer] >= 0)
                eg_intern(reached, &(int32_t){eg_tree_enter(tree, node->next[answer], phone)}, sizeof top);
        if (node->model < 0) continue;
        const eg_topology *topology = eg_topology_at(tree->model_set, node->model);
        for (size_t state = 0; state < topology->state_count; state++)
            needed[(size_t)topology->roots[state] * stride] = true;
    }
}

static size_t state_of(const eg_polyphones *stats, size_t item) {
    const eg_context *context = eg_context_at(stats, item);
    return (size_t)context->root * eg_symbols_count(stats->phones) +
           (size_t)eg_polyphone_at(&context->polyphone, 0).phone;
}

/* Makes a branch for each state that has frames or could be asked for, and sorts the contexts among them. */
static bool plant(eg_forest *forest, GError **err) {
    const eg_polyphones *stats = forest->stats;
    const size_t phones = eg_symbols_count(stats->phones), states = phones * eg_symbols_count(stats->roots);
    g_autofree size_t *places = eg_alloc(states, sizeof *places, err);
    if (!places) return false;
    g_autofree bool *needed = g_new0(bool, states);
    for (size_t phone = 0; phone < phones; phone++) mark_roots(stats->system, (int32_t)phone, needed + phone, phones);
    for (size_t i = 0; i < eg_polyphones_count(stats); i++) places[state_of(stats, i)]++;
    for (size_t state = 0, first = 0; state < states; state++) {
        const eg_branch branch = {(int32_t)(state / phones), (int32_t)(state % phones), first, places[state]};
        if (needed[state] || branch.count > 0) g_array_append_val(forest->branches, branch);
        places[state] = first;
        first += branch.count;
    }
    for (uint32_t i = 0; i < eg_polyphones_count(stats); i++) forest->items[places[state_of(stats, i)]++] = i;
    forest->states = forest->branches->len;
    return true;
}

/* Gives a leaf two children, and shares its contexts between them. */
static void split(eg_forest *forest, size_t number) {
    eg_branch *parent = eg_branch_at(forest, number);
    const eg_question question = eg_question_at(forest->questions, parent->choice.question);
    uint32_t *items = forest->items + parent->first;
    g_autofree uint32_t *yes_items = g_new(uint32_t, parent->count);
    size_t no = 0, yes = 0;
    for (size_t i = 0; i < parent->count; i++) {
        const eg_answer answer =
            eg_question_ask(forest->questions->classes, &question, &eg_context_at(forest->stats, items[i])->polyphone);
        if (answer == EG_YES || (answer == EG_UNDEFINED && parent->choice.undefined_is_yes))
            yes_items[yes++] = items[i];
        else
            items[no++] = items[i];
    }
    memcpy(items + no, yes_items, yes * sizeof *items);
    parent->no = forest->branches->len;
    forest->gain += parent->choice.gain;
    forest->least_gain = MIN(forest->least_gain, parent->choice.gain);
    const eg_branch children[] = {{parent->root, parent->phone, parent->first, no},
                                  {parent->root, parent->phone, parent->first + no, yes}};
    g_array_append_vals(forest->branches, children, 2);
}

static void weigh(const eg_forest *forest, eg_branch *leaf, eg_splitter *splitter) {
    const eg_polyphones *stats = forest->stats;
    const uint32_t *items = forest->items + leaf->first;
    leaf->spread = g_malloc0(eg_spread_size(stats->dim));
    for (size_t i = 0; i < leaf->count; i++)
        eg_spread_add(leaf->spread, eg_context_spread(stats, items[i]), stats->dim);
    leaf->choice =
        eg_splitter_choose(splitter, &(eg_split_task){items, leaf->count, leaf->spread, forest->first, forest->end});
}

static int by_gain(const void *a, const void *b, void *forest) {
    const size_t first = GPOINTER_TO_SIZE(a), second = GPOINTER_TO_SIZE(b);
    const double lead = eg_branch_at(forest, first)->choice.gain - eg_branch_at(forest, second)->choice.gain;
    return lead != 0 ? (lead < 0) - (lead > 0) : (first > second) - (first < second);
}

eg_forest *eg_forest_grow(const eg_polyphones *stats, const eg_question_set *questions, eg_splitter *splitter,
                          size_t first, size_t end, const eg_grow_opts *opts, const eg_run *run, GError **err) {
    eg_auto eg_forest *forest = eg_object_new(sizeof *forest, clear_forest);
    *forest = (eg_forest){stats,
                          questions,
                          g_array_new(false, true, sizeof(eg_branch)),
                          .items = g_new(uint32_t, eg_polyphones_count(stats)),
                          first,
                          end,
                          .least_gain = INFINITY};
    g_array_set_clear_func(forest->branches, clear_branch);
    if (!plant(forest, err)) return nullptr;
    g_autoptr(GTree) queue = g_tree_new_with_data(by_gain, forest);
    for (size_t leaves = forest->states, weighed = 0;; leaves++) {
        for (; weighed < forest->branches->len; weighed++) {
            if (!eg_poll(run, MIN((double)leaves / (double)opts->leaves, 1), err)) return nullptr;
            eg_branch *leaf = eg_branch_at(forest, weighed);
            weigh(forest, leaf, splitter);
            if (leaf->choice.question >= 0 && leaf->choice.gain >= opts->min_gain * (double)(end - first))
                g_tree_insert(queue, GSIZE_TO_POINTER(weighed), nullptr);
        }
        if (leaves >= opts->leaves || g_tree_nnodes(queue) == 0) return eg_ref(forest);
        void *best = g_tree_node_key(g_tree_node_first(queue));
        g_tree_remove(queue, best);
        split(forest, GPOINTER_TO_SIZE(best));
    }
}

GArray *eg_forest_leaves(const eg_forest *forest, size_t top, size_t limit) {
    GArray *leaves = g_array_new(false, false, sizeof top);
    g_array_append_val(leaves, top);
    for (guint i = 0; i < leaves->len;) {
        const eg_branch *branch = eg_branch_at(forest, g_array_index(leaves, size_t, i));
        if (branch->merged_into)
            g_array_remove_index(leaves, i);
        else if (branch->no && branch->no < limit)
            g_array_insert_vals(g_array_remove_index(leaves, i), i, (size_t[]){branch->no, branch->no + 1}, 2);
        else
            i++;
    }
    return leaves;
}

static bool merge_below(eg_forest *forest, size_t top, const float *floors, const eg_run *run, GError **err) {
    g_autoptr(GArray) leaves = eg_forest_leaves(forest, top, SIZE_MAX);
    const size_t *numbers = &g_array_index(leaves, size_t, 0), dim = forest->stats->dim;
    eg_auto eg_clustering *work =
        eg_clustering_new(&(eg_clustering_shape){leaves->len, 1, dim, forest->first, forest->end, floors}, err);
    if (!work) return false;
    for (size_t i = 0; i < leaves->len; i++) eg_clustering_add(work, i, 0, eg_branch_at(forest, numbers[i])->spread);
    if (!eg_clustering_start(work, run, err)) return false;
    /* The margin keeps rounding from undoing the poorest split itself. */
    while (eg_clustering_join(work, 0.99 * forest->least_gain) >= 0)
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    for (size_t i = 0; i < leaves->len; i++) {
        eg_branch *leaf = eg_branch_at(forest, numbers[i]);
        if ((size_t)work->owners[i] == i)
            memcpy(leaf->spread, eg_cluster_spread(work, i, 0), eg_spread_size(dim));
        else
            leaf->merged_into = numbers[work->owners[i]];
    }
    forest->gain -= work->loss;
    return true;
}

bool eg_forest_merge(eg_forest *forest, size_t limit, const float *floors, const eg_run *run, GError **err) {
    for (size_t state = 0; state < forest->states; state++) {
        g_autoptr(GArray) cut = eg_forest_leaves(forest, state, limit);
        for (size_t i = 0; i < cut->len; i++)
            if (!merge_below(forest, g_array_index(cut, size_t, i), floors, run, err)) return false;
    }
    return true;
}
