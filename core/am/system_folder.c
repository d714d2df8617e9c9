/* A system as a folder of files. docs/models.md describes them. */
#include "core/am/system.h"

#include "core/am/mixtures.h"
#include "core/base/file.h"
#include "core/base/folder.h"
#include "core/base/text.h"

#include <math.h>

#define INDEX "egret-model"
#define FORMAT_VERSION 1

static const char *const own_files[] = {INDEX,          "phones",     "phonesSet",     "tags",           "dictionary",
                                        "codebookSet",  "distribSet", "tree",          "tree[2-9]",      "transitions",
                                        "topologies",   "topoTree",   "codebooks.bin", "distribs.bin",   "features.tcl",
                                        "features.bin", "lm.bin",     "adapted.bin",   "pronouncer.bin", nullptr};

typedef struct {
    char name[16];
    const eg_records *kind;
    void *set;
} description;

/* The text files, in an order in which they can be read. */
static GArray *descriptions_of(const eg_system *system) {
    const description fixed[] = {{"phones", &eg_phone_records, system->dictionary->phones},
                                 {"phonesSet", &eg_phone_class_records, system->topology_tree->classes},
                                 {"tags", &eg_tag_records, system->dictionary->tags},
                                 {"codebookSet", &eg_codebook_records, eg_system_codebooks(system)},
                                 {"distribSet", &eg_distrib_records, eg_system_distribs(system)},
                                 {"transitions", &eg_transition_records, eg_system_transitions(system)},
                                 {"topologies", &eg_topology_records, eg_system_topologies(system)},
                                 {"topoTree", &eg_tree_records, system->topology_tree}};
    GArray *all = g_array_append_vals(g_array_new(false, false, sizeof(description)), fixed, G_N_ELEMENTS(fixed));
    const eg_senone_set *senones = eg_system_senones(system);
    for (size_t stream = 0; stream < senones->stream_count; stream++) {
        description tree = {"tree", &eg_tree_records, senones->trees[stream]};
        if (stream > 0) tree.name[strlen("tree")] = (char)('1' + stream);
        g_array_append_val(all, tree);
    }
    return all;
}

/* The path of a file in the folder, valid until the next call with the same buffer. */
static const char *in_folder(GString *buffer, const char *folder, const char *name) {
    g_string_printf(buffer, "%s%s%s", folder, g_str_has_suffix(folder, "/") ? "" : "/", name);
    return buffer->str;
}

static bool write_index(const eg_system *system, const char *path, GError **err) {
    g_autoptr(GString) text = g_string_new("format " G_STRINGIFY(FORMAT_VERSION) "\nsilence");
    eg_list_append(text, system->silence);
    eg_list_append(g_string_append(text, "\nnoise"), system->noise);
    eg_list_append_float(g_string_append(text, "\nlmWeight"), (float)system->lm_weight);
    eg_list_append_float(g_string_append(text, "\nwordPenalty"), (float)system->word_penalty);
    if (system->beam_scale != 1) eg_list_append_float(g_string_append(text, "\nbeamScale"), (float)system->beam_scale);
    if (system->passes != EG_USUAL_PASSES) g_string_append_printf(text, "\npassN %d", system->passes);
    g_string_append(text, "\nstreams");
    const eg_senone_set *senones = eg_system_senones(system);
    for (size_t stream = 0; stream < senones->stream_count; stream++)
        eg_list_append_float(text, senones->weights[stream]);
    g_string_append_c(text, '\n');
    return eg_file_write(path, text->str, text->len, err);
}

static bool write_files(const void *object, const char *folder, GError **err) {
    const eg_system *system = object;
    g_autoptr(GString) path = g_string_new("");
    g_autoptr(GArray) descriptions = descriptions_of(system);
    for (size_t i = 0; i < descriptions->len; i++) {
        const description *each = &g_array_index(descriptions, description, i);
        if (!eg_records_write(each->kind, each->set, in_folder(path, folder, each->name), err)) return false;
    }
    const eg_codebook_set *independent = eg_system_gaussians(system, EG_INDEPENDENT, err),
                          *adapted = eg_system_gaussians(system, EG_ADAPTED, nullptr);
    return independent &&
           eg_records_write(&eg_dictionary_records, system->dictionary, in_folder(path, folder, "dictionary"), err) &&
           eg_codebook_set_save(independent, in_folder(path, folder, "codebooks.bin"), err) &&
           (!adapted || eg_codebook_set_save(adapted, in_folder(path, folder, "adapted.bin"), err)) &&
           eg_distrib_set_save(eg_system_distribs(system), in_folder(path, folder, "distribs.bin"), err) &&
           eg_feature_set_save(eg_system_features(system), folder, err) &&
           (!system->lm || eg_ngram_save(system->lm, in_folder(path, folder, "lm.bin"), err)) &&
           (!system->pronouncer ||
            eg_pronouncer_save(system->pronouncer, in_folder(path, folder, "pronouncer.bin"), err)) &&
           write_index(system, in_folder(path, folder, INDEX), err);
}

static const eg_folder_kind model_folder = {"a model", INDEX, own_files};

bool eg_system_check_destination(const char *folder, GError **err) {
    return eg_folder_check(&model_folder, folder, err);
}

bool eg_system_save(const eg_system *system, const char *folder, GError **err) {
    /* What could not be loaded again must not replace what can. */
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), err);
    if (!mixtures) return false;
    if (system->dictionary->variants->len == 0)
        return eg_fail(err, EG_ESTATE, "the system's dictionary has no words; read one before saving");
    return eg_folder_replace(&model_folder, folder, write_files, system, err);
}

typedef struct {
    int format, passes;
    char *silence, *noise;
    double lm_weight, word_penalty, beam_scale;
    float weights[EG_MAX_STREAMS];
    size_t stream_count;
} model_index;

static void clear_index(model_index *index) {
    g_free(index->silence);
    g_free(index->noise);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(model_index, clear_index)

static bool parse_setting(model_index *index, char **fields, size_t count) {
    if (strcmp(fields[0], "format") == 0) return eg_parse_int(fields[1], &index->format);
    if (strcmp(fields[0], "silence") == 0) return !index->silence && (index->silence = g_strdup(fields[1]));
    if (strcmp(fields[0], "noise") == 0) return !index->noise && (index->noise = g_strdup(fields[1]));
    if (strcmp(fields[0], "lmWeight") == 0)
        return eg_parse_real(fields[1], &index->lm_weight) && index->lm_weight >= 0 &&
               index->lm_weight <= EG_MOST_LM_WEIGHT;
    if (strcmp(fields[0], "wordPenalty") == 0)
        return eg_parse_real(fields[1], &index->word_penalty) && fabs(index->word_penalty) <= EG_MOST_PENALTY;
    if (strcmp(fields[0], "beamScale") == 0)
        return eg_parse_real(fields[1], &index->beam_scale) && index->beam_scale >= EG_LEAST_BEAM_SCALE &&
               index->beam_scale <= EG_MOST_BEAM_SCALE;
    if (strcmp(fields[0], "passN") == 0)
        return eg_parse_int(fields[1], &index->passes) && index->passes >= 1 && index->passes <= EG_MOST_PASSES;
    if (strcmp(fields[0], "streams") != 0 || count - 1 > EG_MAX_STREAMS) return false;
    for (index->stream_count = 0; index->stream_count < count - 1; index->stream_count++) {
        double weight = 0;
        if (!eg_parse_real(fields[1 + index->stream_count], &weight) || fabs(weight) > 1e6) return false;
        index->weights[index->stream_count] = (float)weight;
    }
    return true;
}

static bool read_index(const char *folder, model_index *index, GError **err) {
    g_autoptr(GString) path = g_string_new("");
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return eg_fail(err, EG_EIO, "there is no model at %s; \"egret train\" makes one", folder);
    if (!g_file_test(in_folder(path, folder, INDEX), G_FILE_TEST_EXISTS))
        return eg_fail(err, EG_EFORMAT, "%s is not a model: a model is a folder with a file named " INDEX, folder);
    eg_auto eg_text *text = eg_text_open(path->str, nullptr, err);
    if (!text) return false;
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (char *line = nullptr; (line = eg_text_line(text));) {
        if (*line == ';') continue;
        if (!eg_list_split(line, fields, err)) return eg_text_blame(text, err);
        if (fields->len < 2 || !parse_setting(index, (char **)fields->pdata, fields->len))
            return eg_text_fail(text, err, "\"%.60s\" is not a setting of a model, or lacks a usable value",
                                (const char *)fields->pdata[0]);
        if (index->format > FORMAT_VERSION)
            return eg_text_fail(text, err, "the model has format %d, and this Egret reads up to %d; upgrade Egret",
                                index->format, FORMAT_VERSION);
    }
    return (index->format > 0 && index->silence && index->noise && index->stream_count > 0) ||
           eg_fail(err, EG_EFORMAT, "%s is cut short: it needs the lines format, silence, noise and streams",
                   text->path);
}

bool eg_system_check_folder(const char *folder, GError **err) {
    g_auto(model_index) index = {};
    return read_index(folder, &index, err);
}

static bool apply_index(eg_system *system, const model_index *index, GError **err) {
    eg_system parts = {system->dictionary,
                       system->topology_tree,
                       nullptr,
                       index->silence,
                       index->noise,
                       index->lm_weight,
                       index->word_penalty,
                       .beam_scale = index->beam_scale,
                       .passes = index->passes};
    eg_senone_set *senones = eg_system_senones(system);
    const eg_tree *like = senones->trees[0];
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    while (trees->len < index->stream_count)
        g_ptr_array_add(trees, eg_tree_new(like->classes, like->tags, like->kind, like->model_set, like->models));
    return eg_senone_set_streams(senones, (eg_tree **)trees->pdata, trees->len, index->weights, err) &&
           eg_system_assign(system, &parts, err);
}

static bool load_adapted(eg_system *system, const char *path, GError **err) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return true;
    eg_system_keep_adapted(system);
    if (!eg_codebook_set_load(system->gaussians.other, path, err)) return false;
    system->gaussians.other_space = eg_codebook_space(system->gaussians.other);
    return eg_system_gaussians(system, EG_ADAPTED, nullptr) ||
           eg_fail(err, EG_EFORMAT, "%s is of another model: its codebooks have other sizes", path);
}

enum { SYMBOL_FILES = 3 }; /* the first descriptions, on which both the dictionary and the models depend */

typedef struct {
    eg_system *system;
    const char *folder;
} loader;

static bool read_descriptions(const loader *from, size_t first, size_t end, GError **err) {
    g_autoptr(GString) path = g_string_new("");
    g_autoptr(GArray) descriptions = descriptions_of(from->system);
    for (size_t i = first; i < MIN(end, descriptions->len); i++) {
        const description *each = &g_array_index(descriptions, description, i);
        if (!eg_records_read(each->kind, each->set, in_folder(path, from->folder, each->name), nullptr, err))
            return false;
    }
    return true;
}

/* A large dictionary takes longer than all the rest, so it has a task of its own. */
static bool load_half(void *context, eg_task *task, GError **err) {
    const loader *from = context;
    eg_system *system = from->system;
    const char *folder = from->folder;
    g_autoptr(GString) path = g_string_new("");
    if (task->index == 0) {
        const eg_dictionary_opts known_phones = {.new_phones = EG_PHONES_REFUSE};
        return eg_dictionary_read(system->dictionary, in_folder(path, folder, "dictionary"), &known_phones, err);
    }
    return read_descriptions(from, SYMBOL_FILES, SIZE_MAX, err) &&
           eg_codebook_set_load(eg_system_codebooks(system), in_folder(path, folder, "codebooks.bin"), err) &&
           load_adapted(system, in_folder(path, folder, "adapted.bin"), err) &&
           eg_distrib_set_load(eg_system_distribs(system), in_folder(path, folder, "distribs.bin"), err) &&
           (!g_file_test(in_folder(path, folder, "lm.bin"), G_FILE_TEST_EXISTS) ||
            (system->lm = eg_ngram_open(path->str, nullptr, nullptr, err))) &&
           (!g_file_test(in_folder(path, folder, "pronouncer.bin"), G_FILE_TEST_EXISTS) ||
            (system->pronouncer = eg_pronouncer_map(path->str, err))) &&
           (task->result = eg_mixtures_of(eg_system_distribs(system), err));
}

eg_system *eg_system_load(const char *folder, eg_feature_set *features, const eg_run *run, GError **err) {
    g_auto(model_index) index = {.beam_scale = 1, .passes = EG_USUAL_PASSES};
    eg_auto eg_system *system = eg_system_new_empty(features);
    loader from = {system, folder};
    const bool ok = read_index(folder, &index, err) && apply_index(system, &index, err) &&
                    read_descriptions(&from, 0, SYMBOL_FILES, err) &&
                    eg_parallel_for(&(eg_loop){2, &from, load_half}, run, err);
    return ok ? eg_ref(system) : nullptr;
}
