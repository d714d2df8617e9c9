/* The data in a Praat file are its numbers, "texts" and <flags>. All else, as `xmin =` or `item [1]:`, is comment. */
#include "core/corpus/textgrid.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/corpus/textgrid_internal.h"

typedef struct {
    eg_text *text; /* its `next` and `line` are the place of the next datum */
    eg_textgrid *grid;
    GString *datum;
} parser;

static void clear_tier(void *tier) { g_array_unref(((eg_tier *)tier)->intervals); }

static void clear_grid(void *object) {
    eg_textgrid *grid = object;
    g_array_unref(grid->tiers);
    g_string_chunk_free(grid->strings);
}

static void move_to(eg_text *text, const char *place) {
    for (; text->next < place; text->next++)
        text->line += *text->next == '\n' || (*text->next == '\r' && text->next[1] != '\n');
}

static char *end_of_word(char *at) {
    while (*at && *at != '=' && *at != '[' && eg_skip_spaces(at) == at) at++;
    return at;
}

/* Moves to the next datum, and returns its first character; 0 at the end. */
static char peek(eg_text *text) {
    char *at = eg_skip_spaces(text->next);
    for (; *at && !g_ascii_isdigit(*at) && !strchr("\"<-+.", *at); at = eg_skip_spaces(at))
        at = *at == '!'   ? at + strcspn(at, "\r\n")
             : *at == '[' ? at + strcspn(at, "]\r\n")
             : *at == '=' ? at + 1
                          : end_of_word(at);
    move_to(text, at);
    return *at;
}

static bool unexpected(const parser *p, const char *what, GError **err) {
    const char *at = p->text->next;
    if (!*at) return eg_text_fail(p->text, err, "the file ends where %s should be; it is cut short", what);
    g_autofree char *line = g_strndup(at, strcspn(at, "\r\n"));
    g_autofree char *found = g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), 40));
    return eg_text_fail(p->text, err, "expected %s, not %s", what, g_strchomp(found));
}

static bool take_number(const parser *p, const char *what, double *value, GError **err) {
    peek(p->text);
    const char *end = end_of_word(p->text->next);
    g_string_append_len(g_string_truncate(p->datum, 0), p->text->next, end - p->text->next);
    if (!eg_parse_real(p->datum->str, value)) return unexpected(p, what, err);
    move_to(p->text, end);
    return true;
}

static bool take_times(const parser *p, double *start, double *end, GError **err) {
    return take_number(p, "a start time", start, err) && take_number(p, "an end time", end, err);
}

static bool take_text(const parser *p, const char *what, const char **value, GError **err) {
    if (peek(p->text) != '"') return unexpected(p, what, err);
    g_string_truncate(p->datum, 0);
    char *at = p->text->next + 1;
    for (; *at && (*at != '"' || at[1] == '"'); at++) {
        at += *at == '"' || (*at == '\r' && at[1] == '\n');
        g_string_append_c(p->datum, *at == '\r' ? '\n' : *at);
    }
    if (!*at || (at[1] && eg_skip_spaces(at + 1) == at + 1))
        return eg_text_fail(p->text, err, "this text is not closed properly; a quote inside one is written twice");
    move_to(p->text, at + 1);
    *value = g_string_chunk_insert(p->grid->strings, p->datum->str);
    return true;
}

static eg_tier *take_tier_head(const parser *p, GError **err) {
    eg_tier tier = {};
    const char *class = "";
    if (!take_text(p, "a tier's class in quotes", &class, err)) return nullptr;
    tier.of_points = strcmp(class, "TextTier") == 0;
    if (!tier.of_points && strcmp(class, "IntervalTier") != 0)
        return (void)eg_text_fail(p->text, err, "a tier is an IntervalTier or a TextTier, not \"%s\"", class), nullptr;
    if (!take_text(p, "a tier's name in quotes", &tier.name, err) || !take_times(p, &tier.start, &tier.end, err))
        return nullptr;
    tier.intervals = g_array_new(false, false, sizeof(eg_tier_entry));
    g_array_append_val(p->grid->tiers, tier);
    return &g_array_index(p->grid->tiers, eg_tier, p->grid->tiers->len - 1);
}

static bool take_interval(const parser *p, const eg_tier *tier, GError **err) {
    eg_tier_entry interval = {};
    if (tier->of_points ? !take_number(p, "a time", &interval.start, err)
                        : !take_times(p, &interval.start, &interval.end, err))
        return false;
    if (tier->of_points) interval.end = interval.start;
    interval.line = p->text->line;
    if (!take_text(p, "a label in quotes", &interval.label, err)) return false;
    g_array_append_val(tier->intervals, interval);
    return true;
}

static bool take_tier(const parser *p, GError **err) {
    const eg_tier *tier = take_tier_head(p, err);
    double count = 0;
    if (!tier || !take_number(p, "the number of intervals", &count, err)) return false;
    const size_t line = p->text->line;
    while (peek(p->text) && peek(p->text) != '"')
        if (!take_interval(p, tier, err)) return false;
    if (tier->intervals->len == count) return true;
    p->text->line = line;
    return eg_text_fail(p->text, err, "tier \"%s\" should have %g entries, but has %u", tier->name, count,
                        tier->intervals->len);
}

static bool take_tiers(const parser *p, GError **err) {
    if (peek(p->text) == '<') {
        if (g_str_has_prefix(p->text->next, "<absent>")) return true;
        move_to(p->text, end_of_word(p->text->next));
    }
    double count = 0;
    if (!take_number(p, "the number of tiers", &count, err)) return false;
    while (p->grid->tiers->len < count)
        if (!take_tier(p, err)) return false;
    return !peek(p->text) || eg_text_fail(p->text, err, "more follows the %g tiers that the file declares", count);
}

/* The heads of all tiers, and then every interval after its tier's number. */
static bool take_chronological(const parser *p, GError **err) {
    GArray *tiers = p->grid->tiers;
    double number = 0;
    if (!take_number(p, "the number of tiers", &number, err)) return false;
    while (tiers->len < number)
        if (!take_tier_head(p, err)) return false;
    while (peek(p->text)) {
        if (!take_number(p, "a tier's number", &number, err)) return false;
        if (number < 1 || number > tiers->len) return eg_text_fail(p->text, err, "there is no tier %g", number);
        if (!take_interval(p, &g_array_index(tiers, eg_tier, (size_t)number - 1), err)) return false;
    }
    return true;
}

static bool take_grid(const parser *p, GError **err) {
    const char *type = "", *class = "";
    take_text(p, "", &type, nullptr);
    const bool is_chronological = g_str_has_prefix(type, "Praat chronological TextGrid");
    if (g_str_has_prefix(type, "ooTextFile")) take_text(p, "", &class, nullptr);
    if (!is_chronological && strcmp(class, "TextGrid") != 0)
        return eg_fail(err, EG_EFORMAT, "%s is not a TextGrid: it does not start as Praat's do", p->text->path);
    return take_times(p, &p->grid->start, &p->grid->end, err) &&
           (is_chronological ? take_chronological : take_tiers)(p, err);
}

eg_textgrid *eg_textgrid_read(const char *path, const char *encoding, GError **err) {
    g_autoptr(GBytes) saved = eg_file_read(path, err);
    g_autoptr(GBytes) bytes = saved ? eg_textgrid_as_text(saved, path, err) : nullptr;
    if (!bytes) return nullptr;
    eg_auto eg_text *text = eg_text_from_bytes(bytes, path, encoding, err);
    if (!text) return nullptr;
    text->line = 1;
    eg_auto eg_textgrid *grid = eg_object_new(sizeof *grid, clear_grid);
    grid->tiers = g_array_new(false, false, sizeof(eg_tier));
    g_array_set_clear_func(grid->tiers, clear_tier);
    grid->strings = g_string_chunk_new(4096);
    g_autoptr(GString) datum = g_string_new(nullptr);
    return take_grid(&(parser){text, grid, datum}, err) ? eg_ref(grid) : nullptr;
}
