/* Alignments as Tcl values, for Path, Labels and Decoder. */
#pragma once

#include "core/pass/accumulate.h"
#include "tcl/bind/types.h"

/* A dict: word, variant, kind. */
Tcl_Obj *eg_tcl_word(const eg_symbols *strings, const eg_graph_word *word);

/* Adds from and to, the first and last frame, and start and end in seconds. */
void eg_tcl_put_span(Tcl_Obj *dict, size_t first, size_t end, double shift, double offset);

typedef struct {
    const eg_alignment *alignment;
    double shift, offset;
} eg_timed_alignment;

/* For a type whose objects or items hold an alignment. That is null, with an error, if there is none. */
typedef struct {
    eg_timed_alignment (*get)(const eg_call *c);
} eg_alignment_access;

bool eg_bind_words(eg_call *c);
bool eg_bind_phones(eg_call *c);
bool eg_bind_states(eg_call *c);

#define EG_ALIGNMENT_METHODS(access)                                                                                   \
    {"words", eg_bind_words,                                                                                           \
     "A dict for each word and pause: word, variant, kind (word, unknown, filler, pause or unmatched), from and to "   \
     "in frames, "                                                                                                     \
     "start and end in seconds and, after tolerant alignment, confidence.",                                            \
     .data = (access)},                                                                                                \
        {"phones", eg_bind_phones,                                                                                     \
         "A dict for each phone: phone, wordX, from and to in frames, start and end in seconds, and any confidence.",  \
         .data = (access)},                                                                                            \
    {                                                                                                                  \
        "senones", eg_bind_states, "The name of the senone of each frame.",                                            \
            {{"system", EG_OBJECT, "System", "whose trees name them"}}, .data = (access)                               \
    }

/* A dict of the reasons that are not null, by the id of their utterance. */
Tcl_Obj *eg_tcl_problems(const eg_corpus *corpus, char *const *problems);

/* The argument of an estimator's accu, and the pass that it stands for. */
#define EG_ALIGNED_ARG {"alignment", EG_OBJECT, "Labels|Path", "a corpus's labels, or one utterance's path"}
eg_pass eg_pass_along(const eg_system *system, const eg_value *alignment);
