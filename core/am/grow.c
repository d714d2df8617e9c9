#include "core/am/forest.h"

/* A leaf with fewer frames starts from the Gaussian of all frames. */
enum { FEWEST_FRAMES = 5 };
/* In a shared codebook, the weight that a leaf gives its own Gaussian, beside that Gaussian's share of the rest. */
static constexpr double OWN_WEIGHT = 0.5;

const eg_grow_opts eg_grow_defaults = {
    .leaves = 2500, .min_frames = 100, .min_gain = 10, .variance_floor = 0.01, .merge = true, .same_shape = true};
#define FIELD(name) offsetof(eg_grow_opts, name)
const eg_opt eg_grow_spec[] = {
    {"-leafN", EG_SIZE, FIELD(leaves), 1, 1e6,
     "the most leaves in each stream; every state of a phone has one at least"},
    {"-codebookN", EG_SIZE, FIELD(codebooks), 0, 1e6,
     "the most codebooks in each stream; 0 for one a leaf; fewer than the phones have states gives one a phone"},
    {"-minFrames", EG_REAL, FIELD(min_frames), 1, 1e9, "the frames that each side of a split needs"},
    {"-minGain", EG_REAL, FIELD(min_gain), 0, 1e9, "the log likelihood that a split must gain, for each dimension"},
    {"-varFloor", EG_REAL, FIELD(variance_floor), 1e-6, 10,
     "the smallest variance, as a fraction of that of all frames"},
    {"-merge", EG_BOOL, FIELD(merge), 0, 0, "then merge leaves that differ by less than the poorest split gained"},
    {"-sameShape", EG_BOOL, FIELD(same_shape), 0, 0,
     "grow one tree on all the features, for all streams; else one on each"},
    {}};

const eg_opt eg_grow_fields[] = {
    {"leafN", EG_SIZE, offsetof(eg_grow_report, leaves), 0, 0, "distributions, in all streams"},
    {"codebookN", EG_SIZE, offsetof(eg_grow_report, codebooks), 0, 0, "codebooks, in all streams"},
    {"unseenN", EG_SIZE, offsetof(eg_grow_report, unseen), 0, 0,
     "distributions with so few frames that they start from the Gaussian of all frames"},
    {"frameN", EG_REAL, offsetof(eg_grow_report, frames), 0, 0, "frames in the statistics"},
    {"gain", EG_REAL, offsetof(eg_grow_report, gain_per_frame), 0, 0,
     "the log likelihood that the leaves gain over one for each state, for a frame"},
    {}};

/* Turns a forest into the tree and models of one stream. */
typedef struct {
    const eg_forest *forest;
    size_t stream;
    const eg_spread *total;
    const float *floors;
    eg_distrib_set *distribs;
    eg_grow_report *report;
    eg_symbols *taken; /* the names of nodes */
    GPtrArray *names;  /* by branch */
    GPtrArray *books;  /* for each codebook, a GArray of its leaves */
    eg_symbols *book_names;
} builder;

/* For g_free: AH-m, for the phone AH and the root ROOT-m; AH-m(3) with a number; AH-m(3)/DELTA among streams. */
static char *model_name(const builder *work, const eg_branch *branch, bool with_root, size_t number) {
    const eg_polyphones *stats = work->forest->stats;
    const char *root = eg_symbols_name(stats->roots, branch->root);
    GString *name = g_string_new(eg_symbols_name(stats->phones, branch->phone));
    if (with_root) g_string_append_printf(name, "-%s", root + (g_str_has_prefix(root, "ROOT-") ? strlen("ROOT-") : 0));
    if (number > 0) g_string_append_printf(name, "(%zu)", number);
    if (stats->features[1]) g_string_append_printf(name, "/%s", stats->features[work->stream]);
    return g_string_free(name, false);
}

/* Takes over `name`, and returns it with as many primes as make it differ from those of other nodes. */
static char *claim(const builder *work, char *name) {
    GString *unique = g_string_new(name);
    g_free(name);
    while (eg_symbols_find(work->taken, unique->str) >= 0) g_string_append_c(unique, '\'');
    eg_symbols_add(work->taken, unique->str);
    return g_string_free(unique, false);
}

/* Names the leaves of one state, and deals them to codebooks. */
static void name_leaves(const builder *work, size_t state, size_t wanted_books) {
    const eg_forest *forest = work->forest;
    const eg_branch *top = eg_branch_at(forest, state);
    const bool by_phone = wanted_books > 0 && wanted_books < forest->states;
    const size_t limit = wanted_books == 0 ? SIZE_MAX : eg_forest_limit(forest, wanted_books);
    g_autoptr(GArray) cut = eg_forest_leaves(forest, state, limit);
    for (size_t i = 0, number = top->no > 0; i < cut->len; i++) {
        g_autofree char *name = model_name(work, top, !by_phone, cut->len > 1 ? i + 1 : 0);
        const size_t book = (size_t)eg_symbols_add(work->book_names, name);
        if (book == work->books->len) g_ptr_array_add(work->books, g_array_new(false, false, sizeof(size_t)));
        g_autoptr(GArray) leaves = eg_forest_leaves(forest, g_array_index(cut, size_t, i), SIZE_MAX);
        g_array_append_vals(work->books->pdata[book], leaves->data, leaves->len);
        for (size_t k = 0; k < leaves->len; k++)
            work->names->pdata[g_array_index(leaves, size_t, k)] = claim(work, model_name(work, top, true, number++));
    }
}

static void set_gaussian(const builder *work, const eg_spread *spread, float *mean, float *variance) {
    const eg_polyphones *stats = work->forest->stats;
    work->report->unseen += spread->frames < FEWEST_FRAMES;
    if (spread->frames < FEWEST_FRAMES) spread = work->total;
    for (size_t d = stats->starts[work->stream]; d < stats->starts[work->stream + 1]; d++) {
        *mean++ = spread->values[d];
        *variance++ = MAX(spread->values[stats->dim + d] / (float)spread->frames, work->floors[d]);
    }
}

static bool add_distribs(const builder *work, const char *book, const GArray *leaves, GError **err) {
    g_autofree float *weights = g_new(float, leaves->len);
    float total = 0;
    for (size_t i = 0; i < leaves->len; i++)
        total += weights[i] = (float)eg_branch_at(work->forest, g_array_index(leaves, size_t, i))->spread->frames + 1;
    for (size_t i = 0; i < leaves->len; i++) {
        const size_t leaf = g_array_index(leaves, size_t, i);
        const int32_t number = (int32_t)work->distribs->distribs->len;
        const char *name = work->names->pdata[leaf];
        if (eg_symbols_find(work->distribs->names, name) >= 0)
            return eg_fail(err, EG_ENAME, "two streams would have a distribution named %s; rename a feature", name);
        const float share = weights[i];
        weights[i] += total * (float)(OWN_WEIGHT / (1 - OWN_WEIGHT));
        if (!eg_records_add(&eg_distrib_records, work->distribs, (const char *[]){name, book}, 2, err) ||
            !eg_distrib_set_weights(work->distribs, number, weights, leaves->len, err))
            return false;
        weights[i] = share;
        eg_distrib_at(work->distribs, number)->frames = eg_branch_at(work->forest, leaf)->spread->frames;
    }
    return true;
}

/* A codebook starts with one Gaussian for each of its leaves. */
static bool add_book(const builder *work, const char *name, const GArray *leaves, GError **err) {
    const eg_polyphones *stats = work->forest->stats;
    eg_codebook_set *codebooks = work->distribs->codebooks;
    const size_t dim = stats->starts[work->stream + 1] - stats->starts[work->stream];
    g_autofree char *dim_text = g_strdup_printf("%zu", dim);
    eg_auto eg_matrix *means = eg_matrix_new(leaves->len, dim, err);
    eg_auto eg_matrix *variances = means ? eg_matrix_new(leaves->len, dim, err) : nullptr;
    if (!variances) return false;
    for (size_t i = 0; i < leaves->len; i++)
        set_gaussian(work, eg_branch_at(work->forest, g_array_index(leaves, size_t, i))->spread, eg_row(means, i),
                     eg_row(variances, i));
    return eg_records_add(&eg_codebook_records, codebooks,
                          (const char *[]){name, stats->features[work->stream], "1", dim_text}, 4, err) &&
           eg_codebook_set_gaussians(codebooks, eg_symbols_find(codebooks->names, name), means, variances, err) &&
           add_distribs(work, name, leaves, err);
}

static void define_node(eg_tree *tree, const char *name, eg_tree_node node) {
    const int32_t number = eg_tree_name_node(tree, name);
    node.defined = true;
    *eg_tree_node_at(tree, number) = node;
}

/* From each root, a chain of questions about the centre phone leads to the tops of its trees. */
static void add_chains(const builder *work, eg_tree *tree) {
    const eg_forest *forest = work->forest;
    g_autofree char *name = nullptr;
    for (size_t state = 0; state < forest->states; state++) {
        const eg_branch *top = eg_branch_at(forest, state);
        const char *root = eg_symbols_name(forest->stats->roots, top->root);
        g_autofree char *own = name ? g_steal_pointer(&name) : g_strdup(root);
        eg_tree_name_node(tree, own);
        if (state + 1 < forest->states && top[1].root == top->root)
            name = claim(work, g_strconcat(root, "-not-", eg_symbols_name(forest->stats->phones, top->phone), nullptr));
        const int32_t yes = eg_tree_name_node(tree, work->names->pdata[state]);
        define_node(tree, own,
                    (eg_tree_node){{name ? eg_tree_name_node(tree, name) : -1, yes, -1},
                                   -1,
                                   .question = {1, {{0, EG_ASKS_PHONE, top->phone}}}});
    }
}

static void add_branches(const builder *work, eg_tree *tree) {
    for (size_t i = 0; i < work->names->len; i++) {
        const eg_branch *branch = eg_branch_at(work->forest, i);
        eg_tree_node node = {{-1, -1, -1}, -1};
        if (branch->no) {
            node.question = eg_question_at(work->forest->questions, branch->choice.question);
            node.next[EG_NO] = eg_tree_name_node(tree, work->names->pdata[branch->no]);
            node.next[EG_YES] = eg_tree_name_node(tree, work->names->pdata[branch->no + 1]);
            node.next[EG_UNDEFINED] = node.next[branch->choice.undefined_is_yes ? EG_YES : EG_NO];
        } else {
            node.model = eg_symbols_find(work->distribs->names, work->names->pdata[i]);
        }
        define_node(tree, work->names->pdata[i], node);
    }
}

static eg_tree *build_stream(builder work, size_t wanted_books, GError **err) {
    const eg_forest *forest = work.forest;
    eg_auto eg_symbols *taken = work.taken = eg_symbols_new();
    eg_auto eg_symbols *book_names = work.book_names = eg_symbols_new();
    g_autoptr(GPtrArray) names = work.names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) books = work.books = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_set_size(names, (int)forest->branches->len);
    for (int32_t root = 0; root < (int32_t)eg_symbols_count(forest->stats->roots); root++)
        eg_symbols_add(taken, eg_symbols_name(forest->stats->roots, root));
    for (size_t state = 0; state < forest->states; state++) name_leaves(&work, state, wanted_books);
    for (size_t i = 0; i < names->len; i++) {
        const eg_branch *branch = eg_branch_at(forest, i);
        if (branch->merged_into) names->pdata[i] = g_strdup(names->pdata[branch->merged_into]);
        if (!branch->no) continue;
        g_autofree char *state = model_name(&work, branch, true, 0);
        names->pdata[i] = claim(&work, g_strdup_printf("%s-split%zu", state, (branch->no - forest->states) / 2 + 1));
    }
    for (int32_t book = 0; book < (int32_t)books->len; book++)
        if (!add_book(&work, eg_symbols_name(book_names, book), books->pdata[book], err)) return nullptr;
    eg_tree *tree = eg_tree_new(forest->questions->classes, forest->questions->tags, EG_DISTRIB_TREE, work.distribs,
                                work.distribs->names);
    add_chains(&work, tree);
    add_branches(&work, tree);
    return tree;
}

/* A tree file cannot ask for a phone whose name a class of other phones has taken. */
static bool check_questions(const eg_question_set *questions, const eg_tree *like, GError **err) {
    const eg_phone_classes *classes = questions->classes;
    if (classes != like->classes || questions->tags != like->tags)
        return eg_fail(err, EG_ETYPE, "the QuestionSet must be made with the system's own PhonesSet and Tags");
    const int32_t phones = (int32_t)eg_symbols_count(classes->phones);
    for (int32_t number = 0; number < (int32_t)classes->members->len; number++) {
        const char *name = eg_symbols_name(classes->names, number);
        const int32_t namesake = eg_symbols_find(classes->phones, name);
        for (int32_t phone = 0; namesake >= 0 && phone < phones; phone++)
            if (eg_phone_in_class(classes, number, phone) != (phone == namesake))
                return eg_fail(err, EG_ENAME,
                               "the class %s has the name of a phone, so a tree could not ask for that phone; give the "
                               "class another name",
                               name);
    }
    return true;
}

bool eg_grow(const eg_polyphones *stats, const eg_question_set *questions, const eg_grow_opts *opts,
             eg_grow_report *report, const eg_run *run, GError **err) {
    if (!eg_check_options(eg_grow_spec, opts, err) || !eg_polyphones_check(stats, err) ||
        !check_questions(questions, stats->system->topology_tree, err))
        return false;
    g_autofree eg_spread *total = eg_polyphones_total(stats);
    g_autofree float *floors = eg_spread_floors(total, stats->dim, opts->variance_floor);
    eg_auto eg_splitter *splitter = eg_splitter_new(stats, questions, floors, opts->min_frames, run, err);
    if (!splitter) return false;
    eg_auto eg_codebook_set *codebooks = eg_codebook_set_new(eg_system_features(stats->system));
    eg_auto eg_distrib_set *distribs = eg_distrib_set_new(codebooks);
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    eg_auto eg_forest *forest = nullptr;
    *report = (eg_grow_report){.frames = total->frames};
    for (size_t stream = 0; stats->features[stream]; stream++) {
        if (!forest || !opts->same_shape) {
            eg_unref(forest);
            forest = eg_forest_grow(stats, questions, splitter, stats->starts[stream],
                                    opts->same_shape ? stats->dim : stats->starts[stream + 1], opts, run, err);
            if (!forest ||
                (opts->merge && !eg_forest_merge(forest, eg_forest_limit(forest, opts->codebooks), floors, run, err)))
                return false;
            report->gain_per_frame += forest->gain / total->frames;
        }
        eg_tree *tree = build_stream((builder){forest, stream, total, floors, distribs, report}, opts->codebooks, err);
        if (!tree) return false;
        g_ptr_array_add(trees, tree);
    }
    report->leaves = distribs->distribs->len;
    report->codebooks = codebooks->books->len;
    return eg_senone_set_streams(eg_system_senones(stats->system), (eg_tree *const *)trees->pdata, trees->len, nullptr,
                                 err);
}
