#include "core/am/tree.h"

#include "core/base/text.h"

#include <stdlib.h>

static bool parse_term(const eg_phone_classes *classes, const eg_symbols *tags, char *text, eg_term *term,
                       GError **err) {
    char *name = strchr(text, '=');
    if (!name) return eg_fail(err, EG_EFORMAT, "\"%s\" is not a question; write position=name, as +1=VOWEL", text);
    *name++ = '\0';
    if (!eg_parse_int(text, &term->position) || term->position < -EG_MAX_CONTEXT || term->position > EG_MAX_CONTEXT)
        return eg_fail(err, EG_EFORMAT, "a question's position must be from -%d to +%d, not \"%s\"", EG_MAX_CONTEXT,
                       EG_MAX_CONTEXT, text);
    const int32_t numbers[] = {[EG_ASKS_CLASS] = eg_symbols_find(classes->names, name),
                               [EG_ASKS_PHONE] = eg_phones_find(classes->phones, name),
                               [EG_ASKS_TAG] = eg_symbols_find(tags, name)};
    for (term->asks = EG_ASKS_CLASS; term->asks <= EG_ASKS_TAG; term->asks++)
        if ((term->number = numbers[term->asks]) >= 0) return true;
    return eg_symbols_need(classes->names, name, "class, phone or tag", err) >= 0;
}

bool eg_question_parse(const eg_phone_classes *classes, const eg_symbols *tags, char *text, eg_question *question,
                       GError **err) {
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    if (!eg_list_split(text, terms, err)) return false;
    if (terms->len > EG_MAX_TERMS)
        return eg_fail(err, EG_EFORMAT, "a question can have at most %d terms", EG_MAX_TERMS);
    *question = (eg_question){.count = terms->len};
    for (size_t i = 0; i < terms->len; i++)
        if (!parse_term(classes, tags, terms->pdata[i], &question->terms[i], err)) return false;
    return true;
}

void eg_question_format(const eg_phone_classes *classes, const eg_symbols *tags, const eg_question *question,
                        GString *list) {
    const eg_symbols *names[] = {
        [EG_ASKS_CLASS] = classes->names, [EG_ASKS_PHONE] = classes->phones, [EG_ASKS_TAG] = tags};
    for (const eg_term *term = question->terms; term < question->terms + question->count; term++) {
        g_autofree char *text = g_strdup_printf("%s%d=%s", term->position > 0 ? "+" : "", term->position,
                                                eg_symbols_name(names[term->asks], term->number));
        eg_list_append(list, text);
    }
}

inline eg_answer eg_question_ask(const eg_phone_classes *classes, const eg_question *question,
                                 const eg_polyphone *polyphone) {
    eg_answer answer = EG_YES;
    for (const eg_term *term = question->terms; term < question->terms + question->count; term++) {
        const eg_unit unit = eg_polyphone_at(polyphone, term->position);
        if (unit.phone == EG_NO_PHONE) {
            answer = EG_UNDEFINED;
            continue;
        }
        const bool holds = term->asks == EG_ASKS_CLASS   ? eg_phone_in_class(classes, term->number, unit.phone)
                           : term->asks == EG_ASKS_PHONE ? unit.phone == term->number
                                                         : unit.tags >> term->number & 1;
        if (!holds) return EG_NO;
    }
    return question->count > 0 ? answer : EG_NO;
}

static void clear_tree(void *object) {
    eg_tree *tree = object;
    eg_unref(tree->classes);
    eg_unref(tree->tags);
    eg_unref(tree->model_set);
    eg_unref(tree->names);
    g_array_unref(tree->nodes);
}

eg_tree *eg_tree_new(eg_phone_classes *classes, eg_symbols *tags, eg_tree_kind kind, void *model_set,
                     const eg_symbols *models) {
    eg_tree *tree = eg_object_new(sizeof *tree, clear_tree);
    *tree = (eg_tree){eg_ref(classes),
                      eg_ref(tags),
                      kind,
                      eg_ref(model_set),
                      models,
                      eg_symbols_new(),
                      g_array_new(false, false, sizeof(eg_tree_node))};
    return tree;
}

int32_t eg_tree_name_node(eg_tree *tree, const char *name) {
    const int32_t node = eg_symbols_add(tree->names, name);
    if ((size_t)node == tree->nodes->len) g_array_append_vals(tree->nodes, &(eg_tree_node){{-1, -1, -1}, -1}, 1);
    return node;
}

static bool is_none(const char *field) { return strcmp(field, "-") == 0; }

static bool add_node(void *object, char **fields, [[maybe_unused]] size_t count, bool commit, GError **err) {
    eg_tree *tree = object;
    eg_tree_node node = {.model = -1, .defined = true};
    if (is_none(fields[0])) return eg_fail(err, EG_ENAME, "- cannot be a name: it means none");
    if (!eg_question_parse(tree->classes, tree->tags, fields[1], &node.question, err)) return false;
    const char *what = tree->kind == EG_DISTRIB_TREE ? "distribution" : "topology";
    if (!is_none(fields[5]) && (node.model = eg_symbols_need(tree->models, fields[5], what, err)) < 0) return false;
    if (!commit) return true;
    const int32_t number = eg_tree_name_node(tree, fields[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(node.next); i++)
        node.next[i] = is_none(fields[2 + i]) ? -1 : eg_tree_name_node(tree, fields[2 + i]);
    *eg_tree_node_at(tree, number) = node;
    return true;
}

static const eg_symbols *node_names(const void *tree) { return ((const eg_tree *)tree)->names; }

static void format_node(const void *object, int32_t item, GString *record) {
    const eg_tree *tree = object;
    const eg_tree_node *node = eg_tree_node_at(tree, item);
    if (!node->defined) return;
    eg_list_append(record, eg_symbols_name(tree->names, item));
    eg_list_open(record);
    eg_question_format(tree->classes, tree->tags, &node->question, record);
    eg_list_close(record);
    for (size_t i = 0; i < G_N_ELEMENTS(node->next); i++)
        eg_list_append(record, node->next[i] < 0 ? "-" : eg_symbols_name(tree->names, node->next[i]));
    eg_list_append(record, node->model < 0 ? "-" : eg_symbols_name(tree->models, node->model));
}

static void declare_node(void *tree, const char *name) { eg_tree_name_node(tree, name); }

const eg_records eg_tree_records = {
    "node {question} no yes undefined model", 6, 6, add_node, node_names, format_node, declare_node};

int32_t eg_tree_find(const eg_tree *tree, int32_t root, const eg_polyphone *polyphone, GError **err) {
    const char *fault = "is part of a loop";
    int32_t at = root;
    for (size_t steps = 0; steps < tree->nodes->len; steps++) {
        const eg_tree_node *node = eg_tree_node_at(tree, at);
        const int32_t next = node->next[eg_question_ask(tree->classes, &node->question, polyphone)];
        if (next < 0 && node->model >= 0) return node->model;
        if (next < 0) {
            fault = node->defined ? "has no model" : "is named but never defined";
            break;
        }
        at = next;
    }
    g_set_error(err, EG_ERROR, EG_ESTATE, "the phone %s has no %s: it leads to the node %s, which %s",
                eg_symbols_name(tree->classes->phones, eg_polyphone_at(polyphone, 0).phone),
                tree->kind == EG_DISTRIB_TREE ? "distribution" : "topology", eg_symbols_name(tree->names, at), fault);
    return -1;
}

int32_t eg_tree_enter(const eg_tree *tree, int32_t root, int32_t phone) {
    const eg_polyphone alone = {.at[EG_MAX_CONTEXT].phone = (int16_t)phone};
    int32_t at = root;
    for (size_t steps = 0; steps < tree->nodes->len; steps++) {
        const eg_tree_node *node = eg_tree_node_at(tree, at);
        for (const eg_term *term = node->question.terms; term < node->question.terms + node->question.count; term++)
            if (term->position != 0 || term->asks == EG_ASKS_TAG) return at;
        const int32_t next = node->next[eg_question_ask(tree->classes, &node->question, &alone)];
        if (next < 0) break;
        at = next;
    }
    return at;
}

int eg_tree_width(const eg_tree *tree) {
    int width = 0;
    for (int32_t i = 0; i < (int32_t)tree->nodes->len; i++) {
        const eg_question *question = &eg_tree_node_at(tree, i)->question;
        for (size_t k = 0; k < question->count; k++) width = MAX(width, abs(question->terms[k].position));
    }
    return width;
}
