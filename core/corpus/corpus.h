/* A corpus: utterances with their audio, speakers, transcripts and attributes. It never changes once it is made, so
 * others may keep its numbers and pointers for as long as they hold a reference. */
#pragma once

#include "core/base/parallel.h"
#include "core/base/symbols.h"

typedef struct {
    const char *id, *audio;   /* an absolute path; "" only if there is a problem */
    int channel;              /* from 0; -1 is the mean of all */
    double start, end;        /* seconds; end < 0: to the end */
    int32_t speaker;          /* its number in `speakers` */
    const char *const *words; /* ends in null; null if there is no transcript */
    size_t word_count;
    const char *problem; /* why it is unusable, or null */
} eg_utterance;

typedef struct {
    const char *name;   /* as gender, from spk2gender */
    bool of_speaker;    /* else of an utterance */
    GHashTable *values; /* by speaker's name or utterance's id */
} eg_attribute;

typedef struct eg_spool eg_spool;

/* What a corpus shares with its subsets. */
typedef struct {
    eg_symbols *strings;
    GPtrArray *word_lists;
    GArray *attributes;  /* of eg_attribute */
    GPtrArray *warnings; /* of text: oddities in the source that make no utterance unusable */
    eg_spool *spool;     /* the audio that commands made, or null */
} eg_corpus_store;

typedef struct eg_corpus {
    eg_symbols *ids, *speakers; /* ids are numbered as the utterances are; speakers by their first utterance */
    eg_utterance *utterances;
    size_t count, capacity;
    void *feature_cache; /* an object that the feature code keeps here, or null; dropped with the corpus */
    eg_corpus_store *store;
    const struct eg_corpus *whole; /* of which this is a subset, or null */
} eg_corpus;

typedef struct {
    const char *encoding;       /* of text files with no byte-order mark; null: UTF-8 */
    const char *speaker;        /* of utterances that name none; null: each is its own speaker */
    int channel;                /* of utterances that name none */
    const char *const *tiers;   /* of TextGrids, that hold speech; null: their names decide */
    const char *const *columns; /* of a manifest: pairs of a role and a heading; may be null */
    bool one_channel;           /* speakers' tiers are not shared out between the two channels of a recording */
    bool audio_only;     /* transcripts beside loose files are not read, and a bad one in a folder is a warning */
    bool allow_commands; /* those of wav.scp are run */
} eg_corpus_opts;

/* Reads a Kaldi-style folder, a Sphinx list, a manifest, a folder of audio or one audio file. A bad line or
 * transcript gives its utterance a `problem`; only a list that cannot be read is an error. */
eg_corpus *eg_corpus_read(const char *path, const eg_corpus_opts *opts, const eg_run *run, GError **err);

/* Whether a path is a folder, or has a name that only a list of utterances would have. */
bool eg_names_corpus(const char *path);

/* The audio files of `paths`, which ends in null, in that order, with any transcripts beside them. Ids come from the
 * names and are distinct. */
eg_corpus *eg_corpus_from_audio(const char *const *paths, const eg_corpus_opts *opts, GError **err);

/* The utterances that meet all the conditions, such as gender=f, speaker!=ann,bob, id=sa* and age>=30. */
eg_corpus *eg_corpus_where(const eg_corpus *corpus, const char *const *conditions, GError **err);

/* A copy in which each speaker is what a regular expression, or its first group, finds in the utterance's id. */
eg_corpus *eg_corpus_name_speakers(const eg_corpus *corpus, const char *pattern, GError **err);

/* The utterances whose flag in `chosen` is set, in their old order. */
eg_corpus *eg_corpus_subset(const eg_corpus *corpus, const bool *chosen);

/* Where to cut: for each utterance, null to keep it whole, or a GArray of doubles with the start and end of each
 * segment, in seconds from its own start. A new one is all null, and owns what is put in it. */
GPtrArray *eg_corpus_cuts_new(const eg_corpus *corpus);

/* Segments are named ID-0001 and so on, and have no transcripts. The attribute "whole" holds every old id. */
eg_corpus *eg_corpus_cut(const eg_corpus *corpus, const GPtrArray *cuts, GError **err);

/* Writes the usable utterances as a Kaldi-style folder. A folder that already holds a corpus is refused. */
bool eg_corpus_write(const eg_corpus *corpus, const char *folder, GError **err);

static inline const char *eg_speaker_of(const eg_corpus *corpus, const eg_utterance *utterance) {
    return eg_symbols_name(corpus->speakers, utterance->speaker);
}

/* The temporary folder of the audio that commands made, or null. It is removed with the last corpus that needs it. */
const char *eg_corpus_spool_folder(const eg_corpus *corpus);

/* A reference to the attributes' names, of which the first is "speaker". */
eg_symbols *eg_corpus_attribute_names(const eg_corpus *corpus);

/* The attribute of an utterance or else of its speaker; null if neither has it. */
const char *eg_corpus_attribute(const eg_corpus *corpus, const eg_utterance *utterance, const char *name);

/* How many utterances have no problem. */
size_t eg_corpus_usable(const eg_corpus *corpus);

/* Making a corpus, as the reader of each layout does. These are for a corpus that nobody else has seen yet. */

/* An empty one, with room for `capacity` utterances before it has to grow. */
eg_corpus *eg_corpus_new(size_t capacity, GError **err);

/* Copies an utterance, whose `speaker` and `word_count` are not read. A relative path is taken from the working
 * folder. With no `speaker` it is its own. Ids, speakers and words must be single fields, and ids distinct. */
bool eg_corpus_add(eg_corpus *corpus, const eg_utterance *utterance, const char *speaker, GError **err);

/* The same for an utterance of `from`, or an edited copy of one, with its speaker and the attributes of both. */
bool eg_corpus_add_from(eg_corpus *corpus, const eg_corpus *from, const eg_utterance *utterance, GError **err);

void eg_corpus_set_number(eg_corpus *corpus, const char *name, const char *id, double value); /* to two decimals */
void eg_corpus_set_attribute(eg_corpus *corpus, const char *name, bool of_speaker, const char *owner,
                             const char *value);
void eg_corpus_warn(eg_corpus *corpus, const char *format, ...) G_GNUC_PRINTF(2, 3);
