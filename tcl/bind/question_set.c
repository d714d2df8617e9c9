#include "core/am/questions.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_question_set_new(c->arg[0].object, c->arg[1].object);
    return true;
}

static bool fill(eg_call *c) {
    eg_question_set *set = c->self;
    eg_question_set_fill(set, c->arg[0].given ? c->arg[0].integer : EG_MAX_CONTEXT);
    return eg_return_size(c, eg_symbols_count(set->names));
}

static const eg_method methods[] = {
    {"add",
     eg_bind_add,
     "Add a question.",
     {{"question", EG_TEXT, nullptr, "terms that must all hold, as {-1=NASAL +1=WB}"}},
     .example = "questions add +1=VOWEL",
     .data = &eg_question_records},
    {"fill",
     fill,
     "Add a question about every class, phone and tag at each position beside the centre, and about every tag at the "
     "centre. Returns how many questions there are.",
     {{"width", EG_INT, nullptr, "how far to look to either side; 2 if left out", EG_OPTIONAL, 0, EG_MAX_CONTEXT}},
     .example = "polyphones deriveClasses; questions fill"},
    EG_FILE_METHODS(&eg_question_records),
    {}};

static const eg_part parts[] = {
    {"phonesSet", "PhonesSet", "the classes that it can ask about", .offset = offsetof(eg_question_set, classes)},
    {"tags", "Tags", "the tags that it can ask about", .offset = offsetof(eg_question_set, tags)},
    {}};

static const eg_symbols *question_names(const void *self) { return eg_question_records.names(self); }

const eg_type eg_question_set_type = {"QuestionSet",
                                      "The questions that a growing tree may ask. Each is named by its own text.",
                                      {.run = create,
                                       .doc = "Make an empty set.",
                                       .args = {{"phonesSet", EG_OBJECT, "PhonesSet", "phones, and classes of them"},
                                                {"tags", EG_OBJECT, "Tags", "the tags"}},
                                       .example = "QuestionSet questions sys.phonesSet sys.tags"},
                                      {methods},
                                      .parts = parts,
                                      .item_type = "Question",
                                      .item_names = question_names};

const eg_type eg_question_type = {"Question", "One question of a QuestionSet.",
                                  .methods = {(const eg_method[]){EG_RECORD_METHOD(&eg_question_records), {}}}};
