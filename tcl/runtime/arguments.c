/* The words of a call as checked C values. */
#include "tcl/runtime/internal.h"

#include "core/base/text.h"

#include <math.h>

static void free_held(void *holder) { g_free(*(void **)holder); }

/* Keeps memory from g_malloc until the call ends. */
static void *keep_memory(eg_call *c, void *memory) {
    void **holder = eg_call_keep(c, eg_object_new(sizeof *holder, free_held));
    return *holder = memory;
}

void *eg_call_keep(eg_call *c, void *object) {
    g_ptr_array_add(c->scratch, object);
    return object;
}

static const char *text_of(eg_call *c, Tcl_Obj *word) { return keep_memory(c, eg_tcl_to_utf8(word)); }

static bool wrong(eg_call *c, const eg_arg *as, const char *expected, Tcl_Obj *word) {
    return eg_fail(c->err, EG_EARG, "%s must be %s, not \"%.60s\"", as->name, expected, text_of(c, word));
}

static bool convert_integer(eg_call *c, const eg_arg *as, Tcl_Obj *word, eg_value *value) {
    /* Always decimal: Tcl would read 010 as eight. */
    gint64 number = 0;
    if (!g_ascii_string_to_signed(Tcl_GetString(word), 10, G_MININT64, G_MAXINT64, &number, nullptr))
        return wrong(c, as, "a whole number", word);
    const bool is_size = as->kind == EG_SIZE;
    if (!eg_check_range(as->name, (double)number, as->lowest, as->highest, c->err) ||
        !eg_check_range(as->name, (double)number, is_size ? 0 : -INT_MAX, is_size ? 1e15 : INT_MAX, c->err))
        return false;
    if (is_size)
        value->size = (size_t)number;
    else
        value->integer = (int)number;
    return true;
}

static bool convert_real(eg_call *c, const eg_arg *as, Tcl_Obj *word, double *real) {
    const bool is_number = word->bytes ? eg_parse_real(word->bytes, real)
                                       : Tcl_GetDoubleFromObj(nullptr, word, real) == TCL_OK && isfinite(*real);
    if (!is_number) return wrong(c, as, "a finite number", word);
    return eg_check_range(as->name, *real, as->lowest, as->highest, c->err);
}

static bool convert_time(eg_call *c, const eg_arg *as, Tcl_Obj *word, eg_time *time) {
    const char *text = Tcl_GetString(word);
    char *unit = nullptr;
    const double number = g_ascii_strtod(text, &unit);
    const bool in_ms = strcmp(unit, "ms") == 0 || strcmp(unit, "msec") == 0;
    *time = (eg_time){in_ms ? number / 1000 : number, in_ms || strcmp(unit, "s") == 0 || strcmp(unit, "sec") == 0};
    if (unit == text || !(fabs(number) <= 1e12) || (*unit && !time->in_seconds))
        return wrong(c, as, "a time such as 16ms or 2.1s, or a count", word);
    return eg_check_range(as->name, time->value, as->lowest, as->highest, c->err);
}

static int position_among(const char *choices, const char *name) {
    const size_t length = strlen(name);
    for (int position = 0;; position++) {
        const size_t span = strcspn(choices, "|");
        if (span == length && strncmp(choices, name, length) == 0) return position;
        if (!choices[span]) return -1;
        choices += span + 1;
    }
}

static const char *alternatives(eg_call *c, const char *choices) {
    g_auto(GStrv) names = g_strsplit(choices, "|", 0);
    return keep_memory(c, g_strjoinv(" or ", names));
}

static bool convert_file(eg_call *c, const eg_arg *as, Tcl_Obj *word, const char **path) {
    *path = text_of(c, word);
    if (g_str_has_prefix(*path, "~/")) *path = keep_memory(c, g_build_filename(g_get_home_dir(), *path + 2, nullptr));
    return **path || wrong(c, as, "a file's name", word);
}

/* The word itself or, for @file, the file's contents. */
static bool convert_script(eg_call *c, Tcl_Obj *word, const char **script) {
    *script = text_of(c, word);
    if (**script != '@') return true;
    const eg_text *text = eg_call_keep(c, eg_text_open(*script + 1, nullptr, c->err));
    if (text) *script = text->contents;
    return text != nullptr;
}

static bool convert_literal(eg_call *c, const eg_type *type, Tcl_Obj *word, eg_value *value) {
    const char *contents = nullptr;
    if (word->bytes && word->bytes[0] == '@' && !convert_script(c, word, &contents)) return false;
    g_autoptr(Tcl_Obj) literal = eg_tcl_hold(contents ? eg_tcl_text(contents) : word);
    value->object = eg_call_keep(c, type->from_value(literal, c->err));
    value->target = (eg_target){type, value->object, -1};
    return value->object != nullptr;
}

/* A list that has never been printed is left so: printing a matrix would take longer than reading it. */
static bool is_literal(eg_call *c, Tcl_Obj *word) {
    int length = 0;
    if (!word->bytes && Tcl_ListObjLength(nullptr, word, &length) == TCL_OK && length != 1) return true;
    g_autofree char *text = eg_tcl_to_utf8(word);
    return !g_ascii_isalpha(*text) && !eg_is_path(c->interp, text);
}

static bool convert_object(eg_call *c, const eg_arg *as, Tcl_Obj *word, eg_value *value) {
    /* A literal is of the first type that the argument allows. */
    g_autofree char *first_type = g_strndup(as->detail, strcspn(as->detail, "|"));
    const eg_type *type = eg_find_type(eg_runtime_of(c->interp), first_type, nullptr);
    if (type && type->from_value && is_literal(c, word))
        return convert_literal(c, type, word, value) || eg_fail_within(c->err, "%s: ", as->name);
    const char *path = text_of(c, word);
    g_auto(eg_place) place = {};
    if (!eg_resolve(c->interp, path, &place, c->err)) return false;
    if (place.listing) return wrong(c, as, "an object, not a list of them", word);
    if (position_among(as->detail, place.target.type->name) < 0)
        return eg_fail(c->err, EG_ETYPE, "%s must be of type %s, but %s is of type %s", as->name,
                       alternatives(c, as->detail), path, place.target.type->name);
    value->target = place.target;
    value->object = eg_call_keep(c, eg_ref(place.target.object));
    return true;
}

static bool convert_each(eg_call *c, const eg_arg *as, Tcl_Obj *const *words, size_t count, eg_value *value) {
    const void **elements = keep_memory(c, g_new0(const void *, count + 1));
    for (size_t i = 0; i < count; i++) {
        eg_value element = {};
        if (as->kind == EG_OBJECTS && !convert_object(c, as, words[i], &element)) return false;
        elements[i] = as->kind == EG_OBJECTS ? element.object : text_of(c, words[i]);
    }
    *value = (eg_value){.objects = (void *const *)elements, .count = count, .given = true};
    return true;
}

bool eg_call_convert(eg_call *c, const eg_arg *as, Tcl_Obj *word, eg_value *value) {
    *value = (eg_value){.given = true};
    int flag = 0;
    Tcl_Obj **elements = nullptr;
    size_t count = 0;
    switch (as->kind) {
    case EG_INT:
    case EG_SIZE: return convert_integer(c, as, word, value);
    case EG_REAL: return convert_real(c, as, word, &value->real);
    case EG_BOOL:
        if (Tcl_GetBooleanFromObj(nullptr, word, &flag) != TCL_OK) return wrong(c, as, "1 or 0", word);
        value->flag = flag;
        return true;
    case EG_CHOICE:
        value->integer = position_among(as->detail, Tcl_GetString(word));
        return value->integer >= 0 || wrong(c, as, alternatives(c, as->detail), word);
    case EG_TIME: return convert_time(c, as, word, &value->time);
    case EG_TEXT: value->text = text_of(c, word); return true;
    case EG_FILE: return convert_file(c, as, word, &value->text);
    case EG_SCRIPT: return convert_script(c, word, &value->text);
    case EG_OBJECT: return convert_object(c, as, word, value);
    case EG_WORDS:
    case EG_OBJECTS:
        return eg_tcl_elements(word, as->name, &elements, &count, c->err) &&
               convert_each(c, as, elements, count, value);
    default: value->value = word; return true;
    }
}

bool eg_call_convert_text(eg_call *c, const eg_arg *as, const char *text, eg_value *value) {
    g_autoptr(Tcl_Obj) word = eg_tcl_hold(eg_tcl_text(text));
    return eg_call_convert(c, as, word, value);
}

static bool looks_like_option(Tcl_Obj *word) {
    const char *text = Tcl_GetString(word);
    return text[0] == '-' && g_ascii_isalpha(text[text[1] == '-' ? 2 : 1]);
}

bool eg_parse_arguments(eg_call *c, int *count, Tcl_Obj *const **words) {
    const bool has_options = c->method->opts.rows || !c->method->name;
    for (size_t i = 0; i < EG_MAX_ARGS && c->method->args[i].name; i++) {
        const eg_arg *as = &c->method->args[i];
        if (as->arity == EG_OPTIONAL && (*count == 0 || (has_options && looks_like_option(**words)))) break;
        if (*count == 0) return eg_fail(c->err, EG_EUSAGE, "%s is missing", as->name);
        int taken = 1;
        while (as->arity == EG_REPEATED && taken < *count && !(has_options && looks_like_option((*words)[taken])))
            taken++;
        if (as->arity == EG_REPEATED ? !convert_each(c, as, *words, (size_t)taken, &c->arg[i])
                                     : !eg_call_convert(c, as, **words, &c->arg[i]))
            return false;
        *count -= taken;
        *words += taken;
    }
    return true;
}

static const eg_opt *row_named(const eg_opt *rows, const char *name) {
    for (const eg_opt *row = rows; row && row->name; row++)
        if (strcmp(row->name, name) == 0) return row;
    return nullptr;
}

const eg_opt *eg_find_option(const eg_opt *rows, const eg_opt *others, Tcl_Obj *word, GError **err) {
    g_autofree char *typed = eg_tcl_to_utf8(word);
    if (!looks_like_option(word)) return eg_fail_null(err, EG_EUSAGE, "\"%.60s\" is one word too many", typed);
    const char *name = typed + (typed[1] == '-');
    const eg_opt *found = row_named(rows, name);
    if (found || (found = row_named(others, name))) return found;
    eg_auto eg_symbols *names = eg_symbols_new();
    for (const eg_opt *row = rows; row && row->name; row++) eg_symbols_add(names, row->name);
    for (const eg_opt *row = others; row && row->name; row++) eg_symbols_add(names, row->name);
    if (eg_symbols_count(names) == 0)
        return eg_fail_null(err, EG_EUSAGE, "there is no option %.60s, nor any other", name);
    eg_symbols_need(names, name, "option", err);
    return nullptr;
}

static bool store_option(eg_call *c, const eg_opt *row, Tcl_Obj *word, void *values) {
    static const size_t sizes[EG_VALUE + 1] = {[EG_INT] = sizeof(int),     [EG_SIZE] = sizeof(size_t),
                                               [EG_REAL] = sizeof(double), [EG_BOOL] = sizeof(bool),
                                               [EG_CHOICE] = sizeof(int),  [EG_TIME] = sizeof(eg_time)};
    if (row->read_only) return eg_fail(c->err, EG_EARG, "%s can be read but not set", row->name);
    const eg_arg as = {row->name, row->kind, row->detail, .lowest = row->lowest, .highest = row->highest};
    eg_value value = {};
    const bool is_none = (row->kind == EG_OBJECT || row->kind == EG_FILE) && !*Tcl_GetString(word);
    if (!is_none && !eg_call_convert(c, &as, word, &value)) return false;
    memcpy((char *)values + row->offset, &value, sizes[row->kind] ? sizes[row->kind] : sizeof(void *));
    return true;
}

bool eg_parse_options(eg_call *c, const eg_opt *rows, void *values, int count, Tcl_Obj *const *words,
                      const eg_opt *others, Tcl_Obj *rest) {
    for (int i = 0; i < count;) {
        Tcl_Obj *name = words[i++];
        const eg_opt *row = eg_find_option(rows, others, name, c->err);
        if (!row) return false;
        const bool is_bare_flag = row->kind == EG_BOOL && (i == count || looks_like_option(words[i]));
        if (i == count && !is_bare_flag) return eg_fail(c->err, EG_EUSAGE, "%s needs a value", row->name);
        g_autoptr(Tcl_Obj) word = eg_tcl_hold(is_bare_flag ? Tcl_NewIntObj(1) : words[i++]);
        if (row != row_named(rows, row->name)) {
            eg_tcl_append(rest, name);
            eg_tcl_append(rest, word);
        } else if (!store_option(c, row, word, values)) {
            return false;
        }
    }
    return true;
}
