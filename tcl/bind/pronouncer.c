/* Pronouncer, which guesses how words are said. */
#include "core/lex/pronouncer.h"
#include "core/lex/missing.h"
#include "tcl/bind/types.h"

typedef struct {
    eg_pronouncer_opts training;
    const char *file;
    const char *const *letters;
    size_t fewest_accented;
} create_opts;

static const create_opts create_defaults = {{.order = 8, .iterations = 6, .most_ngrams = 500000},
                                            .fewest_accented = 20};
#define FIELD(name) offsetof(create_opts, name)
static const eg_opt create_spec[] = {
    {"-order", EG_INT, FIELD(training.order), 1, 16, "of the n-gram model of letters with their phones"},
    {"-iterationN", EG_INT, FIELD(training.iterations), 1, 100, "of EM, to find which letter makes which phones"},
    {"-ngramN", EG_SIZE, FIELD(training.most_ngrams), 1, 1e9, "the most n-grams to keep, at four bytes each"},
    {"-holdOut", EG_INT, FIELD(training.held_out), 0, 10, "leave out every tenth word from this one on, for test"},
    {"-load", EG_FILE, FIELD(file), .doc = "in place of a dictionary, a file from save"},
    {"-letters", EG_WORDS, FIELD(letters),
     .doc = "in place of a dictionary, the words of a text: each letter is a phone"},
    {"-accentN", EG_SIZE, FIELD(fewest_accented), .doc = "with -letters: a rarer accented letter is the plain one"},
    {}};

static bool create(eg_call *c) {
    const create_opts *opts = c->opts;
    if (c->arg[0].given + !!opts->file + !!opts->letters != 1)
        return eg_fail(c->err, EG_EUSAGE, "give just one of a dictionary, -load and -letters");
    eg_auto eg_pronouncer *pronouncer = opts->file ? eg_pronouncer_map(opts->file, c->err)
                                        : opts->letters
                                            ? eg_pronouncer_of_letters(opts->letters, opts->fewest_accented, c->err)
                                            : eg_pronouncer_train(c->arg[0].object, &opts->training, c->run, c->err);
    return pronouncer && eg_pronouncer_model(pronouncer, c->err) && (c->created = eg_ref(pronouncer));
}

static bool guess(eg_call *c) {
    const eg_joint_model *model = eg_pronouncer_model(c->self, c->err);
    if (!model) return false;
    eg_guess guesses[EG_MOST_GUESSES];
    const size_t count = eg_joint_model_guess(model, c->arg[0].text, guesses, *(const int *)c->opts);
    Tcl_Obj *probabilities = Tcl_NewDictObj();
    for (const eg_guess *each = guesses; each < guesses + count; each++) {
        Tcl_Obj *phones = eg_tcl_list();
        for (size_t i = 0; i < each->count; i++)
            eg_tcl_append(phones, eg_tcl_text(eg_symbols_name(model->phones, each->phones[i])));
        Tcl_DictObjPut(nullptr, probabilities, phones, eg_tcl_float((float)each->probability));
    }
    return eg_return(c, probabilities);
}

static const int guess_default = 3;
static const eg_opt guess_spec[] = {{"-variantN", EG_INT, 0, 1, EG_MOST_GUESSES, "the most to give"}, {}};

static bool extend(eg_call *c) {
    const eg_joint_model *model = eg_pronouncer_model(c->self, c->err);
    const char *const *words = c->arg[1].words;
    g_autofree bool *added = g_new0(bool, c->arg[1].count + 1);
    if (!model || !eg_dictionary_add_guesses(c->arg[0].object, model, words, c->opts, added, c->run, c->err))
        return false;
    Tcl_Obj *pronounced = eg_tcl_list();
    for (size_t i = 0; words[i]; i++)
        if (added[i]) eg_tcl_append(pronounced, eg_tcl_text(words[i]));
    return eg_return(c, pronounced);
}

static const eg_guess_opts extend_defaults = {3, 0.2};
static const eg_opt extend_spec[] = {
    {"-variantN", EG_INT, offsetof(eg_guess_opts, variants), 1, EG_MOST_GUESSES, "the most pronunciations of a word"},
    {"-least", EG_REAL, offsetof(eg_guess_opts, least), 0, 1, "the least probability of one, as a share of the best's"},
    {}};

typedef struct {
    int tenth;
    size_t most;
} test_opts;

static bool test(eg_call *c) {
    const test_opts *opts = c->opts;
    const eg_joint_model *model = eg_pronouncer_model(c->self, c->err);
    eg_guess_score score;
    return model && eg_joint_model_test(model, c->arg[0].object, opts->tenth, opts->most, &score, c->run, c->err) &&
           eg_return_report(c, &score);
}

static const eg_opt test_spec[] = {
    {"-heldOut", EG_INT, offsetof(test_opts, tenth), 0, 10, "only the words that this -holdOut leaves out; 0 for all"},
    {"-wordN", EG_SIZE, offsetof(test_opts, most), .doc = "only so many words, evenly spread; 0 for all"},
    {}};

static const eg_opt score_fields[] = {
    {"per", EG_REAL, offsetof(eg_guess_score, phone_error_rate), .doc = "the phone error rate, in per cent"},
    {"wer", EG_REAL, offsetof(eg_guess_score, word_error_rate), .doc = "words with any error, in per cent"},
    {"wordN", EG_SIZE, offsetof(eg_guess_score, words), .doc = "words tested"},
    {"phoneN", EG_SIZE, offsetof(eg_guess_score, phones), .doc = "the phones of their closest variants"},
    {"errorN", EG_SIZE, offsetof(eg_guess_score, errors), .doc = "phones substituted, deleted or inserted"},
    {}};

typedef struct {
    size_t examples, letters, graphones, ngrams, bytes;
} sizes;

static bool summarise(eg_call *c) {
    const eg_joint_model *model = eg_pronouncer_model(c->self, c->err);
    return model && eg_return_report(c, &(sizes){model->example_count, eg_symbols_count(model->letters),
                                                 model->trie->levels[2] - 1 - EG_FIRST_GRAPHONE,
                                                 eg_trie_nodes(model->trie) - 1, eg_pronouncer_size(c->self)});
}

static const eg_opt size_fields[] = {
    {"exampleN", EG_SIZE, offsetof(sizes, examples), .doc = "pronunciations that it learnt from; 0 with -letters"},
    {"letterN", EG_SIZE, offsetof(sizes, letters), .doc = "letters that it knows"},
    {"graphoneN", EG_SIZE, offsetof(sizes, graphones), .doc = "pairs of a letter and its phones"},
    {"ngramN", EG_SIZE, offsetof(sizes, ngrams), .doc = "n-grams of those"},
    {"byteN", EG_SIZE, offsetof(sizes, bytes), .doc = "the size of its file"},
    {}};

static bool save(eg_call *c) { return eg_pronouncer_save(c->self, c->arg[0].text, c->err); }

static const eg_method methods[] = {
    {"guess",
     guess,
     "A dict of a word's likeliest pronunciations, with their probabilities. It is empty if the word has a digit, a "
     "symbol or a letter that is unknown even without its accents.",
     {{"word", EG_TEXT, nullptr, "in any case"}},
     {guess_spec, &guess_default, sizeof guess_default},
     .example = "p guess egrets"},
    {"extend",
     extend,
     "Add guesses to a dictionary for the words that it lacks, and return those that got any. The parts of a compound "
     "are looked up, or else guessed, one by one.",
     {{"dictionary", EG_OBJECT, "Dictionary", "if it has no phones yet, it gets the pronouncer's"},
      {"words", EG_WORDS, nullptr, "a list, spelt as they should be there"}},
     {extend_spec, &extend_defaults, sizeof extend_defaults},
     .example = "p extend words {egrets heron-like}"},
    {"test",
     test,
     "Compare its best guess for each word of a dictionary with that word's closest variant.",
     {{"dictionary", EG_OBJECT, "Dictionary", "the right answers"}},
     {test_spec, nullptr, sizeof(test_opts)},
     score_fields,
     "[Pronouncer p words -holdOut 1] test words -heldOut 1"},
    {"summary", summarise, "What it was made from, and its size.", .returns = size_fields},
    {"save", save, "Write it in binary form, for -load.", {{"file", EG_FILE, nullptr, "replaced in one step"}}},
    {}};

const eg_type eg_pronouncer_type = {
    "Pronouncer",
    "Guesses pronunciations from spelling, by a joint-sequence model of letters and phones. It never changes.",
    {.run = create,
     .doc = "Train one on a dictionary, load one, or make one whose phones are letters.",
     .args = {{"dictionary", EG_OBJECT, "Dictionary", "to learn from", EG_OPTIONAL}},
     .opts = {create_spec, &create_defaults, sizeof create_defaults},
     .example = "Pronouncer p words\n"
                "Pronouncer p -letters {Il numero non risponde.}"},
    {methods}};
