/* Makes a system of a Sphinx model's parameters. */
#include "core/import/internal.h"

#include "core/feat/speaker_table.h"

/* Sphinx applies these floors as it loads a model. */
static constexpr float VARIANCE_FLOOR = 1e-4F;
static constexpr float WEIGHT_FLOOR = 1e-7F;
static constexpr double TRANSITION_FLOOR = 1e-4;

/* The weight of every stream, which brings costs to the scale of the default beams and penalties: a higher one narrows
 * the search. These were chosen for the en-us model, on read speech. */
static constexpr float STREAM_WEIGHT = 1.7F;
static constexpr double LM_WEIGHT = 13.5;
static constexpr double WORD_PENALTY = 12;

static const char *const tag_names[] = {"WB", "WE"};
enum { WORD_END = 1 };

typedef struct {
    const eg_sphinx_model *model;
    const eg_mdef *mdef;
    size_t streams;
    eg_system *system;
    int32_t *distrib_of; /* by senone: its distribution in the first stream; those of the others follow it */
    eg_interner *classes;
} maker;

static const char *phone_name(const maker *work, int32_t phone) { return eg_symbols_name(work->mdef->phones, phone); }

static bool add_phones(const maker *work, GError **err) {
    eg_system *system = work->system;
    const char *noises[1 + EG_MOST_SPHINX_PHONES] = {"NOISES"}, *noise = "SIL";
    size_t count = 1;
    for (int32_t phone = 0; phone < (int32_t)eg_symbols_count(work->mdef->phones); phone++) {
        const char *name = phone_name(work, phone);
        if (strcmp(name, tag_names[WORD_END]) == 0 || g_str_has_prefix(name, "CONTEXT"))
            return eg_fail(err, EG_ENAME, "%s: a phone cannot be named %s, which means something else in trees",
                           work->mdef->path, name);
        eg_symbols_add(system->dictionary->phones, name);
        if (!work->mdef->is_filler[phone] || phone == work->mdef->silence) continue;
        if (count == 1 || strstr(name, "SPN") || strstr(name, "GARBAGE")) noise = name;
        noises[count++] = name;
    }
    g_free(system->noise);
    system->noise = g_strdup(noise);
    return eg_records_add(&eg_tag_records, system->dictionary->tags, tag_names, 2, err) &&
           eg_records_add(&eg_phone_class_records, system->topology_tree->classes, noises, count, err);
}

/* For g_free. */
static char *in_stream(const maker *work, const char *name, size_t stream) {
    return work->streams == 1 ? g_strdup(name) : g_strdup_printf("%s-%zu", name, stream + 1);
}

static bool add_codebook(const maker *work, const char *name, size_t number, size_t stream, GError **err) {
    eg_codebook_set *set = eg_system_codebooks(work->system);
    const eg_sphinx_array *all = work->model->means;
    const size_t count = all->shape[2], dim = all->lengths[stream];
    size_t first = number * (all->count / all->shape[0]);
    for (size_t before = 0; before < stream; before++) first += count * all->lengths[before];
    eg_auto eg_matrix *means = eg_matrix_from(all->values + first, count, dim, err);
    eg_auto eg_matrix *variances =
        means ? eg_matrix_from(work->model->variances->values + first, count, dim, err) : nullptr;
    if (!variances) return false;
    for (size_t i = 0; i < count * dim; i++) variances->data[i] = MAX(variances->data[i], VARIANCE_FLOOR);
    g_autofree char *feature = eg_sphinx_stream_name(stream, work->streams), *dim_text = g_strdup_printf("%zu", dim);
    return (eg_records_add(&eg_codebook_records, set, (const char *[]){name, feature, "1", dim_text}, 4, err) &&
            eg_codebook_set_gaussians(set, (int32_t)set->books->len - 1, means, variances, err)) ||
           eg_fail_within(err, "%s and its variances: ", all->path);
}

static bool set_weights(const maker *work, size_t senone, size_t stream, GError **err) {
    eg_distrib_set *set = eg_system_distribs(work->system);
    const size_t count = work->model->weights->shape[2];
    const float *counts = work->model->weights->values + (senone * work->streams + stream) * count;
    double sum = 0;
    for (size_t g = 0; g < count; g++) sum += counts[g];
    g_autofree float *weights = g_new(float, count);
    for (size_t g = 0; g < count; g++) weights[g] = MAX(sum > 0 ? (float)(counts[g] / sum) : 0, WEIGHT_FLOOR);
    return eg_distrib_set_weights(set, (int32_t)set->distribs->len - 1, weights, count, err);
}

/* A distribution is named for its phone and Sphinx's number, as AH(212). A codebook is named for what shares it. */
static bool add_senone(const maker *work, size_t senone, GError **err) {
    eg_distrib_set *set = eg_system_distribs(work->system);
    const int32_t phone = work->model->phone_of[senone];
    const size_t books = work->model->means->shape[0];
    const bool has_own = books == work->mdef->senone_count;
    g_autofree char *own_name = g_strdup_printf("%s(%zu)", phone_name(work, phone), senone);
    const char *book_name = has_own ? own_name : books == 1 ? "ALL" : phone_name(work, phone);
    const size_t number = has_own ? senone : books == 1 ? 0 : (size_t)phone;
    work->distrib_of[senone] = (int32_t)set->distribs->len;
    for (size_t stream = 0; stream < work->streams; stream++) {
        g_autofree char *name = in_stream(work, own_name, stream), *book = in_stream(work, book_name, stream);
        if ((eg_symbols_find(set->codebooks->names, book) < 0 && !add_codebook(work, book, number, stream, err)) ||
            !eg_records_add(&eg_distrib_records, set, (const char *[]){name, book}, 2, err) ||
            !set_weights(work, senone, stream, err))
            return false;
    }
    return true;
}

/* `row` holds the counts of the moves from `state` to each state, and out of the phone. */
static bool format_moves(const float *row, size_t state, size_t states, GString *moves, GError **err) {
    double sum = 0;
    for (size_t to = 0; to <= states; to++) sum += row[to];
    for (size_t to = 0; to <= states; to++) {
        if (row[to] > 0 && to - state >= EG_OFFSETS)
            return eg_fail(err, EG_EFORMAT,
                           "state %zu leads to state %zu, but a move can only loop, advance or skip one", state, to);
        if (row[to] == 0 && to != state + 1) continue;
        eg_list_open(moves);
        eg_list_append_int(moves, (long)(to - state));
        eg_list_append_float(moves, (float)fabs(log(MAX(sum > 0 ? row[to] / sum : 1, TRANSITION_FLOOR))));
        eg_list_close(moves);
    }
    return true;
}

static bool add_topology(const maker *work, size_t matrix, GError **err) {
    const size_t states = work->mdef->state_count;
    g_autofree char *name = g_strdup_printf("tmat%zu", matrix);
    g_autoptr(GString) roots = g_string_new("");
    g_autoptr(GString) models = g_string_new("");
    for (size_t state = 0; state < states; state++) {
        g_autofree char *model = g_strdup_printf("%s-%zu", name, state);
        g_autoptr(GString) moves = g_string_new("");
        const float *row = work->model->transitions->values + (matrix * states + state) * (states + 1);
        if (!format_moves(row, state, states, moves, err) ||
            !eg_records_add(&eg_transition_records, eg_system_transitions(work->system),
                            (const char *[]){model, moves->str}, 2, err))
            return eg_fail_within(err, "%s: in matrix %zu, ", work->model->transitions->path, matrix);
        g_string_append_printf(roots, " ROOT-%zu", state);
        eg_list_append(models, model);
    }
    return eg_records_add(&eg_topology_records, eg_system_topologies(work->system),
                          (const char *[]){name, roots->str, models->str}, 3, err);
}

static bool add_streams(const maker *work, GError **err) {
    eg_senone_set *senones = eg_system_senones(work->system);
    const eg_tree *like = senones->trees[0];
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    float weights[EG_MAX_STREAMS];
    while (trees->len < work->streams) {
        weights[trees->len] = STREAM_WEIGHT;
        g_ptr_array_add(trees, eg_tree_new(like->classes, like->tags, like->kind, like->model_set, like->models));
    }
    return eg_senone_set_streams(senones, (eg_tree **)trees->pdata, trees->len, weights, err);
}

G_GNUC_PRINTF(2, 3) static int32_t name_node(eg_tree *tree, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *name = g_strdup_vprintf(format, values);
    va_end(values);
    return eg_tree_name_node(tree, name);
}

/* Adds a phone's subtree, whose leaves are its values plus `offset`, to the chain of questions that starts at `root`.
 * Leaves with one value share a node. */
static void graft(const maker *work, eg_tree *tree, const char *root, int32_t phone, const GArray *nodes,
                  size_t offset) {
    g_autofree int32_t *numbers = g_new(int32_t, nodes->len);
    const eg_table_node *node = (const eg_table_node *)nodes->data;
    for (size_t i = 0; i < nodes->len; i++, node++) {
        const int32_t model = node->no < 0 ? (int32_t)(node->value + offset) : -1;
        numbers[i] = model < 0 ? name_node(tree, "q%u", tree->nodes->len) : name_node(tree, "m%d", model);
        *eg_tree_node_at(tree, numbers[i]) =
            model < 0 ? (eg_tree_node){{numbers[node->no], numbers[node->yes], -1}, -1, true, {1, {node->question}}}
                      : (eg_tree_node){{-1, -1, -1}, model, true};
    }
    const bool is_last = (size_t)phone + 1 == eg_symbols_count(work->mdef->phones);
    const int32_t link =
        phone == 0 ? eg_tree_name_node(tree, root) : name_node(tree, "%s-not-%s", root, phone_name(work, phone - 1));
    const int32_t onward = is_last ? -1 : name_node(tree, "%s-not-%s", root, phone_name(work, phone));
    *eg_tree_node_at(tree, link) =
        (eg_tree_node){{onward, numbers[nodes->len - 1], -1}, -1, true, {1, {{0, EG_ASKS_PHONE, phone}}}};
}

/* The state after the last stands for the topology. */
static void add_trees(const maker *work, int32_t phone) {
    const eg_mdef *mdef = work->mdef;
    const size_t phones = eg_symbols_count(mdef->phones), cells = phones * phones * EG_POSITIONS;
    g_autofree uint32_t *hmms = eg_mdef_contexts(mdef, phone), *table = g_new(uint32_t, cells);
    eg_tree *topologies = work->system->topology_tree;
    for (size_t state = 0; state <= mdef->state_count; state++) {
        const bool is_topology = state == mdef->state_count;
        for (size_t cell = 0; cell < cells; cell++) {
            const eg_sphinx_hmm *hmm = eg_mdef_hmm(mdef, hmms[cell]);
            table[cell] = is_topology ? hmm->transitions : (uint32_t)work->distrib_of[hmm->senones[state]];
        }
        g_autoptr(GArray) nodes = eg_tree_of_table(table, topologies->classes, work->classes, WORD_END);
        g_autofree char *root = g_strdup_printf("ROOT-%zu", state);
        if (is_topology) graft(work, topologies, "ROOT", phone, nodes, 0);
        for (size_t stream = 0; !is_topology && stream < work->streams; stream++)
            graft(work, eg_system_senones(work->system)->trees[stream], root, phone, nodes, stream);
    }
}

bool eg_sphinx_add_words(eg_system *system, const char *path, const char *encoding, size_t *left_out,
                         eg_symbols *lacking, GError **err) {
    eg_dictionary *dictionary = system->dictionary;
    const int32_t known = (int32_t)eg_symbols_count(dictionary->phones);
    eg_auto eg_symbols *phones = eg_symbols_new();
    for (int32_t phone = 0; phone < known; phone++) eg_symbols_add(phones, eg_symbols_name(dictionary->phones, phone));
    eg_auto eg_dictionary *all = eg_dictionary_new(phones, dictionary->tags);
    if (!eg_dictionary_read(all, path, &(eg_dictionary_opts){encoding, EG_PHONES_ADD}, err)) return false;
    g_autofree bool *wanted = g_new(bool, all->variants->len);
    for (int32_t i = 0; i < (int32_t)all->variants->len; i++) {
        const eg_variant *variant = eg_dictionary_variant(all, i);
        bool has_phones = true;
        for (size_t k = 0; k < variant->unit_count; k++)
            has_phones &= eg_dictionary_units(all, variant)[k].phone < known;
        *left_out += !has_phones;
        const char *name = eg_symbols_name(all->names, i);
        wanted[i] = has_phones && strcmp(name, EG_SENTENCE_START) != 0 && strcmp(name, EG_SENTENCE_END) != 0;
    }
    for (int32_t phone = known; phone < (int32_t)eg_symbols_count(phones); phone++)
        eg_symbols_add(lacking, eg_symbols_name(phones, phone));
    eg_dictionary_add_all(dictionary, all, wanted);
    return true;
}

static bool add_fillers(const maker *work, GError **err) {
    g_autofree char *path = g_build_filename(work->model->folder, "noisedict", nullptr);
    eg_auto eg_symbols *lacking = eg_symbols_new();
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (eg_sphinx_add_words(work->system, path, nullptr, &(size_t){}, lacking, err) &&
            (eg_symbols_count(lacking) == 0 ||
             eg_fail(err, EG_EFORMAT, "%s: the model has no phone %s", path, eg_symbols_name(lacking, 0))));
}

eg_system *eg_sphinx_system(const eg_sphinx_model *model, eg_feature_set *features, const eg_run *run, GError **err) {
    const eg_mdef *mdef = model->mdef;
    const eg_moments *means = model->front_end->starting_means;
    const eg_node *meansub = means ? eg_pipeline_reader(features->pipeline, EG_READS_MOMENTS, nullptr) : nullptr;
    if (meansub) eg_speaker_put_starting_means(features, meansub, means);
    eg_auto eg_system *system = eg_system_new_empty(features);
    system->lm_weight = LM_WEIGHT;
    system->word_penalty = WORD_PENALTY;
    g_autofree int32_t *distrib_of = g_new(int32_t, mdef->senone_count);
    eg_auto eg_interner *classes = eg_interner_new();
    const maker work = {model, mdef, model->means->shape[1], system, distrib_of, classes};
    bool ok = add_phones(&work, err) && add_streams(&work, err) && add_fillers(&work, err);
    for (size_t senone = 0; ok && senone < mdef->senone_count; senone++)
        ok = model->phone_of[senone] < 0 || add_senone(&work, senone, err);
    for (size_t matrix = 0; ok && matrix < mdef->matrix_count; matrix++) ok = add_topology(&work, matrix, err);
    const size_t phones = eg_symbols_count(mdef->phones);
    for (size_t phone = 0; ok && phone < phones; phone++)
        if ((ok = eg_poll(run, (double)phone / (double)phones, err))) add_trees(&work, (int32_t)phone);
    return ok ? eg_ref(system) : nullptr;
}
