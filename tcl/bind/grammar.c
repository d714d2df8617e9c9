/* Grammar, a finite-state language. */
#include "core/lm/grammar.h"
#include "tcl/bind/types.h"

#include <math.h>

typedef struct {
    const char *text, *rule, *list, *encoding;
    const char *const *words;
    bool loop;
} grammar_opts;

static const grammar_opts create_defaults = {.encoding = "utf-8"};
#define FIELD(name) offsetof(grammar_opts, name)
static const eg_opt create_spec[] = {
    {"-text", EG_TEXT, FIELD(text), .doc = "JSGF itself, in place of a file"},
    {"-rule", EG_TEXT, FIELD(rule), .doc = "the JSGF rule whose sentences are wanted; without it, all public ones"},
    {"-words", EG_WORDS, FIELD(words), .doc = "a list of words or phrases, of which a sentence is one"},
    {"-list", EG_FILE, FIELD(list), .doc = "the same from a file, one on each line"},
    {"-loop", EG_BOOL, FIELD(loop), .doc = "let any number of those sentences, at least one, follow each other"},
    {"-encoding", EG_TEXT, FIELD(encoding), .doc = "of a file with no byte-order mark, as latin1"},
    {}};

static eg_text *open_text(const char *file, const grammar_opts *opts, GError **err) {
    if (!opts->text) return eg_text_open(file ? file : opts->list, opts->encoding, err);
    g_autoptr(GBytes) bytes = g_bytes_new_static(opts->text, strlen(opts->text));
    return eg_text_from_bytes(bytes, "-text", nullptr, err);
}

static eg_rules *read_rules(const char *file, const grammar_opts *opts, GError **err) {
    if (!!file + !!opts->text + !!opts->words + !!opts->list != 1)
        return eg_fail_null(err, EG_EUSAGE, "give just one of a JSGF file, -text, -words and -list");
    if (opts->rule && (opts->words || opts->list))
        return eg_fail_null(err, EG_EUSAGE, "-rule is for JSGF; a list has no rules");
    if (opts->words) return eg_rules_from_list(opts->words, "-words");
    eg_auto eg_text *text = open_text(file, opts, err);
    if (!text) return nullptr;
    return opts->list ? eg_rules_from_lines(text) : eg_rules_from_jsgf(text, opts->rule, err);
}

static bool create(eg_call *c) {
    const grammar_opts *opts = c->opts;
    eg_auto eg_rules *rules = read_rules(c->arg[0].given ? c->arg[0].text : nullptr, opts, c->err);
    if (!rules) return false;
    if (opts->loop) rules->root = eg_rules_add(rules, EG_TERM_REPEATED, rules->root, 0);
    return (c->created = eg_grammar_new(rules, c->run, c->err)) != nullptr;
}

static const eg_symbols *words_of(const void *self) { return ((const eg_language *)self)->words; }

static bool list_words(eg_call *c) { return eg_return(c, eg_tcl_names(words_of(c->self))); }

static bool accepts(eg_call *c) {
    return eg_return(c, Tcl_NewBooleanObj(!isinf(eg_grammar_cost(c->self, c->arg[0].text))));
}

static bool score(eg_call *c) {
    const double cost = eg_grammar_cost(c->self, c->arg[0].text);
    return eg_return(c, isinf(cost) ? Tcl_NewDoubleObj(cost) : eg_tcl_float((float)cost));
}

enum { MOST_LISTED_WORDS = 5000000 };

typedef struct {
    Tcl_Obj **spellings; /* by word */
    Tcl_Obj *sentences;
    size_t word_count;
} listing;

static bool list_sentence(void *context, const int32_t *words, size_t count, GError **err) {
    listing *so_far = context;
    if ((so_far->word_count += count) > MOST_LISTED_WORDS)
        return eg_fail(err, EG_ENOMEM, "those sentences have more than %d words in all; ask for shorter ones",
                       MOST_LISTED_WORDS);
    Tcl_Obj *sentence = eg_tcl_list();
    for (size_t i = 0; i < count; i++) eg_tcl_append(sentence, so_far->spellings[words[i]]);
    eg_tcl_append(so_far->sentences, sentence);
    return true;
}

static bool list_sentences(eg_call *c) {
    Tcl_Obj *spellings = eg_tcl_names(words_of(c->self));
    listing all = {.sentences = eg_tcl_list()};
    Tcl_IncrRefCount(spellings);
    Tcl_IncrRefCount(all.sentences);
    const bool ok = eg_tcl_elements(spellings, "the words", &all.spellings, &(size_t){}, c->err) &&
                    eg_grammar_sentences(c->self, c->arg[0].size, list_sentence, &all, c->run, c->err) &&
                    eg_return(c, all.sentences);
    Tcl_DecrRefCount(spellings);
    Tcl_DecrRefCount(all.sentences);
    return ok;
}

static const eg_method methods[] = {
    {"words", list_words, "The words that occur in its sentences."},
    {"accepts",
     accepts,
     "Whether a sentence is one of the grammar's.",
     {{"sentence", EG_TEXT, nullptr, "plain text"}},
     .example = "g accepts {call home}"},
    {"score",
     score,
     "The cost of a sentence (-ln probability); Inf if it is not one of the grammar's.",
     {{"sentence", EG_TEXT, nullptr, "plain text"}},
     .example = "g score {call home}"},
    {"sentences",
     list_sentences,
     "All its sentences up to a length, each a list of words.",
     {{"length", EG_SIZE, nullptr, "the most words in a sentence", EG_REQUIRED, 0, EG_LONGEST_LISTED_SENTENCE}},
     .example = "g sentences 3"},
    {}};

typedef struct {
    size_t words, states, arcs;
    bool is_exact;
} grammar_settings;

static const eg_opt settings_rows[] = {
    {"-wordN", EG_SIZE, offsetof(grammar_settings, words), .doc = "different words", .read_only = true},
    {"-stateN", EG_SIZE, offsetof(grammar_settings, states), .doc = "states of its automaton", .read_only = true},
    {"-arcN", EG_SIZE, offsetof(grammar_settings, arcs), .doc = "arcs of its automaton", .read_only = true},
    {"-exact", EG_BOOL, offsetof(grammar_settings, is_exact),
     .doc = "0 if ambiguity makes some sentences cheaper than the weights say", .read_only = true},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    const eg_dfa *dfa = eg_grammar_automaton(self->object);
    *(grammar_settings *)settings = (grammar_settings){eg_symbols_count(words_of(self->object)), dfa->end_costs->len,
                                                       dfa->words->len, dfa->is_exact};
}

const eg_type eg_grammar_type = {
    .name = "Grammar",
    .doc = "The sentences that may be said, for a Decoder's -lm. It never changes.",
    .create = {.run = create,
               .doc = "Compile a grammar from JSGF, or from a list of words or phrases.",
               .args = {{"file", EG_FILE, nullptr, "in the Java Speech Grammar Format", EG_OPTIONAL}},
               .opts = {create_spec, &create_defaults, sizeof create_defaults},
               .example = "Grammar g phone.gram\n"
                          "Grammar answer -words {yes no {say again}}\n"
                          "Grammar bits -words {zero one} -loop 1"},
    .methods = {methods},
    .settings = {settings_rows, sizeof(grammar_settings), get_settings}};
