#include "core/lex/missing.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    eg_auto eg_symbols *phones = c->arg[0].given ? eg_ref(c->arg[0].object) : eg_symbols_new();
    eg_auto eg_symbols *tags = c->arg[1].given ? eg_ref(c->arg[1].object) : eg_symbols_new();
    c->created = eg_dictionary_new(phones, tags);
    return true;
}

static bool read_words(eg_call *c) {
    eg_dictionary *dictionary = c->self;
    return eg_dictionary_read(dictionary, c->arg[0].text, c->opts, c->err) &&
           eg_return_size(c, dictionary->variants->len);
}

static bool delete_word(eg_call *c) { return eg_dictionary_remove(c->self, c->arg[0].text, c->err); }

static Tcl_Obj *phones_of(const eg_dictionary *dictionary, int32_t number) {
    const eg_variant *variant = eg_dictionary_variant(dictionary, number);
    Tcl_Obj *phones = eg_tcl_list();
    for (size_t i = 0; i < variant->unit_count; i++)
        eg_tcl_append(phones, eg_tcl_text(eg_symbols_name(dictionary->phones,
                                                          eg_dictionary_units(dictionary, variant)[i].phone)));
    return phones;
}

static bool look_up(eg_call *c) {
    const eg_dictionary *dictionary = c->self;
    Tcl_Obj *variants = Tcl_NewDictObj();
    for (int32_t i = eg_dictionary_find_written(dictionary, c->arg[0].text); i >= 0;
         i = eg_dictionary_variant(dictionary, i)->next)
        eg_tcl_put(variants, eg_symbols_name(dictionary->names, i), phones_of(dictionary, i));
    return eg_return(c, variants);
}

static bool list_missing(eg_call *c) {
    g_autoptr(GArray) missing = eg_dictionary_missing(c->self, c->arg[0].words);
    Tcl_Obj *counts = Tcl_NewDictObj();
    for (size_t i = 0; i < missing->len; i++) {
        const eg_missing_word *word = &g_array_index(missing, eg_missing_word, i);
        eg_tcl_put(counts, word->spelling, eg_tcl_size(word->count));
    }
    return eg_return(c, counts);
}

static bool noise_phones(eg_call *c) {
    const eg_dictionary *dictionary = c->self;
    const size_t count = eg_symbols_count(dictionary->phones);
    enum { UNUSED, IN_NOISES, IN_WORDS };
    g_autofree uint8_t *uses = g_malloc0(count + 1);
    for (int32_t i = 0; i < (int32_t)dictionary->variants->len; i++) {
        const eg_variant *variant = eg_dictionary_variant(dictionary, i);
        const uint8_t use =
            variant->unit_count == 1 && eg_names_noise(eg_symbols_name(dictionary->names, i)) ? IN_NOISES : IN_WORDS;
        for (const eg_unit *unit = eg_dictionary_units(dictionary, variant), *end = unit + variant->unit_count;
             unit < end; unit++)
            uses[unit->phone] = MAX(uses[unit->phone], use);
    }
    Tcl_Obj *phones = eg_tcl_list();
    for (int32_t phone = 0; phone < (int32_t)count; phone++)
        if (uses[phone] == IN_NOISES) eg_tcl_append(phones, eg_tcl_text(eg_symbols_name(dictionary->phones, phone)));
    return eg_return(c, phones);
}

static bool checksum(eg_call *c) {
    const eg_dictionary *dictionary = c->self;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    const eg_symbols *tables[] = {dictionary->phones, dictionary->names};
    for (size_t table = 0; table < G_N_ELEMENTS(tables); table++)
        for (int32_t i = 0; i < (int32_t)eg_symbols_count(tables[table]); i++)
            g_checksum_update(sum, eg_interner_key(tables[table], i),
                              (gssize)eg_interner_key_size(tables[table], i) + 1);
    g_checksum_update(sum, (const guchar *)dictionary->units->data, (gssize)(dictionary->units->len * sizeof(eg_unit)));
    g_checksum_update(sum, (const guchar *)dictionary->variants->data,
                      (gssize)(dictionary->variants->len * sizeof(eg_variant)));
    return eg_return_text(c, g_checksum_get_string(sum));
}

static const eg_method methods[] = {
    {"add",
     eg_bind_add,
     "Add a pronunciation. If the word has others, this one becomes its next variant.",
     {{"word", EG_TEXT, nullptr, "its spelling"},
      {"phones", EG_TEXT, nullptr, "a list; a phone with tags is {phone tag...}"},
      {"probability", EG_TEXT, nullptr, "of this variant, from 0 to 1; 1 if left out", EG_OPTIONAL}},
     .example = "words add egret {IY G R AH T}",
     .data = &eg_dictionary_records},
    {"delete",
     delete_word,
     "Remove a word with all its variants, or one variant.",
     {{"word", EG_TEXT, nullptr, "as read, or read(2)"}}},
    {"lookup",
     look_up,
     "A word's pronunciations, as a dict by variant; empty if it has none.",
     {{"word", EG_TEXT, nullptr, "as in a transcript: case and punctuation do not matter"}},
     .example = "words lookup Read,"},
    {"missing",
     list_missing,
     "A dict of the words that it lacks, with how often each occurs, the commonest first.",
     {{"words", EG_WORDS, nullptr, "a list, as in a transcript: case and punctuation do not matter"}},
     .example = "words missing {Egrets, egrets and herons.}"},
    {"noisePhones", noise_phones,
     "The phones that occur only as the whole of words such as <unk>, [cough], ++UM++ and !SIL."},
    {"checksum", checksum, "A short text that differs whenever the words or their pronunciations do."},
    {"read",
     read_words,
     "Add the words of a file, and return the number of variants. After an error it adds none.",
     EG_FILE_ARG("in the form of CMUdict, Kaldi, HTK or JANUS"),
     {eg_dictionary_spec, &eg_dictionary_defaults, sizeof eg_dictionary_defaults}},
    EG_WRITE_METHOD(&eg_dictionary_records),
    {}};

typedef struct {
    size_t words, variants;
} sizes;

static void get_sizes(const eg_target *self, void *settings) {
    const eg_dictionary *dictionary = self->object;
    *(sizes *)settings = (sizes){eg_symbols_count(dictionary->words), dictionary->variants->len};
}

static const eg_opt size_rows[] = {EG_SHOWN("-wordN", EG_SIZE, sizes, words, "distinct words"),
                                   EG_SHOWN("-variantN", EG_SIZE, sizes, variants, "their pronunciations"),
                                   {}};

static const eg_part parts[] = {
    {"phones", "Phones", "what words are made of", .offset = offsetof(eg_dictionary, phones)},
    {"tags", "Tags", "the marks that phones can have", .offset = offsetof(eg_dictionary, tags)},
    {}};

static const eg_symbols *variant_names(const void *self) { return ((const eg_dictionary *)self)->names; }

const eg_type eg_dictionary_type = {
    "Dictionary",
    "Words and their pronunciations. Its items are the variants: read, read(2).",
    {.run = create,
     .doc = "Make an empty dictionary.",
     .args = {{"phones", EG_OBJECT, "Phones", "if left out, a new set, which the first file read fills", EG_OPTIONAL},
              {"tags", EG_OBJECT, "Tags", "if left out, a new set", EG_OPTIONAL}},
     .example = "[Dictionary words] read cmudict.dict"},
    {methods},
    .settings = {size_rows, sizeof(sizes), get_sizes},
    .parts = parts,
    .item_type = "Word",
    .item_names = variant_names};

static bool word_phones(eg_call *c) { return eg_return(c, phones_of(c->self, c->item)); }

typedef struct {
    double probability;
} word_settings;

static void get_word(const eg_target *self, void *settings) {
    ((word_settings *)settings)->probability = eg_dictionary_variant(self->object, self->item)->probability;
}

static bool set_word(const eg_target *self, const void *settings, [[maybe_unused]] GError **err) {
    eg_dictionary_variant(self->object, self->item)->probability =
        (float)((const word_settings *)settings)->probability;
    eg_touch(self->object);
    return true;
}

static const eg_opt word_rows[] = {{"-probability", EG_REAL, 0, 1e-10, 1, "of this way to say the word"}, {}};

static const eg_method word_methods[] = {
    EG_RECORD_METHOD(&eg_dictionary_records), {"phones", word_phones, "Its phones, without tags."}, {}};

const eg_type eg_word_type = {"Word", "One pronunciation in a Dictionary.", .methods = {word_methods},
                              .settings = {word_rows, sizeof(word_settings), get_word, set_word}};
