#include "core/am/grow.h"
#include "core/pass/polyphones.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_polyphones_new(c->arg[0].object, c->arg[1].words, c->arg[2].given ? c->arg[2].integer : 1, c->err);
    return c->created != nullptr;
}

static bool accu(eg_call *c) {
    eg_polyphones *stats = c->self;
    const eg_pass pass = eg_pass_along(stats->system, &c->arg[0]);
    eg_pass_report report;
    return eg_polyphones_accumulate(stats, &pass, &report, c->run, c->err) && eg_return_report(c, &report);
}

/* Clears, or copies the argument if there is one. */
static bool replace(eg_call *c) {
    eg_auto eg_polyphones *fresh = eg_polyphones_like(c->self);
    if (c->arg[0].given && !eg_polyphones_merge(fresh, c->arg[0].object, c->err)) return false;
    eg_polyphones_swap(c->self, fresh);
    return true;
}

static bool add(eg_call *c) { return eg_polyphones_merge(c->self, c->arg[0].object, c->err); }
static bool save(eg_call *c) { return eg_polyphones_save(c->self, c->arg[0].text, c->err); }
static bool load(eg_call *c) { return eg_polyphones_load(c->self, c->arg[0].text, c->err); }

static Tcl_Obj *unit_value(const eg_polyphones *stats, eg_unit unit) {
    Tcl_Obj *value = eg_tcl_list();
    if (unit.phone != EG_NO_PHONE) eg_tcl_append(value, eg_tcl_text(eg_symbols_name(stats->phones, unit.phone)));
    for (int32_t tag = 0; tag < EG_MAX_TAGS; tag++)
        if (unit.tags >> tag & 1) eg_tcl_append(value, eg_tcl_text(eg_symbols_name(stats->tags, tag)));
    return value;
}

static bool list(eg_call *c) {
    const eg_polyphones *stats = c->self;
    int32_t wanted = -1;
    if (c->arg[0].given && (wanted = eg_phones_need(stats->phones ? stats->phones : stats->system->dictionary->phones,
                                                    c->arg[0].text, c->err)) < 0)
        return false;
    Tcl_Obj *all = eg_tcl_list();
    for (size_t i = 0; i < eg_polyphones_count(stats); i++) {
        const eg_context *context = eg_context_at(stats, i);
        if (wanted >= 0 && eg_polyphone_at(&context->polyphone, 0).phone != wanted) continue;
        Tcl_Obj *entry = Tcl_NewDictObj(), *units = eg_tcl_list();
        for (int position = -stats->width; position <= stats->width; position++)
            eg_tcl_append(units, unit_value(stats, eg_polyphone_at(&context->polyphone, position)));
        eg_tcl_put(entry, "root", eg_tcl_text(eg_symbols_name(stats->roots, context->root)));
        eg_tcl_put(entry, "phones", units);
        eg_tcl_put(entry, "frameN", eg_tcl_size((size_t)eg_context_spread(stats, i)->frames));
        eg_tcl_append(all, entry);
    }
    return eg_return(c, all);
}

static bool derive_classes(eg_call *c) {
    eg_auto eg_symbols *names = eg_derive_classes(c->self, c->run, c->err);
    return names && eg_return(c, eg_tcl_names(names));
}

static bool grow(eg_call *c) {
    eg_grow_report report;
    return eg_grow(c->self, c->arg[0].object, c->opts, &report, c->run, c->err) && eg_return_report(c, &report);
}

#define OTHER_ARG {{"other", EG_OBJECT, "PolyphoneStats", "of the same system, features and width"}}
static const eg_method methods[] = {
    {"accu",
     accu,
     "Add the frames of an alignment, in parallel. For a path they are those of the current features.",
     {EG_ALIGNED_ARG},
     .returns = eg_pass_fields,
     .example = "polyphones accu labels"},
    {"list",
     list,
     "A dict for each root and polyphone that was seen: root, phones (as a Tree's get takes them) and frameN.",
     {{"phone", EG_TEXT, nullptr, "only those with this centre", EG_OPTIONAL}},
     .example = "polyphones list AH"},
    {"deriveClasses", derive_classes,
     "Cluster the phones, and add the clusters to the system's PhonesSet. Returns the names of their classes."},
    {"grow",
     grow,
     "Grow trees, and give the system them and their new codebooks and distributions: one stream for each feature.",
     {{"questions", EG_OBJECT, "QuestionSet", "what the trees may ask"}},
     {eg_grow_spec, &eg_grow_defaults, sizeof eg_grow_defaults},
     eg_grow_fields,
     "polyphones grow questions -leafN 2500 -codebookN 500"},
    {"clear", replace, "Empty them."},
    {":=", replace, "Copy other statistics.", OTHER_ARG},
    {"+=", add, "Add other statistics.", OTHER_ARG},
    {"save", save, "Save them.", EG_FILE_ARG("any name")},
    {"load", load, "Replace them by saved ones.", EG_FILE_ARG("from save, for the same phones, features and width")},
    {}};

typedef struct {
    const char *const *features;
    int width;
    size_t contexts;
    double frames;
} summary;

static void get_summary(const eg_target *self, void *settings) {
    const eg_polyphones *stats = self->object;
    summary *shown = settings;
    *shown = (summary){(const char *const *)stats->features, stats->width, eg_polyphones_count(stats)};
    for (size_t i = 0; i < shown->contexts; i++) shown->frames += eg_context_spread(stats, i)->frames;
}

static const eg_opt rows[] = {
    EG_SHOWN("-features", EG_WORDS, summary, features, "what they are sums of"),
    EG_SHOWN("-width", EG_INT, summary, width, "how many phones they see to either side"),
    EG_SHOWN("-contextN", EG_SIZE, summary, contexts, "different pairs of root and polyphone"),
    EG_SHOWN("-frameN", EG_REAL, summary, frames, "frames accumulated"),
    {}};

const eg_type eg_polyphone_stats_type = {
    "PolyphoneStats",
    "One Gaussian's sums for each state of each phone in context, from which trees are grown.",
    {.run = create,
     .doc = "Make empty statistics.",
     .args = {{"system", EG_OBJECT, "System", "what they are for"},
              {"features", EG_WORDS, nullptr, "what the new Gaussians are to model: one feature for each stream"},
              {"width", EG_INT, nullptr, "how many phones to see to either side; 1 if left out", EG_OPTIONAL, 0,
               EG_MAX_CONTEXT}},
     .example = "PolyphoneStats polyphones sys FEAT 2"},
    {methods},
    .settings = {rows, sizeof(summary), get_summary},
    .parts =
        (const eg_part[]){{"system", "System", "what they are for", .offset = offsetof(eg_polyphones, system)}, {}}};
