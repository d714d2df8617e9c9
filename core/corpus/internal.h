/* What the readers of the layouts share. */
#pragma once

#include "core/base/text.h"
#include "core/corpus/corpus.h"
#include "core/corpus/textgrid.h"

eg_corpus *eg_kaldi_read(const char *folder, const eg_corpus_opts *opts, const eg_run *run, GError **err);
eg_corpus *eg_sphinx_corpus_read(const char *fileids, const eg_corpus_opts *opts, const eg_run *run, GError **err);
eg_corpus *eg_manifest_read(const char *path, const eg_corpus_opts *opts, const eg_run *run, GError **err);
eg_corpus *eg_audio_folder_read(const char *folder, const eg_corpus_opts *opts, const eg_run *run, GError **err);

/* Whether a file is a table of utterances, with a heading or with audio files in its first column. */
bool eg_is_manifest(const char *path, const eg_corpus_opts *opts);

/* The sorted names in a folder, without hidden ones. */
GPtrArray *eg_folder_names(const char *folder, GError **err);

/* Orders an array of strings by their bytes, as Kaldi wants them. */
static inline int eg_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The place of a name's extension in a list that ends in null, whatever its case; or -1. */
int eg_extension_rank(const char *name, const char *const *extensions);

/* The best first. The last few cannot be read, but users should hear that rather than miss the files. */
extern const char *const eg_audio_extensions[];

/* For g_free: the file that `name` means in the first of `folders` that has it, or null. It may lack its extension. */
char *eg_find_audio(const char *name, const char *const *folders);

/* For g_free: text as one field under NFC, with _ for white space; empty if it has nothing else. */
char *eg_as_field(const char *text);

/* A distinct id for each of `paths`, numbered as they are. */
eg_symbols *eg_ids_of_files(const char *const *paths, size_t count);

/* An utterance as a layout describes it. Any but the first two may be null or 0, though `end` is -1 for none. */
typedef struct {
    const char *id, *audio;
    const char *speaker; /* any text */
    const char *text;
    double start, end;
    int channel;
    const GError *problem;
} eg_listing;

/* An id that is taken gets a number after it. */
bool eg_corpus_add_row(eg_corpus *corpus, const eg_listing *row, const eg_corpus_opts *opts, GError **err);

/* Adds `utterance` as `speaker`'s, with the attributes that `model` and its speaker have in `from`. */
bool eg_corpus_add_like(eg_corpus *corpus, const eg_utterance *utterance, const char *speaker, const eg_corpus *from,
                        const eg_utterance *model, GError **err);

/* The sorted names of the files in a folder that belong to Kaldi's layout; backups such as utt2spk.old do not. */
GPtrArray *eg_kaldi_files(const char *folder, GError **err);

/* Gives the utterance that was added last an attribute. */
static inline void eg_corpus_tag(eg_corpus *corpus, const char *name, const char *value) {
    eg_corpus_set_attribute(corpus, name, false, corpus->utterances[corpus->count - 1].id, value);
}

/* The extensions of the transcripts that lie beside audio, the best first. */
extern const char *const eg_transcript_extensions[];

/* Adds a recording with its transcript's file: as one utterance, or as one for each stretch that has times there. */
bool eg_corpus_add_transcribed(eg_corpus *corpus, const eg_listing *recording, const char *transcript,
                               const eg_corpus_opts *opts, GError **err);

/* Cuts "(ID)" off a line that is not blank, and returns the id; or null. Sphinx writes "(ID SCORE)". */
const char *eg_cut_trn_id(char *line);

/* Runs each command in the shell, in parallel. Their output lies in a temporary folder until the last reference goes.
 */
eg_spool *eg_spool_run(const GPtrArray *commands, const eg_run *run, GError **err);

/* The file that one of those commands wrote; null, with the reason, if it failed. */
const char *eg_spool_file(const eg_spool *spool, const char *command, GError **err);

/* The command that wrote a file; null if none did, or `spool` is null. */
const char *eg_spool_command(const eg_spool *spool, const char *file);
