#include "core/graph/times.h"
#include "core/search/consensus.h"
#include "core/search/paths.h"
#include "core/search/rescore.h"
#include "core/search/slf.h"
#include "tcl/bind/decoder.h"
#include "tcl/bind/records.h"

#include <math.h>

/* A lattice never changes: a method that edits puts another in its place. */
typedef struct {
    eg_lattice *lattice;
    eg_lattice_opts opts;
    double shift;
    double beam; /* it was made or last pruned with; infinite if that is not known */
    double consensus_scale;
    double offset; /* core/graph/times.h; 0 after reading a file, whose times are taken as they are */
} holder;

static void clear_holder(void *object) { eg_unref(((holder *)object)->lattice); }

/* It has one path, with no words. */
static eg_lattice *empty_lattice(void) {
    eg_lattice *lattice = eg_lattice_new(nullptr);
    lattice->frames = g_new0(uint32_t, lattice->node_count = 2);
    lattice->links = g_memdup2(&(eg_link){0, 1}, sizeof(eg_link));
    lattice->link_count = lattice->link_capacity = 1;
    return lattice;
}

static bool create(eg_call *c) {
    holder *self = c->created = eg_object_new(sizeof *self, clear_holder);
    if (!c->arg[0].given) {
        *self = (holder){empty_lattice(), {{1}, EG_POSTERIOR_SCALE}, EG_USUAL_SHIFT, INFINITY, EG_CONSENSUS_SCALE};
        return true;
    }
    const eg_hypothesis *decoded = eg_recogniser_hypothesis(c->arg[0].object, &c->arg[1], c->err);
    if (!decoded || !eg_need_lattice(decoded, c->err)) return false;
    *self = (holder){eg_ref(decoded->lattice), {decoded->weights, EG_POSTERIOR_SCALE},
                     decoded->shift,           decoded->lattice_beam,
                     EG_CONSENSUS_SCALE,       decoded->offset};
    return true;
}

typedef struct {
    eg_lattice_opts opts;
    double consensus_scale;
    size_t nodes, links, frames;
} settings;

static const eg_opt size_fields[] = {{"nodeN", EG_SIZE, offsetof(settings, nodes), .doc = "nodes that it now has"},
                                     {"linkN", EG_SIZE, offsetof(settings, links), .doc = "and links"},
                                     {}};

static settings settings_of(const holder *self) {
    const eg_lattice *lattice = self->lattice;
    return (settings){self->opts, self->consensus_scale, lattice->node_count, lattice->link_count,
                      lattice->frames[lattice->node_count - 1]};
}

/* Takes over the reference; null stands for an error. */
static bool replace(eg_call *c, eg_lattice *lattice, double beam) {
    holder *self = c->self;
    if (!lattice) return false;
    eg_unref(self->lattice);
    self->lattice = lattice;
    self->beam = beam;
    const settings now = settings_of(self);
    return eg_return_report(c, &now);
}

static Tcl_Obj *seconds(const holder *self, double frames) {
    return Tcl_NewDoubleObj(eg_boundary_time((size_t)frames, self->shift, self->offset));
}

static Tcl_Obj *string_of(const holder *self, int32_t number) {
    return eg_tcl_text(eg_symbols_name(self->lattice->strings, number));
}

/* A Tcl value takes 48 bytes, and a dict's entry about as much again. */
static bool check_dicts(size_t count, size_t keys, GError **err) { return eg_check_size(count, 256 * keys, err); }

static bool list_nodes(eg_call *c) {
    const holder *self = c->self;
    if (!check_dicts(self->lattice->node_count, 2, c->err)) return false;
    Tcl_Obj *nodes = eg_tcl_list();
    for (size_t i = 0; i < self->lattice->node_count; i++) {
        Tcl_Obj *node = Tcl_NewDictObj();
        eg_tcl_put(node, "frame", eg_tcl_size(self->lattice->frames[i]));
        eg_tcl_put(node, "time", seconds(self, self->lattice->frames[i]));
        eg_tcl_append(nodes, node);
    }
    return eg_return(c, nodes);
}

static bool list_links(eg_call *c) {
    static const char *const kinds[] = {"word", "pause", "filler", "empty"};
    const holder *self = c->self;
    if (!check_dicts(self->lattice->link_count, 10, c->err)) return false;
    g_autofree double *posteriors = eg_lattice_posteriors(self->lattice, &self->opts);
    Tcl_Obj *links = eg_tcl_list();
    for (size_t i = 0; i < self->lattice->link_count; i++) {
        const eg_link *link = &self->lattice->links[i];
        const eg_lattice_word *word = eg_link_word(self->lattice, link);
        Tcl_Obj *dict = Tcl_NewDictObj();
        eg_tcl_put(dict, "fromX", eg_tcl_size(link->from));
        eg_tcl_put(dict, "toX", eg_tcl_size(link->to));
        eg_tcl_put(dict, "word", string_of(self, word->spelling));
        eg_tcl_put(dict, "variant", string_of(self, word->variant));
        eg_tcl_put(dict, "kind", eg_tcl_text(kinds[word->kind]));
        eg_tcl_put(dict, "acoustic", eg_tcl_float(link->acoustic));
        eg_tcl_put(dict, "language", eg_tcl_float(link->language));
        eg_tcl_put(dict, "pronunciation", eg_tcl_float(word->pronunciation));
        eg_tcl_put(dict, "score", Tcl_NewDoubleObj(eg_link_cost(self->lattice, link, &self->opts.weights)));
        eg_tcl_put(dict, "posterior", Tcl_NewDoubleObj(MIN(posteriors[i], 1)));
        eg_tcl_append(links, dict);
    }
    return eg_return(c, links);
}

static Tcl_Obj *words_along(const eg_lattice *lattice, const GArray *path) {
    g_autoptr(GArray) spoken = eg_lattice_spoken(lattice, path);
    return eg_tcl_spellings(lattice->strings, spoken);
}

static bool best(eg_call *c) {
    const holder *self = c->self;
    g_autoptr(GArray) path = eg_lattice_best(self->lattice, &self->opts.weights);
    return eg_return(c, words_along(self->lattice, path));
}

static bool timed_words(eg_call *c) {
    const holder *self = c->self;
    g_autoptr(GArray) path = eg_lattice_best(self->lattice, &self->opts.weights);
    eg_auto eg_hypothesis *hypothesis = eg_hypothesis_along(self->lattice, &self->opts, path, c->err);
    if (hypothesis) hypothesis->shift = self->shift, hypothesis->offset = self->offset;
    return hypothesis && eg_return(c, eg_tcl_timed_words(hypothesis));
}

static Tcl_Obj *describe_path(const holder *self, const GArray *path) {
    double score = 0, acoustic = 0, language = 0;
    for (size_t i = 0; i < path->len; i++) {
        const eg_link *link = eg_link_along(self->lattice, path, i);
        score += eg_link_cost(self->lattice, link, &self->opts.weights);
        acoustic += link->acoustic;
        language += link->language;
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "words", words_along(self->lattice, path));
    eg_tcl_put(dict, "score", Tcl_NewDoubleObj(score));
    eg_tcl_put(dict, "acoustic", Tcl_NewDoubleObj(acoustic));
    eg_tcl_put(dict, "language", Tcl_NewDoubleObj(language));
    return dict;
}

static bool nbest(eg_call *c) {
    const holder *self = c->self;
    g_autoptr(GPtrArray) paths =
        eg_lattice_nbest(self->lattice, &self->opts.weights, (size_t)c->arg[0].integer, c->run, c->err);
    if (!paths || !check_dicts(paths->len, 4 + ((const GArray *)paths->pdata[0])->len, c->err)) return false;
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < paths->len; i++) eg_tcl_append(list, describe_path(self, paths->pdata[i]));
    return eg_return(c, list);
}

static bool oracle(eg_call *c) {
    const holder *self = c->self;
    size_t errors = 0;
    g_autoptr(GArray) path = eg_lattice_oracle(self->lattice, c->arg[0].words, &errors, c->run, c->err);
    if (!path) return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "words", words_along(self->lattice, path));
    eg_tcl_put(dict, "errorN", eg_tcl_size(errors));
    eg_tcl_put(dict, "wordN", eg_tcl_size(c->arg[0].count));
    return eg_return(c, dict);
}

static bool prune(eg_call *c) {
    const holder *self = c->self;
    const double beam = c->arg[0].real;
    return replace(c, eg_lattice_prune(self->lattice, &self->opts.weights, beam, c->err), MIN(beam, self->beam));
}

static const eg_opt rescore_spec[] = {
    {"-beam", EG_REAL, 0, 0, 1e9, "of the result; 0 for the lattice's own, or no limit if it was read from a file"},
    {}};

static bool rescore(eg_call *c) {
    const holder *self = c->self;
    const eg_language *language = c->arg[0].object;
    const double given = *(const double *)c->opts, beam = given > 0 ? given : self->beam;
    eg_auto eg_speller *speller = eg_speller_new(language->words);
    return replace(c, eg_lattice_rescore(self->lattice, language, speller, &self->opts.weights, beam, c->run, c->err),
                   beam);
}

static Tcl_Obj *describe_slot(const holder *self, const GArray *slot) {
    const eg_rival *rivals = (const eg_rival *)slot->data, *timed = rivals + !rivals->spelling;
    Tcl_Obj *dict = Tcl_NewDictObj(), *words = Tcl_NewDictObj();
    for (const eg_rival *rival = rivals; rival < rivals + slot->len; rival++)
        Tcl_DictObjPut(nullptr, words, string_of(self, rival->spelling), eg_tcl_float((float)rival->posterior));
    eg_tcl_put(dict, "start", seconds(self, round(timed->start)));
    eg_tcl_put(dict, "end", seconds(self, round(timed->end)));
    eg_tcl_put(dict, "words", words);
    return dict;
}

static bool confusion_network(eg_call *c) {
    const holder *self = c->self;
    g_autoptr(GPtrArray) slots = eg_lattice_confusions(
        self->lattice, &(eg_lattice_opts){self->opts.weights, self->consensus_scale}, c->run, c->err);
    if (!slots) return false;
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < slots->len; i++) eg_tcl_append(list, describe_slot(self, slots->pdata[i]));
    return eg_return(c, list);
}

static bool consensus(eg_call *c) {
    const holder *self = c->self;
    g_autoptr(GArray) words = eg_lattice_consensus(
        self->lattice, &(eg_lattice_opts){self->opts.weights, self->consensus_scale}, c->run, c->err);
    return words && eg_return(c, eg_tcl_spellings(self->lattice->strings, words));
}

static const eg_opt write_spec[] = {{"-id", EG_TEXT, 0, .doc = "the utterance's name, for the header"}, {}};

static bool write_slf(eg_call *c) {
    const holder *self = c->self;
    return eg_slf_write(self->lattice, &(eg_slf_header){self->opts.weights, self->shift}, *(const char *const *)c->opts,
                        c->arg[0].text, c->err);
}

static bool read_slf(eg_call *c) {
    holder *self = c->self;
    eg_slf_header header;
    if (!replace(c, eg_slf_read(c->arg[0].text, ((const eg_text_opts *)c->opts)->encoding, &header, c->err), INFINITY))
        return false;
    self->opts.weights = header.weights;
    self->shift = header.shift;
    self->offset = 0;
    return true;
}

static const eg_method methods[] = {
    {"nodes", list_nodes, "A dict for each node, from the first to the last: frame (how many come before it), time."},
    {"links", list_links,
     "A dict for each link: fromX and toX (its nodes), word, variant, kind (word, pause, filler or empty), the costs "
     "acoustic, language and pronunciation, score (their weighted sum, with the penalty), posterior."},
    {"best", best, "The words of the best path.", .example = "lat configure -lmWeight 15; lat best"},
    {"words", timed_words, "A dict for each word and filler of the best path, as from a Decoder, with its confidence."},
    {"nbest",
     nbest,
     "The best distinct word sequences, best first. A dict for each: words, score, acoustic, language.",
     {{"count", EG_INT, nullptr, "at most this many", EG_REQUIRED, 1, 1e6}},
     .example = "lat nbest 10"},
    {"oracle",
     oracle,
     "The path with the fewest word errors, as a dict: words, errorN, and wordN of the transcript.",
     {{"transcript", EG_WORDS, nullptr, "what was said; case does not matter"}},
     .example = "lat oracle {the cat sat}"},
    {"confusionNetwork", confusion_network,
     "A dict for each slot: start and end in seconds, and words, a dict of posteriors, highest first, in which {} is "
     "no word."},
    {"consensus", consensus, "The likeliest word of each slot: the sequence with the fewest expected errors."},
    {"prune",
     prune,
     "Keep only the links of paths near the best.",
     {{"beam", EG_REAL, nullptr, "how much more a path may cost", EG_REQUIRED, 0, 1e9}},
     .returns = size_fields},
    {"rescore",
     rescore,
     "Replace the language costs by those of a model of any order, splitting nodes as it needs.",
     {{"lm", EG_OBJECT, "NGramLM", "words that it lacks count as <unk>"}},
     {rescore_spec, nullptr, sizeof(double)},
     size_fields,
     "NGramLM big four.arpa; lat rescore big; lat best"},
    {"write",
     write_slf,
     "Write it in HTK's Standard Lattice Format.",
     EG_FILE_ARG("compressed if it ends in .gz"),
     {write_spec, nullptr, sizeof(char *)}},
    {"read",
     read_slf,
     "Replace the lattice and its weights by those of a file.",
     EG_FILE_ARG("in HTK's Standard Lattice Format, plain or gzipped"),
     {eg_text_spec, &eg_text_defaults, sizeof eg_text_defaults},
     size_fields,
     "Lattice lat; lat read hello.slf"},
    {}};

#define WEIGHT(name) offsetof(settings, opts.weights.name)
static const eg_opt rows[] = {
    {"-lmWeight", EG_REAL, WEIGHT(lm_weight), 0, EG_MOST_LM_WEIGHT, "multiplies language and pronunciation costs"},
    {"-wordPenalty", EG_REAL, WEIGHT(word_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY, "what each word adds"},
    {"-pausePenalty", EG_REAL, WEIGHT(pause_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY, "what each pause adds"},
    {"-fillerPenalty", EG_REAL, WEIGHT(filler_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY, "what each noise adds"},
    {"-scale", EG_REAL, offsetof(settings, opts.scale), 1e-3, 1e3,
     "posteriors and confidences come from scores times this, over the LM weight: higher is surer"},
    {"-consensusScale", EG_REAL, offsetof(settings, consensus_scale), 1e-3, 1e3,
     "the same, for the confusion network and the consensus"},
    EG_SHOWN("-nodeN", EG_SIZE, settings, nodes, "nodes"),
    EG_SHOWN("-linkN", EG_SIZE, settings, links, "links"),
    EG_SHOWN("-frameN", EG_SIZE, settings, frames, "frames that it spans"),
    {}};

static void get_settings(const eg_target *self, void *values) { *(settings *)values = settings_of(self->object); }

static bool set_settings(const eg_target *self, const void *values, [[maybe_unused]] GError **err) {
    ((holder *)self->object)->opts = ((const settings *)values)->opts;
    ((holder *)self->object)->consensus_scale = ((const settings *)values)->consensus_scale;
    return true;
}

const eg_type eg_lattice_type = {
    "Lattice",
    "The likely paths through an utterance, as a graph of words. It needs nothing of the decoder once it is made.",
    {.run = create,
     .doc = "Take a lattice that a decoder kept, with the weights that it used; or make an empty one.",
     .args = {{"decoder", EG_OBJECT, "Decoder", "that has decoded with a -latticeBeam", EG_OPTIONAL}, EG_RESULT_ARG},
     .example = "dec configure -latticeBeam 100; dec decode hello.wav; Lattice lat dec"},
    {methods},
    .settings = {rows, sizeof(settings), get_settings, set_settings}};
