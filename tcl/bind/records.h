/* The methods of every set that has a description file, and of its items. Their `data` is an eg_records. */
#pragma once

#include "core/base/records.h"
#include "core/base/text.h"
#include "tcl/bind/types.h"

/* Takes its arguments, which are text or words, as the fields of one record. */
bool eg_bind_add(eg_call *c);
bool eg_bind_read(eg_call *c);
bool eg_bind_write(eg_call *c);
bool eg_bind_record(eg_call *c);

#define EG_FILE_ARG(doc)                                                                                               \
    {                                                                                                                  \
        {                                                                                                              \
            "file", EG_FILE, nullptr, (doc)                                                                            \
        }                                                                                                              \
    }
#define EG_WRITE_METHOD(records)                                                                                       \
    {"write", eg_bind_write, "Write the description file.", EG_FILE_ARG("compressed if it ends in .gz"),               \
     .data = (records)}
#define EG_FILE_METHODS(records)                                                                                       \
    {"read",                                                                                                           \
     eg_bind_read,                                                                                                     \
     "Add the records of a description file: all of them, or after an error none.",                                    \
     EG_FILE_ARG("one record a line, as for add"),                                                                     \
     {eg_text_spec, &eg_text_defaults, sizeof eg_text_defaults},                                                       \
     .data = (records)},                                                                                               \
        EG_WRITE_METHOD(records)
#define EG_RECORD_METHOD(records)                                                                                      \
    {"puts", eg_bind_record, "Its record in a description file, as a list.", .data = (records)}

/* A setting that can only be read. */
#define EG_SHOWN(name, kind, settings, field, text)                                                                    \
    {(name), (kind), offsetof(settings, field), .doc = (text), .read_only = true}
