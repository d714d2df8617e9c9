/* feat.params: names and values in turn. What it leaves out has the defaults of PocketSphinx 5prealpha. */
#include "core/import/internal.h"

#include "core/base/text.h"

#define FIELD(name) offsetof(eg_sphinx_settings, name)
static const eg_opt rows[] = {{"-samprate", EG_REAL, FIELD(samprate), EG_LOWEST_RATE, EG_HIGHEST_RATE},
                              {"-frate", EG_INT, FIELD(frate), 1, 1000},
                              {"-wlen", EG_REAL, FIELD(wlen), 0.002, 0.25},
                              {"-alpha", EG_REAL, FIELD(alpha), 0, 1},
                              {"-remove_dc", EG_BOOL, FIELD(remove_dc)},
                              {"-nfft", EG_INT, FIELD(nfft), 0, 65536},
                              {"-nfilt", EG_INT, FIELD(nfilt), 1, 256},
                              {"-lowerf", EG_REAL, FIELD(lowerf), 0, 1e6},
                              {"-upperf", EG_REAL, FIELD(upperf), 0, 1e6},
                              {"-round_filters", EG_BOOL, FIELD(round_filters)},
                              {"-unit_area", EG_BOOL, FIELD(unit_area)},
                              {"-doublebw", EG_BOOL, FIELD(doublebw)},
                              {"-remove_noise", EG_BOOL, FIELD(remove_noise)},
                              {"-transform", EG_CHOICE, FIELD(transform), .detail = "legacy|dct|htk"},
                              {"-ncep", EG_INT, FIELD(ncep), 2, 256},
                              {"-ceplen", EG_INT, FIELD(ncep), 2, 256},
                              {"-lifter", EG_INT, FIELD(lifter), 0, 1000},
                              {"-cmn", EG_CHOICE, FIELD(cmn), .detail = "none|batch|current|live|prior"},
                              {"-cmninit", EG_TEXT, FIELD(cmninit)},
                              {"-varnorm", EG_BOOL, FIELD(varnorm)},
                              {"-agc", EG_CHOICE, FIELD(agc), .detail = "none|max|emax"},
                              {"-feat", EG_CHOICE, FIELD(feat), .detail = EG_SPHINX_FEATURES},
                              {"-svspec", EG_TEXT, FIELD(svspec)},
                              {"-ldadim", EG_INT, FIELD(ldadim), 0, EG_MAX_DIMENSIONS},
                              {}};

/* These change nothing that the Gaussians see, or are plain from the other files. */
static const char *const ignored[] = {"-model",         "-dither",
                                      "-seed",          "-remove_silence",
                                      "-vad_prespeech", "-vad_postspeech",
                                      "-vad_threshold", "-vad_startspeech",
                                      "-input_endian",  "-verbose",
                                      "-agcthresh",     "-lda",
                                      "-warp_type",     nullptr};

static const eg_sphinx_settings defaults = {.samprate = 16000,
                                            .frate = 100,
                                            .wlen = 0.025625,
                                            .alpha = 0.97,
                                            .nfft = -1,
                                            .nfilt = 40,
                                            .lowerf = 133.33334,
                                            .upperf = 6855.4976,
                                            .round_filters = true,
                                            .unit_area = true,
                                            .remove_noise = true,
                                            .ncep = 13,
                                            .cmn = EG_NO_CMN + 1};

static bool parse_choice(const char *name, const char *choices, const char *value, int *choice, GError **err) {
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (*choice = 0; names[*choice]; ++*choice)
        if (g_ascii_strcasecmp(names[*choice], value) == 0) return true;
    g_autofree char *list = g_strjoinv(", ", names);
    return eg_fail(err, EG_EFORMAT, "%s must be one of %s; not \"%.60s\"", name, list, value);
}

static bool parse_value(eg_sphinx_settings *settings, const eg_opt *row, const char *value, GError **err) {
    void *field = (char *)settings + row->offset;
    int choice = 0;
    double number = 0;
    switch (row->kind) {
    case EG_TEXT: *(const char **)field = g_string_chunk_insert(settings->texts, value); return true;
    case EG_CHOICE: return parse_choice(row->name, row->detail, value, field, err);
    case EG_BOOL:
        if (!parse_choice(row->name, "no|yes|false|true|0|1", value, &choice, err)) return false;
        *(bool *)field = choice % 2;
        return true;
    default:
        if (!eg_parse_real(value, &number) || (row->kind == EG_INT && number != floor(number)))
            return eg_fail(err, EG_EFORMAT, "%s must be a %snumber, not \"%.60s\"", row->name,
                           row->kind == EG_INT ? "whole " : "", value);
        if (!eg_check_range(row->name, number, row->lowest, row->highest, err)) return false;
        if (row->kind == EG_INT) *(int *)field = (int)number;
        if (row->kind == EG_REAL) *(double *)field = number;
        return true;
    }
}

static bool apply(eg_sphinx_settings *settings, const char *name, const char *value, GError **err) {
    if (!value) return eg_fail(err, EG_EFORMAT, "%.60s has no value", name);
    for (const eg_opt *row = rows; row->name; row++)
        if (strcmp(row->name, name) == 0) return parse_value(settings, row, value, err);
    return g_strv_contains(ignored, name) ||
           eg_fail(err, EG_EFORMAT, "\"%.60s\" is not a feature setting that can be imported", name);
}

static bool read_file(eg_sphinx_settings *settings, const char *path, GError **err) {
    eg_auto eg_text *text = eg_text_open(path, nullptr, err);
    for (char *line = nullptr; text && (line = eg_text_line(text));)
        for (const char *name = nullptr; (name = eg_next_field(&line)) && *name != '#';)
            if (!apply(settings, name, eg_next_field(&line), err)) return eg_text_blame(text, err);
    return text != nullptr;
}

static void clear_settings(void *object) { g_string_chunk_free(((eg_sphinx_settings *)object)->texts); }

eg_sphinx_settings *eg_sphinx_read_settings(const char *path, const char *const *overrides, GError **err) {
    eg_auto eg_sphinx_settings *settings = eg_object_new(sizeof *settings, clear_settings);
    *settings = defaults;
    settings->texts = g_string_chunk_new(256);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !read_file(settings, path, err)) return nullptr;
    for (const char *const *pair = overrides; pair && *pair; pair += 2)
        if (!apply(settings, pair[0], pair[1], err)) return (void)eg_fail_within(err, "-settings: "), nullptr;
    /* Without the setting there are 512 points, if they hold the window; 0 asks for the fewest that do. */
    if (settings->nfft <= 0)
        for (settings->nfft = settings->nfft < 0 ? 512 : 2;
             settings->nfft < lround(settings->wlen * settings->samprate);)
            settings->nfft *= 2;
    return eg_ref(settings);
}
