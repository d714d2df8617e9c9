#include "core/am/topologies.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    eg_phone_classes *classes = c->arg[1].object;
    void *models = c->arg[3].object;
    if (classes->phones != c->arg[0].object)
        return eg_fail(c->err, EG_ETYPE, "the PhonesSet was made with other Phones");
    const bool of_distribs = c->arg[3].target.type == &eg_distrib_set_type;
    c->created = eg_tree_new(classes, c->arg[2].object, of_distribs ? EG_DISTRIB_TREE : EG_TOPOLOGY_TREE, models,
                             c->arg[3].target.type->item_names(models));
    return true;
}

static bool parse_unit(eg_call *c, Tcl_Obj *word, eg_unit *unit) {
    const eg_tree *tree = c->self;
    g_autofree char *whole = eg_tcl_to_utf8(word);
    eg_value fields = {.words = (const char *[]){whole}, .count = 1};
    if (eg_phones_find(tree->classes->phones, whole) < 0 &&
        !eg_call_convert(c, &(eg_arg){"a phone", EG_WORDS}, word, &fields))
        return false;
    if (fields.count == 0) return true;
    const int32_t phone = eg_phones_need(tree->classes->phones, fields.words[0], c->err);
    *unit = (eg_unit){(int16_t)phone};
    for (size_t i = 1; phone >= 0 && i < fields.count; i++) {
        const int32_t tag = eg_symbols_need(tree->tags, fields.words[i], "tag", c->err);
        if (tag < 0) return false;
        unit->tags |= (uint16_t)(1U << tag);
    }
    return phone >= 0;
}

static bool get_model(eg_call *c) {
    const eg_tree *tree = c->self;
    const int32_t root = eg_symbols_need(tree->names, c->arg[0].text, "node", c->err);
    Tcl_Obj **units = nullptr;
    size_t count = 0;
    if (root < 0 || !eg_tcl_elements(c->arg[1].value, "phones", &units, &count, c->err)) return false;
    eg_polyphone polyphone;
    if (count % 2 == 0 || count > G_N_ELEMENTS(polyphone.at))
        return eg_fail(c->err, EG_ESHAPE, "phones must be the centre phone with 0, 1 or 2 neighbours on each side");
    for (size_t i = 0; i < G_N_ELEMENTS(polyphone.at); i++) polyphone.at[i] = (eg_unit){EG_NO_PHONE};
    for (size_t i = 0; i < count; i++)
        if (!parse_unit(c, units[i], &polyphone.at[EG_MAX_CONTEXT - count / 2 + i])) return false;
    if (eg_polyphone_at(&polyphone, 0).phone == EG_NO_PHONE)
        return eg_fail(c->err, EG_EARG, "the centre phone cannot be empty");
    const int32_t model = eg_tree_find(tree, root, &polyphone, c->err);
    return model >= 0 && eg_return_text(c, eg_symbols_name(tree->models, model));
}

static const eg_method methods[] = {
    {"add",
     eg_bind_add,
     "Add a node, or replace it. Nodes may be named before they are added; - stands for none.",
     {{"node", EG_TEXT, nullptr, "its name"},
      {"question", EG_TEXT, nullptr, "terms that must all hold, as {0=AH +1=NASAL}"},
      {"no", EG_TEXT, nullptr, "the next node if the answer is no"},
      {"yes", EG_TEXT, nullptr, "if it is yes"},
      {"undefined", EG_TEXT, nullptr, "if the phone asked about cannot be seen"},
      {"model", EG_TEXT, nullptr, "the result if descent stops here"}},
     .example = "tree add ROOT-m 0=SIL speech-m SIL-m - -",
     .data = &eg_tree_records},
    {"get",
     get_model,
     "The name of the model for a phone in context.",
     {{"root", EG_TEXT, nullptr, "the node to start from"},
      {"phones", EG_VALUE, nullptr, "1, 3 or 5 of them, each a phone, {phone tag...} or {} if unseen"}},
     .example = "sys.tree get ROOT-m {{K WB} AE {T WB}}"},
    EG_FILE_METHODS(&eg_tree_records),
    {}};

typedef struct {
    int width;
} tree_settings;

static void get_settings(const eg_target *self, void *settings) {
    ((tree_settings *)settings)->width = eg_tree_width(self->object);
}

static const eg_opt rows[] = {
    EG_SHOWN("-width", EG_INT, tree_settings, width, "how many phones its questions look to either side"), {}};

static void *models_if(const eg_target *self, eg_tree_kind kind) {
    const eg_tree *tree = self->object;
    return tree->kind == kind ? eg_ref(tree->model_set) : nullptr;
}

static void *get_distribs(const eg_target *self, [[maybe_unused]] GError **err) {
    return models_if(self, EG_DISTRIB_TREE);
}
static void *get_topologies(const eg_target *self, [[maybe_unused]] GError **err) {
    return models_if(self, EG_TOPOLOGY_TREE);
}

static const eg_part parts[] = {
    {"phonesSet", "PhonesSet", "the classes that it can ask about", .offset = offsetof(eg_tree, classes)},
    {"tags", "Tags", "the tags that it can ask about", .offset = offsetof(eg_tree, tags)},
    {"distribs", "DistribSet", "its models, if they are distributions", get_distribs},
    {"topologies", "TopoSet", "its models, if they are topologies", get_topologies},
    {}};

static const eg_symbols *node_names(const void *self) { return ((const eg_tree *)self)->names; }

const eg_type eg_tree_type = {"Tree",
                              "A decision tree that leads from a phone in context to a distribution or a topology.",
                              {.run = create,
                               .doc = "Make an empty tree.",
                               .args = {{"phones", EG_OBJECT, "Phones", "the phones"},
                                        {"phonesSet", EG_OBJECT, "PhonesSet", "classes of them"},
                                        {"tags", EG_OBJECT, "Tags", "the tags"},
                                        {"models", EG_OBJECT, "DistribSet|TopoSet", "what it leads to"}}},
                              {methods},
                              .settings = {rows, sizeof(tree_settings), get_settings},
                              .parts = parts,
                              .item_type = "TreeNode",
                              .item_names = node_names};

const eg_type eg_tree_node_type = {"TreeNode", "One node of a Tree.",
                                   .methods = {(const eg_method[]){EG_RECORD_METHOD(&eg_tree_records), {}}}};
