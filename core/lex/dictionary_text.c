/* Dictionaries as text: JANUS's lists, and the plain lines of CMUdict, Kaldi and HTK. */
#include "core/lex/dictionary.h"

#include "core/base/text.h"

enum { LONGEST_NAME = 1000 };

const eg_dictionary_opts eg_dictionary_defaults = {.encoding = "utf-8"};
const eg_opt eg_dictionary_spec[] = {
    {"-encoding", EG_TEXT, offsetof(eg_dictionary_opts, encoding), 0, 0,
     "of a file with no byte-order mark, as latin1"},
    {"-newPhones", EG_CHOICE, offsetof(eg_dictionary_opts, new_phones), 0, 0,
     "what to do with unknown phones; auto adds them if there are no phones yet", "auto|add|refuse"},
    {"-replace", EG_BOOL, offsetof(eg_dictionary_opts, replace), 0, 0, "forget the words that are there now"},
    {}};

typedef struct {
    eg_dictionary *dictionary;
    bool adds_phones, commit;
    GPtrArray *fields, *items, *parts; /* scratch for the three levels of a JANUS line */
    eg_unit units[EG_LONGEST_PRONUNCIATION];
    size_t count;
} parser;

static void clear_parser(parser *p) {
    g_ptr_array_unref(p->fields);
    g_ptr_array_unref(p->items);
    g_ptr_array_unref(p->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static parser new_parser(eg_dictionary *dictionary, bool adds_phones, bool commit) {
    return (parser){dictionary, adds_phones, commit, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
}

static bool take_phone(parser *p, char *name, GError **err) {
    if (p->count == EG_LONGEST_PRONUNCIATION)
        return eg_fail(err, EG_EFORMAT, "a pronunciation can have at most %d phones", EG_LONGEST_PRONUNCIATION);
    eg_symbols *phones = p->dictionary->phones;
    int32_t phone = eg_phones_find(phones, name);
    if (phone >= 0) return p->units[p->count++] = (eg_unit){(int16_t)phone, 0}, true;
    if (p->adds_phones && !eg_records_add(&eg_phone_records, phones, (const char *[]){name}, 1, err)) return false;
    if ((phone = eg_phones_find_unstressed(phones, name)) < 0) return eg_phones_need(phones, name, err), false;
    p->units[p->count++] = (eg_unit){(int16_t)phone, 0};
    return true;
}

static bool finish_variant(parser *p, const char *name, const char *probability, GError **err) {
    double value = 1;
    if (!*name || strlen(name) > LONGEST_NAME)
        return eg_fail(err, EG_EFORMAT, "a word has 1 to %d bytes", LONGEST_NAME);
    if (p->count == 0)
        return eg_fail(err, EG_EFORMAT, "\"%.60s\" has no phones; put them after it, with spaces between", name);
    if (probability && !(eg_parse_real(probability, &value) && value >= 0 && value <= 1))
        return eg_fail(err, EG_EFORMAT, "the probability of \"%s\" must be from 0 to 1, not %s", name, probability);
    if (p->commit) eg_dictionary_add(p->dictionary, name, p->units, p->count, MAX((float)value, 1e-10F));
    return true;
}

static bool take_janus_unit(parser *p, char *unit, bool is_plain, GError **err) {
    if (is_plain || !strpbrk(unit, " \t{\\\"")) return take_phone(p, unit, err);
    if (!eg_list_split(unit, p->parts, err)) return false;
    if (p->parts->len == 0) return eg_fail(err, EG_EFORMAT, "a unit is empty");
    if (!take_phone(p, p->parts->pdata[0], err)) return false;
    for (size_t i = 1; i < p->parts->len; i++) {
        const int32_t tag = eg_symbols_need(p->dictionary->tags, p->parts->pdata[i], "tag", err);
        if (tag < 0) return false;
        p->units[p->count - 1].tags |= (uint16_t)(1U << tag);
    }
    return true;
}

static bool parse_janus(parser *p, char **fields, size_t count, GError **err) {
    if (count < 2 || count > 3)
        return eg_fail(err, EG_EFORMAT, "expected \"%s\", as on the other lines", eg_dictionary_records.form);
    const bool is_plain = !strpbrk(fields[1], "{\\\"");
    if (!eg_list_split(fields[1], p->items, err)) return false;
    p->count = 0;
    for (size_t i = 0; i < p->items->len; i++)
        if (!take_janus_unit(p, p->items->pdata[i], is_plain, err)) return false;
    return finish_variant(p, fields[0], count == 3 ? fields[2] : nullptr, err);
}

static bool add_record(void *dictionary, char **fields, size_t count, bool commit, GError **err) {
    g_auto(parser) p = new_parser(dictionary, false, commit);
    return parse_janus(&p, fields, count, err);
}

static const eg_symbols *variant_names(const void *dictionary) { return ((const eg_dictionary *)dictionary)->names; }

static void format_variant(const void *set, int32_t item, GString *record) {
    const eg_dictionary *dictionary = set;
    const eg_variant *variant = eg_dictionary_variant(dictionary, item);
    const eg_unit *units = eg_dictionary_units(dictionary, variant);
    eg_list_append(record, eg_symbols_name(dictionary->names, item));
    eg_list_open(record);
    for (const eg_unit *unit = units; unit < units + variant->unit_count; unit++) {
        const char *phone = eg_symbols_name(dictionary->phones, unit->phone);
        const bool nested = unit->tags || strpbrk(phone, " \t{\\\"");
        if (nested) eg_list_open(record);
        eg_list_append(record, phone);
        for (int32_t tag = 0; unit->tags >> tag; tag++)
            if (unit->tags >> tag & 1) eg_list_append(record, eg_symbols_name(dictionary->tags, tag));
        if (nested) eg_list_close(record);
    }
    eg_list_close(record);
    if (variant->probability < 1) eg_list_append_float(record, variant->probability);
}

const eg_records eg_dictionary_records = {
    "word {phone...} ?probability?", 2, 3, add_record, variant_names, format_variant};

/* What a file's lines have in common. */
typedef struct {
    bool janus;
    bool tabbed;      /* a tab ends every word, so words may hold spaces */
    char separator;   /* or a comma or semicolon does, as spreadsheets save them; else 0 */
    bool probability; /* every line has one, so a bare 1 is not a phone */
} form;

typedef struct {
    char *text;
    size_t number;
} line;

/* CMUdict has the words ;SEMI-COLON and #HASH-MARK. */
static bool is_comment(const char *text) {
    return (text[0] == ';' || text[0] == '#') && (text[1] == text[0] || !text[1] || g_ascii_isspace(text[1]));
}

/* The comma or semicolon between a word and its first phone, or 0. */
static char separator_in(const char *text) {
    const char *at = text + 1 + strcspn(text + 1, ",; \t");
    return *at == ',' || *at == ';' ? *at : '\0';
}

/* Changes 0,5 to 0.5. */
static void point_decimal(char *field) {
    if (g_ascii_isdigit(*field) && field[1] == ',' && g_ascii_isdigit(field[2])) field[1] = '.';
}

/* Whether a probability and three numbers about silence come first, as Kaldi and the Montreal Forced Aligner write. */
static bool has_four_columns(char *text) {
    for (int i = 0; i < 4; i++) {
        char *end = nullptr;
        point_decimal(text);
        if (!g_ascii_isdigit(*text) || g_ascii_strtod(text, &end) > (i < 2 ? 1 : HUGE_VAL) ||
            eg_skip_spaces(end) == end)
            return false;
        text = eg_skip_spaces(end);
    }
    return *text != '\0';
}

static bool has_probability(char *text) {
    char *second = eg_skip_spaces(text + strcspn(text, " \t")), *end = nullptr;
    if (!g_ascii_isdigit(*second)) return false;
    point_decimal(second);
    const double value = g_ascii_strtod(second, &end);
    return value <= 1 && *end && eg_skip_spaces(end) > end;
}

static form form_of(const GArray *lines) {
    size_t braced = 0, tabbed = 0, weighted = 0, separated = 0, records = 0;
    const char separator = separator_in(g_array_index(lines, line, 0).text);
    for (size_t i = 0; i < lines->len; i++) {
        char *text = g_array_index(lines, line, i).text;
        if (*text == ';') continue;
        const char *close = strrchr(text, '}');
        records++;
        braced += close && strchr(text, '{') && !close[1 + strspn(close + 1, " \t0123456789.e-")];
        tabbed += strchr(text, '\t') != nullptr;
        separated += separator && separator_in(text) == separator;
        weighted += weighted + 1 == records && has_probability(text);
    }
    return (form){2 * braced > records, tabbed == records, separated == records && !tabbed ? separator : '\0',
                  weighted == records};
}

static bool parse_plain(parser *p, char *text, form is, GError **err) {
    if (is.separator) g_strdelimit(text + 1, (char[]){is.separator, '\0'}, '\t');
    const char *name =
        (is.tabbed || is.separator) && strchr(text, '\t') ? g_strchomp(strsep(&text, "\t")) : eg_next_field(&text);
    const char *probability = nullptr;
    p->count = 0;
    if (has_four_columns(text = eg_skip_spaces(text))) {
        probability = eg_next_field(&text);
        for (int i = 0; i < 3; i++) eg_next_field(&text);
    }
    for (char *field = nullptr; (field = eg_next_field(&text)) && *field != '#';) {
        double value = 0;
        point_decimal(field);
        const bool is_number = (g_ascii_isdigit(*field) || *field == '.') && eg_parse_real(field, &value);
        const bool is_htk_output = *field == '[' && g_str_has_suffix(field, "]") && *text;
        if (p->count == 0 && is_number && ((is.probability && !probability) || strpbrk(field, ".e"))) {
            if (!probability) probability = field; /* further columns describe the silence around the word */
        } else if ((p->count > 0 || !is_htk_output) && !take_phone(p, field, err)) {
            return false;
        }
    }
    return finish_variant(p, name, probability, err);
}

static bool parse_lines(parser *p, eg_text *text, GError **err) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(line));
    for (char *next = nullptr; (next = eg_text_line(text));)
        if (!is_comment(next)) g_array_append_vals(lines, &(line){next, text->line}, 1);
    if (lines->len == 0) return eg_fail(err, EG_EFORMAT, "%s has no words", text->path);
    const form is = form_of(lines);
    eg_interner_reserve(p->dictionary->names, lines->len);
    eg_interner_reserve(p->dictionary->words, lines->len);
    for (size_t i = 0; i < lines->len; i++) {
        char *record = g_array_index(lines, line, i).text;
        text->line = g_array_index(lines, line, i).number;
        if (is.janus && *record == ';') continue;
        const bool ok = is.janus ? eg_list_split(record, p->fields, err) &&
                                       parse_janus(p, (char **)p->fields->pdata, p->fields->len, err)
                                 : parse_plain(p, record, is, err);
        if (!ok) return eg_text_blame(text, err);
    }
    return true;
}

static void add_names(eg_symbols *into, const eg_symbols *from) {
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(from); i++) eg_symbols_add(into, eg_symbols_name(from, i));
}

bool eg_dictionary_read(eg_dictionary *dictionary, const char *path, const eg_dictionary_opts *opts, GError **err) {
    eg_auto eg_text *text = eg_text_open(path, opts->encoding, err);
    if (!text) return false;
    /* Into a new dictionary with its own copy of the phones, so that an error changes nothing. */
    eg_auto eg_symbols *phones = eg_symbols_new();
    add_names(phones, dictionary->phones);
    eg_auto eg_dictionary *fresh = eg_dictionary_new(phones, dictionary->tags);
    const bool adds_phones =
        opts->new_phones == EG_PHONES_IF_NONE ? eg_symbols_count(phones) == 0 : opts->new_phones == EG_PHONES_ADD;
    g_auto(parser) p = new_parser(fresh, adds_phones, true);
    if (!parse_lines(&p, text, err)) return false;
    add_names(dictionary->phones, phones);
    if (opts->replace || dictionary->variants->len == 0)
        eg_dictionary_swap(dictionary, fresh);
    else
        eg_dictionary_add_all(dictionary, fresh, nullptr);
    return true;
}
