#include "core/feat/pipeline.h"

enum { MOST_STEPS = 500 };

static void clear_node(eg_node *node) {
    g_free(node->name);
    g_free((char *)node->params.text);
    g_free(node->sources);
    g_free(node->key);
    g_free(node->space);
    eg_unref(node->step);
    g_clear_error(&node->problem);
}

static void clear_pipeline(void *object) {
    eg_pipeline *pipeline = object;
    for (size_t i = 0; i < pipeline->count; i++) clear_node(&pipeline->nodes[i]);
    g_free(pipeline->nodes);
    g_free(pipeline->script);
    g_clear_error(&pipeline->problem);
}

eg_pipeline *eg_pipeline_new(const char *script, bool trusted) {
    eg_pipeline *pipeline = eg_object_new(sizeof *pipeline, clear_pipeline);
    *pipeline = (eg_pipeline){.script = g_strdup(script), .trusted = trusted};
    return pipeline;
}

static void append(eg_pipeline *pipeline, const eg_node *node) {
    pipeline->nodes = g_renew(eg_node, pipeline->nodes, pipeline->count + 1);
    pipeline->nodes[pipeline->count++] = *node;
}

void eg_pipeline_add_input(eg_pipeline *pipeline, const char *name, const eg_form *form) {
    append(pipeline, &(eg_node){.name = g_strdup(name), .key = g_strdup(name), .form = *form, .space = g_strdup(name)});
}

static void describe_value(GString *text, const eg_opt *row, const eg_step_params *params) {
    const void *field = (const char *)params + row->offset;
    const eg_time *time = field;
    switch (row->kind) {
    case EG_INT:
    case EG_CHOICE: g_string_append_printf(text, " %d", *(const int *)field); break;
    case EG_SIZE: g_string_append_printf(text, " %zu", *(const size_t *)field); break;
    case EG_BOOL: g_string_append_printf(text, " %d", *(const bool *)field); break;
    case EG_REAL: g_string_append_printf(text, " %a", *(const double *)field); break;
    case EG_TIME: g_string_append_printf(text, " %a %d", time->value, time->in_seconds); break;
    case EG_TEXT: g_string_append_printf(text, " %s", *(const char *const *)field ?: ""); break;
    default: break; /* a file's name stands for the utterance's audio */
    }
}

/* Models store keys. Values that are the defaults stay out of them, so that a step can gain options. */
static void describe_values(GString *text, const eg_opt *rows, const eg_step_params *params,
                            const eg_step_params *defaults) {
    for (const eg_opt *row = rows; row && row->name; row++) {
        g_autoptr(GString) value = g_string_new(row->name), usual = g_string_new(row->name);
        describe_value(value, row, params);
        describe_value(usual, row, defaults);
        if (!g_string_equal(value, usual)) g_string_append_printf(text, " %s", value->str);
    }
}

static char *key_of(const eg_node *node, const char *source_keys, const eg_matrix *matrix) {
    g_autoptr(GString) text = g_string_new(node->type->name);
    if (matrix) {
        g_string_append_printf(text, " %zu ", matrix->cols);
        g_string_append_len(text, (const char *)matrix->data, (gssize)(matrix->rows * matrix->cols * sizeof(float)));
    }
    g_string_append(text, source_keys);
    const eg_step_params *params = node->step ? &node->step->params : &node->params;
    describe_values(text, node->type->opts, params, &node->type->defaults);
    describe_values(text, node->type->args, params, &node->type->defaults);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, text->len);
}

/* A node like `model`, ready to run after those of `pipeline`, or else with its problem. */
static eg_node prepare(const eg_pipeline *pipeline, const eg_node *model, eg_named_matrices *matrices) {
    eg_node node = {g_strdup(model->name), model->type, model->params,
                    g_memdup2(model->sources, model->source_count * sizeof *model->sources), model->source_count};
    node.params.text = g_strdup(model->params.text);
    g_autofree eg_form *forms = g_new(eg_form, node.source_count + 1);
    g_autoptr(GString) source_keys = g_string_new(nullptr);
    g_autoptr(GString) source_spaces = g_string_new(nullptr);
    for (size_t i = 0; i < node.source_count; i++) {
        g_assert(pipeline->nodes && node.sources[i] < pipeline->count);
        const eg_node *source = &pipeline->nodes[node.sources[i]];
        forms[i] = source->form;
        g_string_append(source_keys, source->key);
        g_string_append(source_spaces, source->space);
        node.depends |= source->depends;
        if (source->problem && !node.problem) node.problem = g_error_copy(source->problem);
    }
    const eg_matrix *matrix = node.type->takes_matrix ? g_hash_table_lookup(matrices, node.params.text) : nullptr;
    if (!node.problem && node.type->takes_matrix && !matrix)
        g_set_error(&node.problem, EG_ERROR, EG_ESTATE,
                    "%s needs the matrix \"%s\", which is not set; the FeatureSet's method \"matrix\" sets it",
                    node.name, node.params.text);
    if (!node.problem) {
        node.step = eg_step_new(node.type, &node.params, forms, node.source_count, matrix, &node.problem);
        g_prefix_error(&node.problem, "%s %s: ", node.type->name, node.name);
    }
    if (node.step) node.form = node.step->out;
    node.depends |= node.step ? node.step->reads : node.type->reads & EG_READS_FSA;
    node.key = key_of(&node, source_keys->str, matrix);
    node.space = eg_node_reads(&node, EG_READS_WARP | EG_READS_FSA) ? g_strdup(source_spaces->str)
                                                                    : key_of(&node, source_spaces->str, matrix);
    return node;
}

const eg_node *eg_pipeline_find(const eg_pipeline *pipeline, const char *name) {
    for (size_t i = pipeline->count; i-- > 0;)
        if (strcmp(pipeline->nodes[i].name, name) == 0) return &pipeline->nodes[i];
    return nullptr;
}

static const eg_node *find_or_fail(const eg_pipeline *pipeline, const char *name, GError **err) {
    const eg_node *node = eg_pipeline_find(pipeline, name);
    if (node) return node;
    eg_auto eg_symbols *names = eg_symbols_new();
    for (size_t i = 0; i < pipeline->count; i++) eg_symbols_add(names, pipeline->nodes[i].name);
    eg_symbols_need(names, name, "feature", err);
    return nullptr;
}

const eg_node *eg_pipeline_need(const eg_pipeline *pipeline, const char *name, GError **err) {
    const eg_node *node = eg_pipeline_check(pipeline, err) ? find_or_fail(pipeline, name, err) : nullptr;
    if (node && node->problem) return g_propagate_error(err, g_error_copy(node->problem)), nullptr;
    return node;
}

const eg_node *eg_pipeline_reader(const eg_pipeline *pipeline, eg_speaker_part part, GError **err) {
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++) {
        if (eg_node_reads(node, part)) return node;
        if (node->problem && node->type->reads & part)
            return g_propagate_error(err, g_error_copy(node->problem)), nullptr;
    }
    return eg_fail_null(err, EG_ESTATE, "the feature description has no step such as \"$fes %s\"; egret::%s adds it",
                        part == EG_READS_FSA ? "FSA FEAT FEAT" : "VTLN FFT FFT speaker",
                        part == EG_READS_FSA ? "enableFSA" : "enableVTLN");
}

const eg_node *eg_pipeline_before_fsa(const eg_pipeline *pipeline, GError **err) {
    const eg_node *node = eg_pipeline_reader(pipeline, EG_READS_FSA, err);
    return node ? &pipeline->nodes[*node->sources] : nullptr;
}

/* A speaker has one matrix, which comes after the means; and what it is estimated on keeps a name. */
static bool check_order(const eg_pipeline *pipeline, const eg_node *node, GError **err) {
    if (node->depends & EG_READS_FSA && eg_node_reads(node, EG_READS_MOMENTS))
        return eg_fail(err, EG_EARG, "%s %s: the speaker's means must come before FSA", node->type->name, node->name);
    for (const eg_node *old = pipeline->nodes; old < pipeline->nodes + pipeline->count; old++) {
        if (!old->type || !(old->type->reads & EG_READS_FSA)) continue;
        if (node->type == old->type)
            return eg_fail(err, EG_EARG, "there can be only one FSA step, and %s is one already", old->name);
        if (strcmp(pipeline->nodes[*old->sources].name, node->name) == 0)
            return eg_fail(err, EG_ENAME, "%s is the source of the FSA step, so its name cannot be used again",
                           node->name);
    }
    return true;
}

static void uncover_source(eg_pipeline *pipeline, const eg_node *node) {
    eg_node *source = &pipeline->nodes[*node->sources];
    if (strcmp(source->name, node->name) != 0) return;
    g_free(source->name);
    source->name = g_strconcat(node->name, "_RAW", nullptr);
    while (eg_pipeline_find(pipeline, source->name) != source) {
        g_autofree char *taken = source->name;
        source->name = g_strconcat(taken, "_", nullptr);
    }
}

bool eg_pipeline_check(const eg_pipeline *pipeline, GError **err) {
    if (pipeline->problem) return g_propagate_error(err, g_error_copy(pipeline->problem)), false;
    return pipeline->count > 0 ||
           eg_fail(err, EG_ESTATE, "the FeatureSet has no description; give it one with setDesc");
}

bool eg_pipeline_add(eg_pipeline *pipeline, const eg_step_type *type, const eg_step_params *params, const char *name,
                     const char *const *sources, eg_named_matrices *matrices, GError **err) {
    if (!*name) return eg_fail(err, EG_ENAME, "a feature's name cannot be empty");
    if (pipeline->count == MOST_STEPS) return eg_fail(err, EG_EARG, "there can be at most %d steps", MOST_STEPS);
    const size_t count = g_strv_length((char **)sources);
    g_autofree size_t *numbers = g_new(size_t, count);
    bool can_wait = type->takes_matrix;
    for (size_t i = 0; i < count; i++) {
        const eg_node *source = find_or_fail(pipeline, sources[i], err);
        if (!source) return false;
        numbers[i] = (size_t)(source - pipeline->nodes);
        can_wait |= source->problem != nullptr;
    }
    eg_node node = prepare(pipeline, &(eg_node){(char *)name, type, *params, numbers, count}, matrices);
    if (!node.step && !can_wait) {
        g_propagate_error(err, g_steal_pointer(&node.problem));
    } else if (check_order(pipeline, &node, err)) {
        if (type->reads & EG_READS_FSA) uncover_source(pipeline, &node);
        return append(pipeline, &node), true;
    }
    clear_node(&node);
    return false;
}

eg_pipeline *eg_pipeline_with(const eg_pipeline *pipeline, eg_named_matrices *matrices) {
    eg_pipeline *copy = eg_pipeline_new(pipeline->script, pipeline->trusted);
    copy->problem = pipeline->problem ? g_error_copy(pipeline->problem) : nullptr;
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_node node = prepare(copy, &pipeline->nodes[i], matrices);
        append(copy, &node);
    }
    return copy;
}

int eg_pipeline_rate(const eg_pipeline *pipeline) {
    int rate = 0;
    for (size_t i = 0; i < pipeline->count; i++)
        if (pipeline->nodes[i].type == &eg_audio_step) rate = MAX(rate, (int)pipeline->nodes[i].form.rate);
    return rate;
}

char *eg_narrow_band_warning(const eg_pipeline *pipeline, const char *subject, int file_rate) {
    const int rate = eg_pipeline_rate(pipeline);
    return g_strdup_printf("%s sampled at %d Hz, but the features are for %d Hz: the upper band, from %d to %d Hz, is "
                           "missing, which costs accuracy",
                           subject, file_rate, rate, file_rate / 2, rate / 2);
}
