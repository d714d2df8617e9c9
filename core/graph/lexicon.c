#include "core/graph/lexicon.h"

#include "core/base/spelling.h"

typedef struct {
    eg_leaf leaf;
    const eg_unit *units;
    size_t count;
} entry;

/* A node while the tree grows. All fields are 32 bits wide, since it is also its own key. */
typedef struct {
    int32_t parent, model, phone, by_left, is_filler;
    int32_t entry; /* -1 unless a leaf */
} sprout;

typedef struct {
    eg_lexicon *lexicon;
    eg_hmm_table *table;
    eg_unit pause;
    GArray *entries;
    eg_interner *contexts; /* int32_t phones */
    eg_interner *sprouts;  /* the root is 0, and the groups follow */
    eg_interner *edges;    /* first and last phones with their contexts within the word */
    GArray *edge_models;   /* int32_t, for each of those */
} builder;

static void clear_builder(builder *b) {
    eg_unref(b->lexicon);
    g_array_unref(b->entries);
    g_array_unref(b->edge_models);
    eg_unref(b->contexts);
    eg_unref(b->sprouts);
    eg_unref(b->edges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(builder, clear_builder)

static int32_t context_of(builder *b, int32_t phone) {
    return eg_intern(b->contexts, b->table->width > 0 ? &phone : &b->table->silence, sizeof phone);
}

static int32_t phone_of(const builder *b, size_t context) {
    return *(const int32_t *)eg_interner_key(b->contexts, (int32_t)context);
}

static int32_t group_of(builder *b, const entry *word) {
    const sprout group = {0, context_of(b, word->units[0].phone), .is_filler = word->leaf.word < 0, .entry = -1};
    return eg_intern(b->sprouts, &group, sizeof group);
}

static void add_entry(builder *b, int32_t word, int32_t variant, float cost, const eg_unit *units, size_t count) {
    const entry added = {{word, variant, cost, context_of(b, units[count - 1].phone)}, units, count};
    group_of(b, &added);
    g_array_append_val(b->entries, added);
}

/* Whether the word has any pronunciation, even a filler's. */
static bool add_word(builder *b, const char *spelling, int32_t word) {
    const eg_dictionary *dictionary = b->table->system->dictionary;
    const int32_t first = eg_dictionary_find(dictionary, spelling);
    const size_t before = b->entries->len;
    for (int32_t number = first; number >= 0; number = eg_dictionary_variant(dictionary, number)->next) {
        const eg_variant *variant = eg_dictionary_variant(dictionary, number);
        const eg_unit *units = eg_dictionary_units(dictionary, variant);
        if (!eg_system_is_filler(b->table->system, units, variant->unit_count))
            add_entry(b, word, number, eg_variant_cost(variant), units, variant->unit_count);
    }
    b->lexicon->word_count += b->entries->len > before;
    return first >= 0;
}

static void add_fillers(builder *b) {
    const eg_dictionary *dictionary = b->table->system->dictionary;
    add_entry(b, -1, -1, 0, &b->pause, 1);
    const GArray *fillers = eg_hmm_table_fillers(b->table);
    for (size_t i = 0; i < fillers->len; i++) {
        const int32_t number = g_array_index(fillers, int32_t, i);
        const eg_variant *variant = eg_dictionary_variant(dictionary, number);
        add_entry(b, -1, number, eg_variant_cost(variant), eg_dictionary_units(dictionary, variant),
                  variant->unit_count);
    }
}

static bool add_entries(builder *b, const eg_alias *aliases, size_t alias_count, GError **err) {
    const eg_symbols *words = b->lexicon->language->words;
    add_fillers(b);
    for (int32_t word = 0; word < (int32_t)eg_symbols_count(words); word++) {
        const char *spelling = eg_symbols_name(words, word);
        const bool is_marker =
            *spelling == '<' && (eg_is_unspoken(spelling) || g_ascii_strcasecmp(spelling, "<unk>") == 0);
        b->lexicon->unpronounced += !is_marker && !add_word(b, spelling, word);
    }
    eg_auto eg_speller *speller = eg_speller_new(words);
    for (const eg_alias *alias = aliases; alias < aliases + alias_count; alias++) {
        const int32_t like = eg_speller_find_folded(speller, alias->like);
        if (like >= 0 && eg_speller_find_folded(speller, alias->word) < 0) add_word(b, alias->word, like);
    }
    return b->lexicon->word_count > 0 ||
           eg_fail(err, EG_EDATA, "the dictionary has none of the language model's words");
}

static int32_t make_fan(builder *b, const entry *word, int32_t left, GError **err) {
    eg_lexicon *lexicon = b->lexicon;
    const size_t groups = lexicon->group_count;
    g_autofree int32_t *hmms = g_new(int32_t, 3 * groups);
    int32_t *members = hmms + groups, *tails = members + groups;
    for (size_t i = 0; i < groups; i++) {
        const sprout *group = eg_interner_key(b->sprouts, (int32_t)i + 1);
        hmms[i] = eg_hmm_table_find_once(b->table, word->units, word->count, word->count - 1, left,
                                         phone_of(b, (size_t)group->model), err);
        if (hmms[i] < 0) return -1;
    }
    size_t tail_count = 0;
    for (size_t first = 0; first < groups; first++) {
        const int32_t hmm = hmms[first];
        size_t member_count = 0;
        for (size_t i = first; hmm >= 0 && i < groups; i++)
            if (hmms[i] == hmm) {
                members[member_count++] = (int32_t)i + 1;
                hmms[i] = -1;
            }
        if (member_count == 0) continue;
        /* The pause's group is the first, and has the context of an utterance's end. */
        const eg_tail tail = {hmm, eg_intern(lexicon->group_sets, members, member_count * sizeof *members), first == 0};
        tails[tail_count++] = eg_intern(lexicon->tails, &tail, sizeof tail);
    }
    return eg_intern(lexicon->fans, tails, tail_count * sizeof *tails);
}

static int32_t make_by_left(builder *b, const entry *word, GError **err) {
    const size_t contexts = eg_interner_count(b->contexts);
    g_autofree int32_t *models = g_new(int32_t, contexts);
    for (size_t context = 0; context < contexts; context++) {
        const int32_t left = phone_of(b, context);
        models[context] = word->count == 1
                              ? make_fan(b, word, left, err)
                              : eg_hmm_table_find_once(b->table, word->units, word->count, 0, left, EG_NO_PHONE, err);
        if (models[context] < 0) return -1;
    }
    return eg_intern(b->lexicon->by_left, models, contexts * sizeof *models);
}

static int32_t model_of(builder *b, const entry *word, size_t index, GError **err) {
    if (index > 0 && index + 1 < word->count)
        return eg_hmm_table_find(b->table, word->units, word->count, index, EG_NO_PHONE, EG_NO_PHONE, err);
    /* With a width of at least 1, the unseen neighbour also tells first phones from last. */
    const eg_polyphone polyphone =
        eg_polyphone_in_word(word->units, word->count, index, EG_NO_PHONE, EG_NO_PHONE, b->table->edges);
    const int32_t edge = eg_intern_polyphone(b->edges, &polyphone, MAX(b->table->width, 1));
    if ((size_t)edge == b->edge_models->len) {
        const int32_t model = index == 0 ? make_by_left(b, word, err) : make_fan(b, word, EG_NO_PHONE, err);
        g_array_append_val(b->edge_models, model);
    }
    return g_array_index(b->edge_models, int32_t, edge);
}

static bool grow(builder *b, const eg_run *run, GError **err) {
    for (int32_t number = 0; number < (int32_t)b->entries->len; number++) {
        const entry *word = &g_array_index(b->entries, entry, number);
        int32_t parent = group_of(b, word);
        for (size_t index = 0; index < word->count; index++) {
            const sprout node = {parent,     model_of(b, word, index, err), word->units[index].phone,
                                 index == 0, word->leaf.word < 0,           index + 1 == word->count ? number : -1};
            if (node.model < 0) return false;
            parent = eg_intern(b->sprouts, &node, sizeof node);
        }
        if (number % 256 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    return true;
}

/* Gives each node's children a range of nodes, and of leaves. Parents sprouted before their children. */
static void arrange(const builder *b) {
    eg_lexicon *lexicon = b->lexicon;
    const size_t count = lexicon->node_count = eg_interner_count(b->sprouts);
    lexicon->nodes = g_new0(eg_lexicon_node, count);
    lexicon->leaves = g_new(eg_leaf, lexicon->leaf_count = b->entries->len);
    g_autofree struct {
        uint32_t children, leaves, place;
    } *sizes = g_malloc0_n(count, sizeof *sizes);
    for (size_t i = count - 1; i > 0; i--) {
        const sprout *node = eg_interner_key(b->sprouts, (int32_t)i);
        sizes[i].leaves += node->entry >= 0;
        sizes[node->parent].leaves += sizes[i].leaves;
        sizes[node->parent].children++;
    }
    lexicon->nodes[0].first_child = 1;
    uint32_t next_free = 1 + sizes[0].children;
    for (size_t i = 1; i < count; i++) {
        const sprout *node = eg_interner_key(b->sprouts, (int32_t)i);
        eg_lexicon_node *parent = &lexicon->nodes[sizes[node->parent].place];
        const uint32_t place = sizes[i].place = parent->first_child + parent->child_count++;
        const uint32_t first_leaf = parent->child_count > 1 ? lexicon->nodes[place - 1].end_leaf : parent->first_leaf;
        lexicon->nodes[place] = (eg_lexicon_node){next_free,     0,
                                                  first_leaf,    first_leaf + sizes[i].leaves,
                                                  node->model,   (int16_t)node->phone,
                                                  node->by_left, node->is_filler};
        next_free += sizes[i].children;
        if (node->entry >= 0) lexicon->leaves[first_leaf] = g_array_index(b->entries, entry, node->entry).leaf;
    }
    lexicon->nodes[0].end_leaf = sizes[0].leaves;
}

static void index_words(eg_lexicon *lexicon) {
    const size_t words = eg_symbols_count(lexicon->language->words);
    uint32_t *starts = lexicon->word_starts = g_new0(uint32_t, words + 2);
    lexicon->word_leaves = g_new(uint32_t, lexicon->leaf_count);
    for (size_t i = 0; i < lexicon->leaf_count; i++)
        if (lexicon->leaves[i].word >= 0) starts[lexicon->leaves[i].word + 2]++;
    for (size_t word = 0; word < words; word++) starts[word + 2] += starts[word + 1];
    for (uint32_t i = 0; i < lexicon->leaf_count; i++)
        if (lexicon->leaves[i].word >= 0) lexicon->word_leaves[starts[lexicon->leaves[i].word + 1]++] = i;
}

static void clear_lexicon(void *object) {
    eg_lexicon *lexicon = object;
    const void *objects[] = {lexicon->table,      lexicon->language, lexicon->by_left,
                             lexicon->group_sets, lexicon->fans,     lexicon->tails};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) eg_unref(objects[i]);
    g_free(lexicon->nodes);
    g_free(lexicon->leaves);
    g_free(lexicon->word_starts);
    g_free(lexicon->word_leaves);
}

static builder start_tree(eg_hmm_table *table, const eg_language *language) {
    eg_lexicon *lexicon = eg_object_new(sizeof *lexicon, clear_lexicon);
    *lexicon = (eg_lexicon){eg_ref(table),
                            eg_ref(language),
                            .by_left = eg_interner_new(),
                            .group_sets = eg_interner_new(),
                            .fans = eg_interner_new(),
                            .tails = eg_interner_new()};
    builder b = {lexicon,
                 table,
                 {(int16_t)table->silence},
                 g_array_new(false, false, sizeof(entry)),
                 eg_interner_new(),
                 eg_interner_new(),
                 eg_interner_new(),
                 g_array_new(false, false, sizeof(int32_t))};
    eg_intern(b.sprouts, &(sprout){.parent = -1}, sizeof(sprout));
    lexicon->silence = context_of(&b, table->silence);
    return b;
}

static eg_lexicon *finish_tree(builder *b, const eg_run *run, GError **err) {
    b->lexicon->group_count = eg_interner_count(b->sprouts) - 1;
    if (!grow(b, run, err)) return nullptr;
    arrange(b);
    index_words(b->lexicon);
    return eg_ref(b->lexicon);
}

eg_lexicon *eg_lexicon_new(const eg_system *system, const eg_language *language, const eg_alias *aliases,
                           size_t alias_count, const eg_run *run, GError **err) {
    eg_auto eg_hmm_table *table = eg_hmm_table_new(system, err);
    if (!table) return nullptr;
    g_auto(builder) b = start_tree(table, language);
    return add_entries(&b, aliases, alias_count, err) ? finish_tree(&b, run, err) : nullptr;
}

eg_lexicon *eg_lexicon_of_phones(eg_hmm_table *table, const eg_language *language, const eg_run *run, GError **err) {
    const size_t count = eg_symbols_count(table->system->dictionary->phones);
    g_autofree eg_unit *units = g_new0(eg_unit, count);
    g_auto(builder) b = start_tree(table, language);
    add_fillers(&b);
    for (eg_unit *unit = units; unit < units + count; unit++) {
        unit->phone = (int16_t)(unit - units);
        /* A phone that no word uses need have no model. */
        if (!eg_system_is_filler(table->system, unit, 1) &&
            eg_hmm_table_find(table, unit, 1, 0, table->silence, table->silence, nullptr) >= 0)
            add_entry(&b, -1, -1, 1, unit, 1);
    }
    return finish_tree(&b, run, err);
}
