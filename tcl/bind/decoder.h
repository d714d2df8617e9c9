/* A Decoder at the prompt: the decoder, and what it last recognised. */
#pragma once

#include "core/pass/decoder.h"
#include "core/pass/path.h"
#include "tcl/bind/types.h"

typedef struct {
    eg_decoder *decoder;
    eg_transcripts *transcripts; /* after a corpus */
    eg_hypothesis *hypothesis;   /* after one utterance, with the next three */
    GPtrArray *features;
    uint64_t space;
    eg_path *path; /* made when it is first asked for */
} eg_recogniser;

#define EG_RESULT_ARG {"id", EG_TEXT, nullptr, "an utterance, if a corpus was decoded", EG_OPTIONAL}
const eg_hypothesis *eg_recogniser_hypothesis(const eg_recogniser *self, const eg_value *id, GError **err);

/* Takes the call's first argument, which is optional. An audio file or an Utterance becomes the system's current
 * features, and leaves `input` zero; an object of the other `types` is put there. */
bool eg_take_speech(eg_call *c, const eg_system *system, const char *types, eg_value *input);

/* A list of the words that are not fillers; empty for null. */
Tcl_Obj *eg_tcl_spoken_words(const eg_hypothesis *hypothesis);

/* Makes a hypothesis, which may be null, the last result, and returns its words. */
Tcl_Obj *eg_recogniser_keep(eg_recogniser *self, const eg_hypothesis *hypothesis);

/* For g_free: the number in the last decoded corpus of each utterance of `part`, matched by id. */
int32_t *eg_recogniser_places(const eg_recogniser *self, const eg_corpus *part, GError **err);

/* Fails, with the cure, unless the hypothesis has a lattice. */
bool eg_need_lattice(const eg_hypothesis *hypothesis, GError **err);

/* A dict for each word and filler; and a list of the strings that an array of int32_t numbers. */
Tcl_Obj *eg_tcl_timed_words(const eg_hypothesis *hypothesis);
Tcl_Obj *eg_tcl_spellings(const eg_symbols *strings, const GArray *numbers);

/* The Decoder's methods for the lattices of a corpus. */
extern const eg_method eg_sweep_methods[];
