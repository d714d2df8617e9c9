#include "core/base/text.h"
#include "core/search/slf.h"

#include <math.h>

static constexpr double LONGEST_SECONDS = 1e5;
static constexpr double HIGHEST_SCORE = 1e12;

/* The fields that matter. On a line, each has a value or is NAN. */
enum {
    NODE,
    TIME,
    LINK,
    FROM,
    TO,
    VARIANT,
    ACOUSTIC,
    LANGUAGE,
    PRONUNCIATION,
    NODES,
    LINKS,
    FIRST,
    LAST,
    BASE,
    LM_SCALE,
    AC_SCALE,
    PR_SCALE,
    TIME_SCALE,
    PENALTY,
    FIELD_COUNT
};

typedef struct {
    const char *name, *long_name;
    double lowest, highest;
    bool is_whole;
} field;

static const field fields[FIELD_COUNT] = {
    [NODE] = {"I", "NODE", 0, INT32_MAX, true},
    [TIME] = {"t", "time", 0, HIGHEST_SCORE},
    [LINK] = {"J", "LINK", 0, INT32_MAX, true},
    [FROM] = {"S", "START", 0, INT32_MAX, true},
    [TO] = {"E", "END", 0, INT32_MAX, true},
    [VARIANT] = {"v", "var", 0, INT32_MAX, true},
    [ACOUSTIC] = {"a", "acoustic", -HIGHEST_SCORE, HIGHEST_SCORE},
    [LANGUAGE] = {"l", "language", -HIGHEST_SCORE, HIGHEST_SCORE},
    [PRONUNCIATION] = {"r", "r", -HIGHEST_SCORE, HIGHEST_SCORE},
    [NODES] = {"N", "NODES", 2, INT32_MAX, true},
    [LINKS] = {"L", "LINKS", 1, INT32_MAX, true},
    [FIRST] = {"start", "start", 0, INT32_MAX, true},
    [LAST] = {"end", "end", 0, INT32_MAX, true},
    [BASE] = {"base", "base", 1.000001, 1e3},
    [LM_SCALE] = {"lmscale", "lmscale", 0, EG_MOST_LM_WEIGHT},
    [AC_SCALE] = {"acscale", "acscale", 0, 1e3},
    [PR_SCALE] = {"prscale", "prscale", 0, 1e3},
    [TIME_SCALE] = {"tscale", "tscale", 1e-9, 1e3},
    [PENALTY] = {"wdpenalty", "wdpenalty", -HIGHEST_SCORE, HIGHEST_SCORE},
};

typedef struct {
    double values[FIELD_COUNT];
    char *word;
} record;

typedef struct {
    bool defined;
    double seconds; /* NAN if not given */
    eg_lattice_word word;
    uint32_t arrivals, departures;
} node;

typedef struct {
    eg_text *text;
    eg_lattice *made;
    double header[FIELD_COUNT];
    node *nodes;
    size_t node_count, defined_count;
    size_t size; /* of the text */
} reader;

static void clear_reader(reader *r) {
    eg_unref(r->text);
    eg_unref(r->made);
    g_free(r->nodes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, clear_reader)

static double or_else(double value, double otherwise) { return isnan(value) ? otherwise : value; }

bool eg_slf_is_silent(const char *written) {
    static const char *const names[] = {"!NULL", "!SENT_START", "!SENT_END", "!ENTER", "!EXIT", "<s>", "</s>", "<sil>"};
    for (size_t i = 0; (*written == '!' || *written == '<') && i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(written, names[i]) == 0) return true;
    return false;
}

static bool parse_field(const reader *r, char *name, record *line, GError **err) {
    char *value = strchr(name, '=');
    if (!value || !value[1]) return eg_text_fail(r->text, err, "expected NAME=VALUE, but found \"%s\"", name);
    *value++ = 0;
    if (strcmp(name, "SUBLAT") == 0)
        return eg_text_fail(r->text, err, "sub-lattices cannot be read; expand them first");
    if (strcmp(name, "W") == 0 || strcmp(name, "WORD") == 0) line->word = value;
    for (const field *known = fields; known < fields + FIELD_COUNT; known++) {
        if (strcmp(name, name[0] && name[1] ? known->long_name : known->name) != 0) continue;
        double *number = &line->values[known - fields];
        if (!eg_parse_real(value, number) || (known->is_whole && *number != floor(*number)))
            return eg_text_fail(r->text, err, "%s must be a %s, not \"%s\"", name,
                                known->is_whole ? "whole number" : "number", value);
        return (*number >= known->lowest && *number <= known->highest) ||
               eg_text_fail(r->text, err, "%s must be from %.10g to %.10g, not %s", name, known->lowest, known->highest,
                            value);
    }
    return true;
}

/* Takes off quotes and backslashes, in place. A quote that is not closed belongs to the word, as in 'tis. */
static void unquote(char *word) {
    const char *from = word, *end = word + strlen(word);
    if (end - from > 2 && (*from == '"' || *from == '\'') && end[-1] == *from) from++, end--;
    while (from < end) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *word++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 4;
            continue;
        }
        from += *from == '\\' && from + 1 < end;
        *word++ = *from++;
    }
    *word = 0;
}

static bool parse_word(const reader *r, const record *line, eg_lattice_word *word, GError **err) {
    *word = (eg_lattice_word){.kind = EG_LINK_EMPTY};
    if (!line->word || eg_slf_is_silent(line->word)) return true;
    unquote(line->word);
    if (!*line->word || !g_utf8_validate(line->word, -1, nullptr))
        return eg_text_fail(r->text, err, "the octal escapes in a word must spell UTF-8");
    const int32_t spelling = eg_symbols_add(r->made->strings, line->word);
    *word = (eg_lattice_word){spelling, spelling, spelling, EG_LINK_WORD};
    if (line->values[VARIANT] > 1) {
        g_autofree char *variant = g_strdup_printf("%s(%d)", line->word, (int)line->values[VARIANT]);
        word->variant = eg_symbols_add(r->made->strings, variant);
    }
    return true;
}

/* null on error. */
static node *node_numbered(const reader *r, double number, const char *name, GError **err) {
    if (number < (double)r->node_count) return &r->nodes[(size_t)number];
    if (isnan(number))
        (void)eg_text_fail(r->text, err, "the link has no %s=", name);
    else
        (void)eg_text_fail(r->text, err, "%s=%.0f, but the nodes are 0 to %zu", name, number, r->node_count - 1);
    return nullptr;
}

static bool add_node(reader *r, const record *line, GError **err) {
    node *added = node_numbered(r, line->values[NODE], "I", err);
    if (!added) return false;
    if (added->defined) return eg_text_fail(r->text, err, "node %.0f is defined twice", line->values[NODE]);
    added->defined = true;
    added->seconds = line->values[TIME] * or_else(r->header[TIME_SCALE], 1);
    r->defined_count++;
    if (added->seconds > LONGEST_SECONDS)
        return eg_text_fail(r->text, err, "times are in seconds, and at most %.0f", LONGEST_SECONDS);
    return parse_word(r, line, &added->word, err);
}

static double to_cost(const reader *r, double score) {
    return isnan(score) || score == 0 ? 0 : -score * (isnan(r->header[BASE]) ? 1 : log(r->header[BASE]));
}

static bool add_link(reader *r, const record *line, GError **err) {
    node *from = node_numbered(r, line->values[FROM], "S", err);
    node *to = from ? node_numbered(r, line->values[TO], "E", err) : nullptr;
    if (!to) return false;
    if (!from->defined || !to->defined) return eg_text_fail(r->text, err, "a link must come after both its nodes");
    if (to->seconds < from->seconds) return eg_text_fail(r->text, err, "the link ends before it starts");
    eg_lattice_word word = to->word;
    if (line->word && !parse_word(r, line, &word, err)) return false;
    double acoustic = or_else(r->header[AC_SCALE], 1) * to_cost(r, line->values[ACOUSTIC]);
    const double pronunciation = to_cost(r, line->values[PRONUNCIATION]), scale = or_else(r->header[PR_SCALE], 1);
    if (word.kind == EG_LINK_WORD && scale == or_else(r->header[LM_SCALE], 1))
        word.pronunciation = (float)pronunciation;
    else
        acoustic += scale * pronunciation;
    from->departures++;
    to->arrivals++;
    const eg_link link = {(uint32_t)(from - r->nodes), (uint32_t)(to - r->nodes),
                          eg_intern(r->made->words, &word, sizeof word), (float)acoustic,
                          (float)to_cost(r, line->values[LANGUAGE])};
    return eg_lattice_add_link(r->made, link, err);
}

static bool add_header(reader *r, const record *line, GError **err) {
    if (r->defined_count > 0)
        return eg_text_fail(r->text, err, "expected a node (I=) or a link (J=); a file holds one lattice");
    for (size_t i = 0; i < FIELD_COUNT; i++) r->header[i] = or_else(line->values[i], r->header[i]);
    return true;
}

static bool make_nodes(reader *r, GError **err) {
    if (isnan(r->header[NODES]) || isnan(r->header[LINKS]))
        return eg_text_fail(r->text, err, "N= and L= must come before the nodes and links");
    if (r->header[NODES] > (double)r->size)
        return eg_text_fail(r->text, err, "the file is too short for N=%.0f nodes", r->header[NODES]);
    r->node_count = (size_t)r->header[NODES];
    r->nodes = eg_alloc(r->node_count + 1, sizeof(node), err);
    return r->nodes != nullptr;
}

static bool read_line(reader *r, char *cursor, GError **err) {
    record line = {};
    for (size_t i = 0; i < FIELD_COUNT; i++) line.values[i] = NAN;
    for (char *next = nullptr; *cursor != '#' && (next = eg_next_field(&cursor));)
        if (!parse_field(r, next, &line, err)) return false;
    if (isnan(line.values[NODE]) && isnan(line.values[LINK])) return add_header(r, &line, err);
    return (r->nodes || make_nodes(r, err)) &&
           (isnan(line.values[LINK]) ? add_node(r, &line, err) : add_link(r, &line, err));
}

/* The node that the header names, or else the only one where paths start, or end. */
static bool find_terminal(const reader *r, int which, uint32_t *found, GError **err) {
    size_t count = 0;
    for (uint32_t i = 0; i < r->node_count; i++) {
        const bool starts = !r->nodes[i].arrivals, ends = !r->nodes[i].departures;
        if (isnan(r->header[which]) ? starts == ends || starts != (which == FIRST) : i != r->header[which]) continue;
        *found = i;
        count++;
    }
    return count == 1 || eg_fail(err, EG_EFORMAT, "%zu nodes could be the lattice's %s; name one with %s=", count,
                                 fields[which].name, fields[which].name);
}

/* Numbers the nodes so that links lead upwards, and finds how many links deep each is. A file that is in order keeps
 * its numbers. Links into the first node or out of the last are on no path, and must have gone. */
static bool sort_nodes(reader *r, uint32_t first, uint32_t last, uint32_t *numbers, uint32_t *depths, GError **err) {
    const eg_lattice *made = r->made;
    g_autofree uint32_t *starts = eg_lattice_link_starts(made), *waiting = g_new0(uint32_t, made->node_count);
    g_autoptr(GArray) ready = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < made->link_count; i++) waiting[made->links[i].to]++;
    uint32_t count = 0;
    for (int64_t scan = -1; scan < (int64_t)made->node_count; scan++) {
        const uint32_t root = scan < 0 ? first : (uint32_t)scan;
        if (!waiting[root] && root != last && scan != first) g_array_append_val(ready, root);
        while (ready->len > 0) {
            const uint32_t next = g_array_index(ready, uint32_t, ready->len - 1);
            g_array_set_size(ready, ready->len - 1);
            numbers[next] = count++;
            for (const eg_link *link = made->links + starts[next]; link < made->links + starts[next + 1]; link++) {
                depths[link->to] = MAX(depths[link->to], depths[next] + 1);
                if (--waiting[link->to] == 0 && link->to <= scan && link->to != last)
                    g_array_append_val(ready, link->to);
            }
        }
    }
    numbers[last] = count++;
    return count == made->node_count || eg_fail(err, EG_EFORMAT, "the links form a cycle, which a lattice cannot have");
}

/* Frames are 10 ms if all times allow it, and else 1 ms. If any node has no time, each link counts as a frame. */
static double set_frames(const reader *r, const uint32_t *depths) {
    double shift = EG_USUAL_SHIFT;
    bool timed = true;
    for (size_t i = 0; i < r->made->node_count; i++) {
        timed &= !isnan(r->nodes[i].seconds);
        if (fabs(remainder(r->nodes[i].seconds, EG_USUAL_SHIFT)) > 1e-4) shift = EG_USUAL_SHIFT / 10;
    }
    for (size_t i = 0; i < r->made->node_count; i++)
        r->made->frames[i] = timed ? (uint32_t)lround(r->nodes[i].seconds / shift) : depths[i];
    return shift;
}

/* A word on the first node needs a link of its own, from one more node. */
static bool link_first_word(reader *r, uint32_t *first, GError **err) {
    const node *old = &r->nodes[*first];
    if (old->word.kind == EG_LINK_EMPTY) return true;
    const eg_link link = {(uint32_t)r->made->node_count++, *first,
                          eg_intern(r->made->words, &old->word, sizeof old->word)};
    *first = link.from;
    return eg_lattice_add_link(r->made, link, err);
}

static eg_lattice *finish(reader *r, eg_slf_header *header, GError **err) {
    eg_lattice *made = r->made;
    if (!r->nodes) return eg_fail_null(err, EG_EFORMAT, "it has no nodes or links, so it is not an SLF lattice");
    if (r->defined_count != r->node_count || (double)made->link_count != r->header[LINKS])
        return eg_fail_null(err, EG_EFORMAT, "it has %zu nodes and %zu links, but its header says N=%zu L=%.0f",
                            r->defined_count, made->link_count, r->node_count, r->header[LINKS]);
    uint32_t first = 0, last = 0;
    if (!find_terminal(r, FIRST, &first, err) || !find_terminal(r, LAST, &last, err)) return nullptr;
    if (first == last) return eg_fail_null(err, EG_EFORMAT, "the lattice starts and ends at the same node");
    size_t kept = 0;
    for (size_t i = 0; i < made->link_count; i++)
        if (made->links[i].to != first && made->links[i].from != last) made->links[kept++] = made->links[i];
    made->link_count = kept;
    made->node_count = r->node_count;
    if (!link_first_word(r, &first, err)) return nullptr;
    g_autofree uint32_t *numbers = g_new(uint32_t, made->node_count), *depths = g_new0(uint32_t, made->node_count);
    made->frames = g_new0(uint32_t, made->node_count);
    for (uint32_t i = 0; i < made->node_count; i++) numbers[i] = i;
    eg_lattice_renumber(made, numbers);
    if (!sort_nodes(r, first, last, numbers, depths, err)) return nullptr;
    *header = (eg_slf_header){{or_else(r->header[LM_SCALE], 1), to_cost(r, r->header[PENALTY])}, set_frames(r, depths)};
    if (fabs(header->weights.word_penalty) > EG_MOST_PENALTY)
        return eg_fail_null(err, EG_EFORMAT, "wdpenalty must be within %d of 0", EG_MOST_PENALTY);
    eg_lattice_renumber(made, numbers);
    return eg_lattice_prune(made, &header->weights, INFINITY, err);
}

eg_lattice *eg_slf_read(const char *path, const char *encoding, eg_slf_header *header, GError **err) {
    g_auto(reader) r = {eg_text_open(path, encoding, err), eg_lattice_new(nullptr)};
    if (!r.text) return nullptr;
    r.size = strlen(r.text->next);
    for (size_t i = 0; i < FIELD_COUNT; i++) r.header[i] = NAN;
    for (char *line = nullptr; (line = eg_text_line(r.text));)
        if (*line != '#' && !read_line(&r, line, err)) return nullptr;
    eg_lattice *lattice = finish(&r, header, err);
    if (!lattice) g_prefix_error(err, "%s: ", path);
    return lattice;
}
