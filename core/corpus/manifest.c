/* A CSV or TSV file with a row for each utterance. */
#include "core/corpus/internal.h"

#include "core/corpus/sheet.h"

enum { AUDIO, TEXT, SPEAKER, ID, START, END, DURATION, CHANNEL, ROLE_COUNT };
enum { MOST_TITLE_ROWS = 20 };

/* What columns are called, the likeliest first, in small letters and with nothing but letters and digits. */
static const char *const headings[ROLE_COUNT] = {
    /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one text on two lines */
    "audio audiofile audiofilepath audiopath audiofilename wav wavfile wavfilename wavpath path filepath filename file "
    "soundfile sound recording clip",
    "text transcript transcription sentence words wrd normalizedtext orthography prompt utterance",
    "speaker speakerid speakername spk spkid clientid talker participant participantid subject subjectid",
    "id utteranceid uttid utt",
    "start starttime begin begintime onset offset tmin xmin",
    "end endtime stop stoptime offset tmax xmax",
    "duration dur",
    "channel"};

typedef struct {
    eg_text *text;
    const eg_corpus_opts *opts;
    eg_sheet *sheet;
    int columns[ROLE_COUNT];  /* -1 for none */
    double units[ROLE_COUNT]; /* how many of a column's times make a second */
    GPtrArray *names;         /* of the columns, as attributes */
    GPtrArray *folders;       /* where audio is looked for; ends in null */
} reader;

static void clear_reader(void *object) {
    reader *r = object;
    eg_unref(r->text);
    eg_unref(r->sheet);
    g_ptr_array_unref(r->names);
    g_ptr_array_unref(r->folders);
}

/* The heading. */

/* For g_free: a heading in small letters, with `gap` for each run of anything but letters and digits inside it. */
static char *simplified(const char *heading, const char *gap) {
    g_autofree char *folded = eg_fold(heading);
    GString *name = g_string_new("");
    bool in_gap = false;
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool is_kept = g_unichar_isalnum(character) || g_unichar_ismark(character);
        if (is_kept) g_string_append_unichar(g_string_append(name, in_gap && name->len ? gap : ""), character);
        in_gap = !is_kept;
    }
    return g_string_free(name, false);
}

static bool is_taken(const reader *r, int column) {
    for (int role = 0; role < ROLE_COUNT; role++)
        if (r->columns[role] == column) return true;
    return false;
}

/* Gives the role to the free column that is called `wanted`, if there is one. A time's unit may follow the name. */
static bool assign(reader *r, int role, const GPtrArray *keys, const char *wanted) {
    static const char *const units[] = {"", "s", "sec", "secs", "seconds", "ms", "msec", nullptr};
    for (int column = 0; column < (int)keys->len; column++) {
        const char *key = keys->pdata[column];
        if (is_taken(r, column) || !g_str_has_prefix(key, wanted)) continue;
        const char *unit = key + strlen(wanted);
        if (*unit && !(role >= START && role <= DURATION && g_strv_contains(units, unit))) continue;
        r->columns[role] = column;
        r->units[role] = strstr(key, "ms") && (*unit == 'm' || g_str_has_suffix(key, "ms")) ? 1000 : 1;
        return true;
    }
    return false;
}

static int role_named(const char *name) {
    for (int role = 0; role < ROLE_COUNT; role++)
        if (strlen(name) == strcspn(headings[role], " ") && g_str_has_prefix(headings[role], name)) return role;
    return -1;
}

/* Whether the current row is the heading. */
static bool take_heading(reader *r) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < r->sheet->cells->len; i++) g_ptr_array_add(keys, simplified(r->sheet->cells->pdata[i], ""));
    for (int role = 0; role < ROLE_COUNT; role++) r->columns[role] = -1;
    for (const char *const *pair = r->opts->columns; pair && *pair; pair += 2) {
        g_autofree char *key = simplified(pair[1], "");
        if (!assign(r, role_named(pair[0]), keys, key)) return false;
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        g_auto(GStrv) names = g_strsplit(headings[role], " ", -1);
        for (char **name = names; *name && r->columns[role] < 0; name++) assign(r, role, keys, *name);
    }
    /* Without a start, a duration only describes the file. */
    if (r->columns[START] < 0 || r->columns[END] >= 0) r->columns[DURATION] = -1;
    if (r->columns[AUDIO] < 0 && r->columns[TEXT] >= 0) r->columns[AUDIO] = r->columns[ID];
    return r->columns[AUDIO] >= 0;
}

static char *audio_named(const reader *r, const char *cell) {
    const char *const *folders = (const char *const *)r->folders->pdata;
    g_autofree char *forward = g_strdelimit(g_strdup(cell), "\\", '/');
    g_autofree char *decomposed = g_utf8_normalize(forward, -1, G_NORMALIZE_NFD), *composed = eg_normalise(forward);
    const char *const forms[] = {cell, forward, composed, decomposed};
    char *found = nullptr;
    for (size_t i = 0; *cell && !found && i < G_N_ELEMENTS(forms); i++)
        if (i == 0 || strcmp(forms[i], cell) != 0) found = eg_find_audio(forms[i], folders);
    return found;
}

static void rewind_sheet(reader *r, char separator) {
    eg_unref(r->sheet);
    r->sheet = eg_sheet_new(r->text, separator);
}

/* With no heading, rows are FILE,TEXT or, as in LJ Speech, FILE|TEXT|TEXT AS IT IS READ. */
static bool take_no_heading(reader *r, char separator) {
    rewind_sheet(r, separator);
    const int count = eg_sheet_next(r->sheet) ? (int)r->sheet->cells->len : 0;
    g_autofree char *audio =
        count == 2 || (count == 3 && separator == '|') ? audio_named(r, r->sheet->cells->pdata[0]) : nullptr;
    if (!audio || r->opts->columns) return false;
    for (int role = 0; role < ROLE_COUNT; role++) r->columns[role] = -1;
    r->columns[AUDIO] = 0, r->columns[TEXT] = count - 1;
    g_ptr_array_set_size(r->names, count);
    rewind_sheet(r, separator);
    return true;
}

/* Moves to the row that is most like a heading, and returns how many roles it gives; 0 if there is none. */
static int seek_heading(reader *r, char separator) {
    int most = 0, best = 0;
    rewind_sheet(r, separator);
    for (int row = 1; row <= MOST_TITLE_ROWS && eg_sheet_next(r->sheet); row++) {
        int count = 0;
        if (!take_heading(r)) continue;
        for (int role = 0; role < ROLE_COUNT; role++) count += r->columns[role] >= 0;
        if (count > most) most = count, best = row;
    }
    rewind_sheet(r, separator);
    for (int row = 0; row < best; row++) eg_sheet_next(r->sheet);
    return most && take_heading(r) ? most * 1000 + (int)MIN(r->sheet->cells->len, 999) : 0;
}

/* The separator is the one with which a heading makes most sense. */
static bool find_columns(reader *r, GError **err) {
    static const char separators[] = "\t,;|";
    char best = '\0';
    int most = 0;
    for (const char *separator = separators; *separator; separator++) {
        const int merit = seek_heading(r, *separator);
        if (merit > most) most = merit, best = *separator;
    }
    if (best && seek_heading(r, best)) {
        for (size_t i = 0; i < r->sheet->cells->len; i++)
            g_ptr_array_add(r->names, simplified(r->sheet->cells->pdata[i], "_"));
        return true;
    }
    for (const char *separator = separators; *separator; separator++)
        if (take_no_heading(r, *separator)) return true;
    return eg_fail(err, EG_EFORMAT,
                   r->opts->columns ? "%s has no heading with the columns that -columns names and one for the audio"
                                    : "%s has no heading with a column of audio files; call it \"audio\" and that of "
                                      "the transcripts \"text\", or name them, as -columns {audio Take text Said}",
                   r->text->path);
}

static reader *open_manifest(const char *path, const eg_corpus_opts *opts, GError **err) {
    static const char *const places[] = {"", "clips", "wavs", "wav", "audio"};
    for (const char *const *pair = opts->columns; pair && *pair; pair += 2)
        if (!pair[1] || role_named(pair[0]) < 0)
            return eg_fail_null(err, EG_EARG,
                                "-columns takes pairs of a role and a heading; the roles are audio, text, speaker, id, "
                                "start, end, duration and channel");
    eg_auto reader *r = eg_object_new(sizeof *r, clear_reader);
    *r = (reader){eg_text_open(path, opts->encoding, err), opts, .names = g_ptr_array_new_with_free_func(g_free),
                  .folders = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *home = g_path_get_dirname(path);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        g_ptr_array_add(r->folders, g_build_filename(home, places[i], nullptr));
    g_ptr_array_add(r->folders, g_strdup("."));
    g_ptr_array_add(r->folders, nullptr);
    return r->text && find_columns(r, err) ? g_steal_pointer(&r) : nullptr;
}

bool eg_is_manifest(const char *path, const eg_corpus_opts *opts) {
    g_autoptr(GError) error = nullptr;
    eg_auto reader *r = open_manifest(path, opts, &error);
    if (r) return r->columns[TEXT] >= 0;
    /* One in another encoding must not be passed over in silence. */
    eg_corpus_opts any_bytes = *opts;
    any_bytes.encoding = "latin1";
    r = open_manifest(path, &any_bytes, nullptr);
    return r && r->columns[TEXT] >= 0;
}

/* The rows. */

static const char *cell_of(const reader *r, int role) { return eg_sheet_cell(r->sheet, r->columns[role]); }

/* 75.5, 75,5 or 1:15.5. An empty cell leaves *seconds as it is. */
static bool take_time(const reader *r, int role, double *seconds, GError **problem) {
    const char *cell = cell_of(r, role), *comma = strchr(cell, ',');
    if (!*cell) return true;
    const bool may_be_thousands = comma && *cell != '0' && strlen(comma) == 4 && !strchr(cell, ':') &&
                                  (r->units[role] > 1 || r->sheet->separator == ',');
    g_autofree char *pointed = g_strdelimit(g_strdup(cell), ",", '.');
    g_auto(GStrv) parts = g_strsplit(pointed, ":", 3);
    double sum = 0, value = 0;
    for (char **part = parts; *part; part++) {
        if (may_be_thousands || !eg_parse_real(*part, &value))
            return eg_text_fail(r->text, problem, "\"%s\" is not a time such as 75.5 or 1:15.5", cell);
        sum = 60 * sum + value;
    }
    *seconds = parts[1] ? sum : sum / r->units[role];
    return true;
}

static bool take_place(const reader *r, eg_listing *row, GError **problem) {
    if (r->sheet->cells->len > r->names->len)
        return eg_text_fail(r->text, problem,
                            "this row has %u cells, but there are %u columns; put quotes around a "
                            "cell that holds the separator",
                            r->sheet->cells->len, r->names->len);
    double start = 0, end = -1, duration = -1;
    if (!take_time(r, START, &start, problem) || !take_time(r, END, &end, problem) ||
        !take_time(r, DURATION, &duration, problem))
        return false;
    if (duration != -1) end = start + duration;
    if (start < 0 || (end <= start && end != -1) || MAX(start, end) > 1e9)
        return eg_text_fail(r->text, problem, "an utterance cannot run from %g to %g", start, end);
    row->start = start, row->end = end;
    int channel = row->channel;
    if (*cell_of(r, CHANNEL) && (!eg_parse_int(cell_of(r, CHANNEL), &channel) || channel < -1))
        return eg_text_fail(r->text, problem, "\"%s\" is not a channel's number, from 0", cell_of(r, CHANNEL));
    row->channel = channel;
    if (*row->audio) return true;
    if (!*cell_of(r, AUDIO)) return eg_text_fail(r->text, problem, "this row names no audio file");
    return eg_text_fail(r->text, problem, "there is no audio file %s, in %s or in the working folder",
                        cell_of(r, AUDIO), (const char *)r->folders->pdata[0]);
}

static bool add_row(const reader *r, eg_corpus *corpus, const char *id, const char *recording, GError **err) {
    g_autofree char *audio = audio_named(r, cell_of(r, AUDIO));
    const char *speaker = *cell_of(r, SPEAKER) ? cell_of(r, SPEAKER) : r->opts->speaker ? nullptr : recording;
    eg_listing row = {id,        audio ? audio : "",         speaker, *cell_of(r, TEXT) ? cell_of(r, TEXT) : nullptr,
                      .end = -1, .channel = r->opts->channel};
    g_autoptr(GError) problem = nullptr;
    r->text->line = r->sheet->line;
    if (*cell_of(r, ID) && eg_symbols_find(corpus->ids, id) >= 0)
        (void)eg_text_fail(r->text, &problem, "an earlier row has the id \"%s\" too", id);
    else
        take_place(r, &row, &problem);
    row.problem = problem;
    if (!eg_corpus_add_row(corpus, &row, r->opts, err)) return false;
    if (recording) eg_corpus_tag(corpus, "recording", recording);
    for (int column = 0; column < (int)r->names->len; column++) {
        const char *name = r->names->pdata[column], *value = eg_sheet_cell(r->sheet, column);
        /* Kaldi's utt2spk would be the file of an attribute "spk". */
        if (name && *name && *value && !is_taken(r, column) && strcmp(name, "spk") != 0)
            eg_corpus_tag(corpus, name, value);
    }
    return true;
}

/* For g_free: the row as one text, by which repeats are known. */
static char *row_key(const eg_sheet *sheet) {
    GString *key = g_string_new("");
    for (size_t i = 0; i < sheet->cells->len; i++)
        g_string_append_c(g_string_append(key, sheet->cells->pdata[i]), '\n');
    return g_string_free(key, false);
}

/* Moves to the next row that repeats neither the heading nor another row. */
static bool next_new_row(const reader *r, GHashTable *seen) {
    while (eg_sheet_next(r->sheet))
        if (g_hash_table_add(seen, row_key(r->sheet))) return true;
    return false;
}

static GHashTable *new_seen(const eg_sheet *at_heading) {
    GHashTable *seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_hash_table_add(seen, row_key(at_heading));
    return seen;
}

/* Reads ahead, for the distinct names in the audio column; and returns an id for each. */
static eg_symbols *list_files(const reader *r, eg_symbols *files) {
    eg_auto eg_sheet *ahead = eg_sheet_new(r->text, r->sheet->separator);
    ahead->next = r->sheet->next;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    while (eg_sheet_next(ahead)) {
        const char *name = eg_sheet_cell(ahead, r->columns[AUDIO]);
        if ((size_t)eg_symbols_add(files, name) < paths->len) continue;
        const char *dot = eg_extension_rank(name, eg_audio_extensions) < 0 ? "." : "";
        g_ptr_array_add(paths, g_strdelimit(g_strconcat(*name ? name : "row", dot, nullptr), "\\", '/'));
    }
    return eg_ids_of_files((const char *const *)paths->pdata, paths->len);
}

eg_corpus *eg_manifest_read(const char *path, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    eg_auto reader *r = open_manifest(path, opts, err);
    if (!r) return nullptr;
    eg_auto eg_symbols *files = eg_symbols_new();
    eg_auto eg_symbols *recordings = list_files(r, files);
    g_autofree size_t *uses = g_new0(size_t, eg_symbols_count(files));
    eg_auto eg_corpus *corpus = eg_corpus_new(0, nullptr);
    if (r->columns[TEXT] < 0 && !opts->audio_only)
        eg_corpus_warn(corpus, "%s has no column of transcripts; call it \"text\", or name it with -columns", path);
    g_autoptr(GHashTable) seen = new_seen(r->sheet);
    while (next_new_row(r, seen)) {
        const int32_t file = eg_symbols_find(files, cell_of(r, AUDIO));
        const char *recording = eg_symbols_name(recordings, file);
        const bool is_part = *cell_of(r, START) || *cell_of(r, END);
        const bool has_id = *cell_of(r, ID) && r->columns[ID] != r->columns[AUDIO];
        uses[file]++;
        g_autofree char *id = has_id                      ? eg_as_field(cell_of(r, ID))
                              : is_part || uses[file] > 1 ? g_strdup_printf("%s-%04zu", recording, uses[file])
                                                          : g_strdup(recording);
        if ((corpus->count % 256 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) ||
            !add_row(r, corpus, id, is_part ? recording : nullptr, err))
            return nullptr;
    }
    return eg_ref(corpus);
}
