/* Text files that give a value for each key, one a line: wav.scp, text, utt2spk, transcripts and their kin. */
#pragma once

#include "core/base/symbols.h"
#include "core/base/text.h"

typedef struct {
    const char *key; /* under NFC */
    char *value;     /* the rest of the line, perhaps empty; the caller may cut it up */
    size_t line;
    size_t clash; /* a later line that gives this key another value, or 0; a line that only repeats is dropped */
} eg_entry;

typedef struct {
    eg_text *text;
    eg_symbols *keys; /* numbered as the entries are */
    eg_entry *entries;
    size_t count, capacity;
} eg_table;

/* An empty table whose values will lie in `text`. */
eg_table *eg_table_new(eg_text *text);
bool eg_table_add(eg_table *table, const char *key, const eg_entry *entry, GError **err);

/* A file of KEY VALUE lines. */
eg_table *eg_table_read(const char *path, const char *encoding, GError **err);

typedef enum { EG_EITHER_FORM, EG_TRN_FORM, EG_TEXT_FORM } eg_transcript_form;

/* Transcripts, as WORDS... (ID) in trn form or ID WORDS... in text form; one form holds for the whole file.
 * Any clash is an error. The path - is standard input. */
eg_table *eg_transcripts_read(const char *path, const char *encoding, eg_transcript_form form, GError **err);

/* null if the key is absent, or the table is null. */
eg_entry *eg_table_find(const eg_table *table, const char *key);

/* Fails, naming the file and both lines, if the entry has a clash. */
bool eg_entry_check(const eg_table *table, const eg_entry *entry, GError **err);

/* eg_fail with "PATH:LINE: " in front. */
#define eg_entry_fail(table, entry, err, ...)                                                                          \
    ((void)eg_fail((err), EG_EFORMAT, __VA_ARGS__),                                                                    \
     eg_fail_within((err), "%s:%zu: ", (table)->text->path, (entry)->line))
