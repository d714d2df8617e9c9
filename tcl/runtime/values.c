/* C values as Tcl values, and text in both directions. */
#include "tcl/runtime/internal.h"

#include "core/base/text.h"

char *eg_tcl_to_utf8(Tcl_Obj *value) {
    int size = 0;
    const char *bytes = Tcl_GetStringFromObj(value, &size);
    if (g_str_is_ascii(bytes)) return g_strdup(bytes);
    Tcl_Encoding utf8 = Tcl_GetEncoding(nullptr, "utf-8");
    Tcl_DString converted;
    Tcl_UtfToExternalDString(utf8, bytes, size, &converted);
    Tcl_FreeEncoding(utf8);
    char *text = g_utf8_make_valid(Tcl_DStringValue(&converted), Tcl_DStringLength(&converted));
    Tcl_DStringFree(&converted);
    return text;
}

Tcl_Obj *eg_tcl_text(const char *utf8) {
    if (!utf8) return Tcl_NewObj();
    if (g_str_is_ascii(utf8)) return Tcl_NewStringObj(utf8, -1);
    Tcl_Encoding encoding = Tcl_GetEncoding(nullptr, "utf-8");
    Tcl_DString converted;
    Tcl_ExternalToUtfDString(encoding, utf8, -1, &converted);
    Tcl_FreeEncoding(encoding);
    Tcl_Obj *value = Tcl_NewStringObj(Tcl_DStringValue(&converted), Tcl_DStringLength(&converted));
    Tcl_DStringFree(&converted);
    return value;
}

Tcl_Obj *eg_tcl_float(float value) {
    /* The double nearest to the shortest decimal that reads back as `value`: 0.1, not 0.10000000149011612. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return Tcl_NewDoubleObj(g_ascii_strtod(eg_format_float(digits, value), nullptr));
}

Tcl_Obj *eg_tcl_floats(const float *values, size_t count) {
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < count; i++) eg_tcl_append(list, eg_tcl_float(values[i]));
    return list;
}

Tcl_Obj *eg_tcl_names(const eg_symbols *symbols) {
    Tcl_Obj *list = eg_tcl_list();
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(symbols); i++)
        eg_tcl_append(list, eg_tcl_text(eg_symbols_name(symbols, i)));
    return list;
}

bool eg_tcl_elements(Tcl_Obj *value, const char *what, Tcl_Obj ***elements, size_t *count, GError **err) {
    int length = 0;
    if (Tcl_ListObjGetElements(nullptr, value, &length, elements) != TCL_OK)
        return eg_fail(err, EG_EARG,
                       "%s must be a Tcl list, and its braces or quotes do not match; split makes a list "
                       "from plain text",
                       what);
    *count = (size_t)length;
    return true;
}

static Tcl_Obj *time_value(eg_time time) {
    if (!time.in_seconds) return Tcl_ObjPrintf("%.10g", time.value);
    return time.value < 1 ? Tcl_ObjPrintf("%.10gms", 1000 * time.value) : Tcl_ObjPrintf("%.10gs", time.value);
}

static Tcl_Obj *choice_value(const char *choices, int position) {
    g_auto(GStrv) names = g_strsplit(choices, "|", 0);
    return eg_tcl_text(position >= 0 && position < (int)g_strv_length(names) ? names[position] : "");
}

Tcl_Obj *eg_tcl_field(Tcl_Interp *interp, const eg_opt *row, const void *values) {
    const void *field = (const char *)values + row->offset;
    switch (row->kind) {
    case EG_INT: return Tcl_NewIntObj(*(const int *)field);
    case EG_SIZE: return eg_tcl_size(*(const size_t *)field);
    case EG_REAL: return Tcl_NewDoubleObj(*(const double *)field);
    case EG_BOOL: return Tcl_NewIntObj(*(const bool *)field);
    case EG_CHOICE: return choice_value(row->detail, *(const int *)field);
    case EG_TIME: return time_value(*(const eg_time *)field);
    case EG_OBJECT: return eg_path_of(interp, *(void *const *)field);
    case EG_VALUE: return *(Tcl_Obj *const *)field ? *(Tcl_Obj *const *)field : Tcl_NewObj();
    case EG_WORDS:
    case EG_OBJECTS: {
        Tcl_Obj *list = eg_tcl_list();
        for (const void *const *each = *(const void *const *const *)field; each && *each; each++)
            eg_tcl_append(list, row->kind == EG_WORDS ? eg_tcl_text(*each) : eg_path_of(interp, *each));
        return list;
    }
    default: return eg_tcl_text(*(const char *const *)field);
    }
}

Tcl_Obj *eg_tcl_report(const eg_opt *fields, const void *report) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_opt *field = fields; field->name; field++)
        eg_tcl_put(dict, field->name, eg_tcl_field(nullptr, field, report));
    return dict;
}
