/* A system and a language, ready to recognise. The prefix tree and each thread's network are rebuilt, when next
 * needed, after anything that they were made from has changed. */
#pragma once

#include "core/am/bbi.h"
#include "core/pass/outside_scores.h"
#include "core/search/hypothesis.h"
#include "core/search/phone_lookahead.h"

enum { EG_WIDEST_BEAM = 50000, EG_MOST_ACTIVE = 100000000 };

typedef enum { EG_SCORE_ALL, EG_SCORE_ACTIVE } eg_scoring;

typedef struct {
    const eg_language *language; /* null: the system's */
    eg_weights weights;
    eg_beams beams;
    double lookahead;
    double reject;      /* the cost of a phone in the loop that competes with the language; 0 for no loop */
    bool keep_lattices; /* if not, a lattice lasts only until its words have their confidences */
    eg_scoring scoring;
    eg_bbi *bbi; /* may be null; if not, active senones are scored whatever `scoring` says */
} eg_decoder_opts;
extern const eg_decoder_opts eg_decoder_defaults;
extern const eg_opt eg_decoder_spec[];

typedef struct {
    eg_system *system;
    eg_decoder_opts opts;
    eg_phone_models *phone_models;
    GArray *aliases; /* eg_alias */
    eg_lexicon *lexicon;
    eg_lexicon *phone_loop;              /* null until opts.reject needs it */
    eg_bbi_forest *forest;               /* of opts.bbi, when last prepared */
    GPtrArray *searches, *loop_searches; /* by worker; null until used */
} eg_decoder;

/* Starts from the defaults, with the system's own weights. */
eg_decoder *eg_decoder_new(eg_system *system);
bool eg_decoder_configure(eg_decoder *decoder, const eg_decoder_opts *opts, GError **err);

/* Lets a dictionary word that the language lacks be recognised wherever `like` can be. */
bool eg_decoder_add_word(eg_decoder *decoder, const char *word, const char *like, GError **err);

/* Brings `lexicon` and `forest` up to date. Decoding does this itself. */
bool eg_decoder_prepare(eg_decoder *decoder, const eg_run *run, GError **err);

/* From one matrix for each feature of the system's mixtures; or from the costs of senones, a frame in each row.
 * If no sentence of a strict language fits, and rejection is off, that is an EG_EDATA error. */
eg_hypothesis *eg_decode_features(eg_decoder *decoder, const eg_matrix *const *features, const eg_run *run,
                                  GError **err);
eg_hypothesis *eg_decode_costs(eg_decoder *decoder, const eg_matrix *costs, const eg_run *run, GError **err);

/* On a worker, after eg_decoder_prepare, from any scorer of the senones of lexicon->table. */
eg_hypothesis *eg_decode_scorer(const eg_decoder *decoder, size_t worker, eg_scorer *scorer, const eg_run *run,
                                GError **err);

/* For a task of a parallel loop, after eg_decoder_prepare with the same `run`. *scorer is made on first use, and serves
 * the worker's later utterances too. */
eg_hypothesis *eg_decode_on_worker(const eg_decoder *decoder, size_t worker, const eg_mixtures *mixtures,
                                   eg_scorer **scorer, const eg_matrix *const *features, const eg_run *run,
                                   GError **err);

/* The steps of that. *lookahead is left null if look-ahead is off. Widening is false once the beams are the widest. */
bool eg_decoder_start_scorer(const eg_decoder *decoder, const eg_mixtures *mixtures, eg_scorer **scorer,
                             const eg_matrix *const *features, GError **err);
bool eg_decoder_start_lookahead(const eg_decoder *decoder, eg_scorer **lookahead, const eg_matrix *const *features,
                                GError **err);
bool eg_widen_beams(eg_beams *beams);

typedef struct {
    eg_corpus *corpus;
    eg_hypothesis **hypotheses; /* by utterance; null where there is a problem */
    char **problems;
} eg_transcripts;

eg_transcripts *eg_transcripts_new(eg_corpus *corpus); /* with no results yet */

/* Utterances run in parallel. An unusable one never ends the pass. */
eg_transcripts *eg_decode_corpus(eg_decoder *decoder, eg_corpus *corpus, const eg_run *run, GError **err);

/* The same from scores that were computed elsewhere, unless those are null. */
eg_transcripts *eg_decode_scores(eg_decoder *decoder, eg_corpus *corpus, const eg_outside_scores *scores,
                                 const eg_run *run, GError **err);
