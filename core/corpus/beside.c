/* The transcript that lies beside a recording: plain text, labels with times, or a TextGrid. */
#include "core/corpus/internal.h"

#include "core/audio/audio.h"

#include <math.h>

const char *const eg_transcript_extensions[] = {"txt", "lab", "TextGrid", nullptr};

/* In a tier of single words, a pause of so many seconds ends a speaker's turn. */
static constexpr double LONGEST_PAUSE = 1.0;

typedef struct {
    eg_corpus *corpus;
    const eg_listing *recording;
    const char *path;
    const eg_corpus_opts *opts;
} reader;

static bool is_blank(const char *label) { return !*eg_skip_spaces((char *)label); }

static bool is_pause(const char *label) {
    return is_blank(label) || g_strv_contains((const char *[]){"sil", "sp", "<sil>", "<eps>", "<p:>", nullptr}, label);
}

static bool add_whole(const reader *r, const char *text, const GError *problem, GError **err) {
    eg_listing row = *r->recording;
    row.text = text;
    row.problem = problem;
    return eg_corpus_add_row(r->corpus, &row, r->opts, err);
}

/* `like` has the stem of the id, the speaker and the channel. */
static bool add_stretch(const reader *r, const eg_listing *like, size_t number, const eg_tier_entry *stretch,
                        GError **err) {
    g_autofree char *id = g_strdup_printf("%s-%04zu", like->id, number);
    eg_listing row = {id,           like->audio,  like->speaker, stretch->label, MAX(stretch->start, 0),
                      stretch->end, like->channel};
    g_autoptr(GError) problem = nullptr;
    if (row.end <= row.start) {
        g_set_error(&problem, EG_ERROR, EG_EFORMAT, "%s:%zu: an utterance cannot run from %g to %g", r->path,
                    stretch->line, stretch->start, stretch->end);
        row.start = 0, row.end = -1, row.problem = problem;
    }
    if (!eg_corpus_add_row(r->corpus, &row, r->opts, err)) return false;
    eg_corpus_tag(r->corpus, "recording", r->recording->id);
    return true;
}

/* Who speaks in a recording that is cut up, if the transcript does not say. */
static const char *own_speaker(const reader *r) {
    if (r->recording->speaker) return r->recording->speaker;
    return r->opts->speaker ? nullptr : r->recording->id;
}

/* Plain text. */

/* Takes START END off the front of a label, if it has them. */
static bool take_times(eg_tier_entry *line) {
    char *rest = (char *)line->label;
    for (double *time = &line->start; time; time = time == &line->start ? &line->end : nullptr) {
        if (!g_ascii_isdigit(*rest)) return false;
        *time = g_ascii_strtod(rest, &rest);
        if (*rest && !g_ascii_isspace(*rest)) return false;
        rest = eg_skip_spaces(rest);
    }
    line->label = rest;
    return isfinite(line->end) && line->start <= line->end;
}

typedef enum { NO_TIMES, IN_SECONDS, IN_SAMPLES } timing;

/* Audacity writes seconds with a point, and tabs. HTK and TIMIT write whole numbers that start at 0 or run on from
 * line to line, and are too large to be digits that somebody read out. */
static timing timing_of(const GArray *lines) {
    bool audacity = true, counted = true;
    eg_tier_entry line = {};
    for (size_t i = 0; i < lines->len; i++) {
        const char *whole = g_array_index(lines, eg_tier_entry, i).label;
        const double last_end = line.end;
        line.label = whole;
        if (!take_times(&line)) return NO_TIMES;
        audacity &= whole[strspn(whole, "0123456789")] == '.' && whole[strspn(whole, "0123456789.")] == '\t';
        counted &= line.start == last_end || (i == 0 && lines->len > 1);
    }
    return lines->len == 0 ? NO_TIMES : audacity ? IN_SECONDS : counted && line.end >= 4000 ? IN_SAMPLES : NO_TIMES;
}

static bool add_plain(const reader *r, eg_text *text, GError **err) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(eg_tier_entry));
    for (const char *line = nullptr; (line = eg_text_line(text));)
        g_array_append_vals(lines, &((eg_tier_entry){.label = line, .line = text->line}), 1);
    const timing times = timing_of(lines);
    eg_listing like = *r->recording;
    like.speaker = own_speaker(r);
    g_autoptr(GString) words = g_string_new("");
    size_t count = 0;
    for (size_t i = 0; i < lines->len; i++) {
        eg_tier_entry *line = &g_array_index(lines, eg_tier_entry, i);
        if (times != NO_TIMES && take_times(line) && is_pause(line->label)) continue;
        if (times != IN_SECONDS)
            g_string_append(g_string_append_c(words, ' '), line->label);
        else if (!add_stretch(r, &like, ++count, line, err))
            return false;
    }
    return count > 0 || add_whole(r, words->str, nullptr, err);
}

/* TextGrids. */

typedef enum { NOT_SPEECH, WORDS, UTTERANCES } tier_role;

/* Aligners call their tiers "words" or "SPEAKER - words". This is the part after the speaker. */
static const char *kind_of(const eg_tier *tier) {
    const char *dash = g_strrstr(tier->name, " - ");
    return dash ? dash + 3 : tier->name;
}

/* Whether a name is one of a list with a space before and after each, whatever its case, or its plural. */
static bool is_among(const char *name, const char *list) {
    g_autofree char *field = eg_as_field(name);
    g_autofree char *folded = eg_fold(field);
    if (g_str_has_suffix(folded, "s")) folded[strlen(folded) - 1] = '\0';
    g_autofree char *spaced = g_strconcat(" ", folded, " ", nullptr);
    return strstr(list, spaced) != nullptr;
}

static tier_role role_of(const eg_tier *tier, const char *const *wanted) {
    static const char annotations[] =
        " phone phoneme segment syllable note comment translation glos tone confidence score check mau kan-mau ";
    if (tier->of_points || (wanted ? !g_strv_contains(wanted, tier->name) : is_among(kind_of(tier), annotations)))
        return NOT_SPEECH;
    bool labelled = false, has_phrases = false;
    for (size_t i = 0; i < tier->intervals->len; i++) {
        char *label = eg_skip_spaces((char *)g_array_index(tier->intervals, eg_tier_entry, i).label);
        labelled |= *label != '\0';
        has_phrases |= !is_blank(label + strcspn(label, " \n"));
    }
    return !labelled ? NOT_SPEECH : !has_phrases && is_among(kind_of(tier), " word ort-mau ") ? WORDS : UTTERANCES;
}

/* For g_free: the speaker after whom a tier is named; null if its name only says what it holds. */
static char *speaker_of(const eg_tier *tier) {
    static const char plain[] = "  word ort ort-mau ortho orthography text transcript transcription sentence utterance "
                                "phrase speech silence default tier 1 ";
    const char *kind = kind_of(tier);
    if (!is_among(kind, plain)) return g_strdup(tier->name);
    return kind == tier->name ? nullptr : g_strndup(tier->name, kind - 3 - tier->name);
}

/* Joins the words from *next on into one stretch, up to a pause longer than `longest`. False if there are none. */
static bool join_words(const eg_tier *tier, size_t *next, double longest, GString *words, eg_tier_entry *stretch) {
    g_string_truncate(words, 0);
    for (; *next < tier->intervals->len; ++*next) {
        const eg_tier_entry *word = &g_array_index(tier->intervals, eg_tier_entry, *next);
        if (is_pause(word->label)) continue;
        if (words->len == 0)
            *stretch = *word;
        else if (word->start - stretch->end > longest)
            break;
        stretch->end = word->end;
        g_string_append(g_string_append_c(words, ' '), word->label);
    }
    stretch->label = words->str;
    return words->len > 0;
}

static bool add_tier(const reader *r, const eg_tier *tier, tier_role role, const eg_listing *like, GError **err) {
    g_autoptr(GString) words = g_string_new("");
    eg_tier_entry stretch = {};
    for (size_t next = 0, count = 0; next < tier->intervals->len;) {
        if (role == WORDS)
            join_words(tier, &next, LONGEST_PAUSE, words, &stretch);
        else
            stretch = g_array_index(tier->intervals, eg_tier_entry, next++);
        if (is_blank(stretch.label)) continue;
        if (!add_stretch(r, like, ++count, &stretch, err)) return false;
        g_autofree char *name = eg_as_field(tier->name);
        eg_corpus_tag(r->corpus, "tier", name);
    }
    return true;
}

static bool add_only_tier(const reader *r, const eg_tier *tier, tier_role role, GError **err) {
    g_autofree char *named = speaker_of(tier);
    eg_listing like = *r->recording;
    like.speaker = named && !like.speaker && own_speaker(r) ? named : own_speaker(r);
    if (role == UTTERANCES && tier->intervals->len > 1) return add_tier(r, tier, role, &like, err);
    g_autoptr(GString) words = g_string_new("");
    eg_tier_entry all = {};
    join_words(tier, &(size_t){}, HUGE_VAL, words, &all);
    if (role == UTTERANCES && all.start > 0) return add_tier(r, tier, role, &like, err);
    return add_whole(&(reader){r->corpus, &like, r->path, r->opts}, words->str, nullptr, err);
}

static bool has_two_channels(const char *path) {
    eg_auto eg_audio *audio =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? eg_audio_open(path, &eg_audio_defaults, nullptr) : nullptr;
    return audio && eg_audio_channels(audio) == 2;
}

static bool add_speakers(const reader *r, const GPtrArray *tiers, tier_role role, GError **err) {
    const bool split =
        !r->opts->one_channel && r->opts->channel == 0 && tiers->len % 2 == 0 && has_two_channels(r->recording->audio);
    for (size_t i = 0; i < tiers->len; i++) {
        const eg_tier *tier = tiers->pdata[i];
        g_autofree char *named = speaker_of(tier);
        g_autofree char *name = eg_as_field(named ? named : tier->name);
        g_autofree char *stem = g_strconcat(r->recording->id, "-", name, nullptr);
        const eg_listing like = {stem, r->recording->audio, named ? named : stem,
                                 .channel = split ? 2 * i >= tiers->len : r->recording->channel};
        if (!add_tier(r, tier, role, &like, err)) return false;
    }
    return true;
}

static bool add_textgrid(const reader *r, const eg_textgrid *grid, GError **err) {
    g_autoptr(GPtrArray) tiers = g_ptr_array_new();
    tier_role best = WORDS;
    for (size_t i = 0; i < grid->tiers->len; i++) {
        eg_tier *tier = &g_array_index(grid->tiers, eg_tier, i);
        const tier_role role = role_of(tier, r->opts->tiers);
        if (role > best) best = role, g_ptr_array_set_size(tiers, 0);
        if (role == best) g_ptr_array_add(tiers, tier);
    }
    if (tiers->len > 1) return add_speakers(r, tiers, best, err);
    if (tiers->len == 1) return add_only_tier(r, tiers->pdata[0], best, err);
    eg_corpus_warn(r->corpus, "%s: no %s has any text", r->path,
                   r->opts->tiers ? "tier that -tiers names" : "tier of utterances or words");
    return add_whole(r, nullptr, nullptr, err);
}

bool eg_corpus_add_transcribed(eg_corpus *corpus, const eg_listing *recording, const char *transcript,
                               const eg_corpus_opts *opts, GError **err) {
    const reader r = {corpus, recording, transcript, opts};
    g_autoptr(GError) problem = nullptr;
    const bool is_grid = eg_extension_rank(transcript, (const char *[]){"TextGrid", nullptr}) == 0;
    eg_auto eg_textgrid *grid = is_grid ? eg_textgrid_read(transcript, opts->encoding, &problem) : nullptr;
    eg_auto eg_text *text = is_grid ? nullptr : eg_text_open(transcript, opts->encoding, &problem);
    if (grid || text) return grid ? add_textgrid(&r, grid, err) : add_plain(&r, text, err);
    /* An encoding that does not exist is no fault of this file. */
    if (problem->code == EG_EARG) return g_propagate_error(err, g_steal_pointer(&problem)), false;
    if (opts->audio_only) eg_corpus_warn(corpus, "%s", problem->message);
    return add_whole(&r, nullptr, opts->audio_only ? nullptr : problem, err);
}
