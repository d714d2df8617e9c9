/* Phones, tags, classes of phones, and phones in context.
 * A Phones or Tags object is an eg_symbols. Phones are compared under NFC, and never case-folded. */
#pragma once

#include "core/base/records.h"

enum { EG_MAX_PHONES = 30000, EG_MAX_TAGS = 16, EG_MAX_CONTEXT = 2, EG_NO_PHONE = -1 };

extern const eg_records eg_phone_records, eg_tag_records;

int32_t eg_phones_find(const eg_symbols *phones, const char *name);
int32_t eg_phones_need(const eg_symbols *phones, const char *name, GError **err);

/* As find; failing that, AH0 is AH, for phones that have no stress marks. */
int32_t eg_phones_find_unstressed(const eg_symbols *phones, const char *name);

/* Named classes of phones, for questions. Adding the class PHONES also adds its members to the phones. */
typedef struct {
    eg_symbols *phones, *names;
    GPtrArray *members; /* for each class a GByteArray, by phone; phones past its end are outside */
} eg_phone_classes;

eg_phone_classes *eg_phone_classes_new(eg_symbols *phones);
extern const eg_records eg_phone_class_records;

static inline bool eg_phone_in_class(const eg_phone_classes *classes, int32_t phone_class, int32_t phone) {
    const GByteArray *members = classes->members->pdata[phone_class];
    return (size_t)phone < members->len && members->data[phone];
}

/* A phone in a pronunciation, with one bit for each tag. */
typedef struct {
    int16_t phone;
    uint16_t tags;
} eg_unit;

/* A unit and its neighbours. One that cannot be seen has EG_NO_PHONE. */
typedef struct {
    eg_unit at[2 * EG_MAX_CONTEXT + 1];
} eg_polyphone;

static inline eg_unit eg_polyphone_at(const eg_polyphone *polyphone, int position) {
    return polyphone->at[EG_MAX_CONTEXT + position];
}

/* The bits of the tags that are set without being written: WB on a word's first and last phone, WE on its last.
 * A bit is 0 if there is no such tag. */
typedef struct {
    uint16_t boundary, end;
} eg_edge_tags;

eg_edge_tags eg_edge_tags_of(const eg_symbols *tags);

/* Unit `index` of a word in context, between the phones `left` and `right` of the neighbouring words.
 * Only a word's first and last units see across its edge, and they see one phone, tagged as an edge. */
eg_polyphone eg_polyphone_in_word(const eg_unit *units, size_t count, size_t index, int32_t left, int32_t right,
                                  eg_edge_tags edges);
