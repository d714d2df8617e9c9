/* Phones, Tags and PhonesSet. */
#include "core/lex/phones.h"
#include "tcl/bind/records.h"

static bool create_symbols(eg_call *c) {
    c->created = eg_symbols_new();
    return c->arg[0].count == 0 ||
           eg_records_add(c->method->data, c->created, c->arg[0].words, c->arg[0].count, c->err);
}

static const eg_symbols *own_names(const void *self) { return self; }

static const eg_method phones_methods[] = {{"add",
                                            eg_bind_add,
                                            "Add phones.",
                                            {{"phone", EG_WORDS, nullptr, "any name; case matters", EG_REPEATED}},
                                            .data = &eg_phone_records},
                                           EG_FILE_METHODS(&eg_phone_records),
                                           {}};

const eg_type eg_phones_type = {"Phones",
                                "The names of the phones.",
                                {.run = create_symbols,
                                 .doc = "Make a set of phones.",
                                 .args = {{"phones", EG_WORDS, nullptr, "a list of the first ones", EG_OPTIONAL}},
                                 .example = "Phones phones {SIL AH B}",
                                 .data = &eg_phone_records},
                                {phones_methods},
                                .item_type = "Symbol",
                                .item_names = own_names};

static const eg_method tags_methods[] = {
    {"add", eg_bind_add, "Add tags.", {{"tag", EG_WORDS, nullptr, "any name", EG_REPEATED}}, .data = &eg_tag_records},
    EG_FILE_METHODS(&eg_tag_records),
    {}};

const eg_type eg_tags_type = {"Tags",
                              "Marks on the phones of a pronunciation, for trees to ask about. If it has them, WB is "
                              "set on a word's first and last phone, and WE on its last.",
                              {.run = create_symbols,
                               .doc = "Make a set of tags.",
                               .args = {{"tags", EG_WORDS, nullptr, "a list of the first ones", EG_OPTIONAL}},
                               .example = "Tags tags {WB WE}",
                               .data = &eg_tag_records},
                              {tags_methods},
                              .item_type = "Symbol",
                              .item_names = own_names};

const eg_type eg_symbol_type = {"Symbol", "One phone or tag.",
                                .methods = {(const eg_method[]){EG_RECORD_METHOD(&eg_phone_records), {}}}};

static bool create_classes(eg_call *c) {
    c->created = eg_phone_classes_new(c->arg[0].object);
    return true;
}

static const eg_symbols *class_names(const void *self) { return ((const eg_phone_classes *)self)->names; }

static const eg_method class_methods[] = {{"add",
                                           eg_bind_add,
                                           "Add a class, or replace it.",
                                           {{"name", EG_TEXT, nullptr, "PHONES also adds its members to the phones"},
                                            {"phones", EG_WORDS, nullptr, "a list"}},
                                           .example = "classes add NASAL {M N NG}",
                                           .data = &eg_phone_class_records},
                                          EG_FILE_METHODS(&eg_phone_class_records),
                                          {}};

const eg_type eg_phones_set_type = {
    "PhonesSet",
    "Named classes of phones, for trees to ask about. Words made only of phones in SILENCES and NOISES are fillers.",
    {.run = create_classes,
     .doc = "Make an empty set of classes.",
     .args = {{"phones", EG_OBJECT, "Phones", "what the classes hold"}}},
    {class_methods},
    .parts =
        (const eg_part[]){{"phones", "Phones", "what the classes hold", .offset = offsetof(eg_phone_classes, phones)},
                          {}},
    .item_type = "PhoneClass",
    .item_names = class_names};

const eg_type eg_phone_class_type = {"PhoneClass", "One class of a PhonesSet.",
                                     .methods = {(const eg_method[]){EG_RECORD_METHOD(&eg_phone_class_records), {}}}};
