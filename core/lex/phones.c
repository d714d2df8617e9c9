#include "core/lex/phones.h"

#include "core/base/text.h"

int32_t eg_phones_find(const eg_symbols *phones, const char *name) {
    const int32_t as_written = eg_symbols_find(phones, name);
    if (as_written >= 0 || g_str_is_ascii(name)) return as_written;
    g_autofree char *composed = eg_normalise(name);
    return eg_symbols_find(phones, composed);
}

int32_t eg_phones_find_unstressed(const eg_symbols *phones, const char *name) {
    const int32_t phone = eg_phones_find(phones, name);
    const size_t size = strlen(name);
    return phone < 0 && size > 1 && strchr("012", name[size - 1]) ? eg_interner_find(phones, name, size - 1) : phone;
}

int32_t eg_phones_need(const eg_symbols *phones, const char *name, GError **err) {
    g_autofree char *composed = eg_normalise(name);
    return eg_symbols_need(phones, composed, "phone", err);
}

static bool add_symbols(eg_symbols *symbols, size_t limit, char **names, size_t count, bool commit, GError **err) {
    size_t total = eg_symbols_count(symbols);
    for (size_t i = 0; i < count; i++) total += eg_phones_find(symbols, names[i]) < 0;
    if (total > limit) return eg_fail(err, EG_EARG, "there can be at most %zu of these", limit);
    for (size_t i = 0; commit && i < count; i++) {
        g_autofree char *composed = eg_normalise(names[i]);
        eg_symbols_add(symbols, composed);
    }
    return true;
}

static bool add_phones(void *phones, char **fields, size_t count, bool commit, GError **err) {
    return add_symbols(phones, EG_MAX_PHONES, fields, count, commit, err);
}

static bool add_tags(void *tags, char **fields, size_t count, bool commit, GError **err) {
    return add_symbols(tags, EG_MAX_TAGS, fields, count, commit, err);
}

static const eg_symbols *own_names(const void *symbols) { return symbols; }

static void format_symbol(const void *symbols, int32_t item, GString *record) {
    eg_list_append(record, eg_symbols_name(symbols, item));
}

const eg_records eg_phone_records = {"phone...", 1, 0, add_phones, own_names, format_symbol};
const eg_records eg_tag_records = {"tag", 1, 0, add_tags, own_names, format_symbol};

static void clear_classes(void *object) {
    eg_phone_classes *classes = object;
    eg_unref(classes->phones);
    eg_unref(classes->names);
    g_ptr_array_unref(classes->members);
}

eg_phone_classes *eg_phone_classes_new(eg_symbols *phones) {
    eg_phone_classes *classes = eg_object_new(sizeof *classes, clear_classes);
    *classes = (eg_phone_classes){eg_ref(phones), eg_symbols_new(),
                                  g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref)};
    return classes;
}

static bool add_class(void *set, char **fields, size_t count, bool commit, GError **err) {
    eg_phone_classes *classes = set;
    /* The phones are added at the check, because the records after this one are checked against them. */
    if (strcmp(fields[0], "PHONES") == 0 && !add_phones(classes->phones, fields + 1, count - 1, true, err))
        return false;
    const size_t phone_count = eg_symbols_count(classes->phones);
    g_autoptr(GByteArray) members = g_byte_array_new_take(g_malloc0(phone_count + 1), phone_count);
    for (size_t i = 1; i < count; i++) {
        const int32_t phone = eg_phones_need(classes->phones, fields[i], err);
        if (phone < 0) return false;
        members->data[phone] = true;
    }
    if (!commit) return true;
    const int32_t item = eg_symbols_add(classes->names, fields[0]);
    if ((size_t)item == classes->members->len) g_ptr_array_add(classes->members, g_byte_array_new());
    g_byte_array_append(g_byte_array_set_size(classes->members->pdata[item], 0), members->data, members->len);
    return true;
}

static const eg_symbols *class_names(const void *set) { return ((const eg_phone_classes *)set)->names; }

static void format_class(const void *set, int32_t item, GString *record) {
    const eg_phone_classes *classes = set;
    eg_list_append(record, eg_symbols_name(classes->names, item));
    for (int32_t phone = 0; phone < (int32_t)eg_symbols_count(classes->phones); phone++)
        if (eg_phone_in_class(classes, item, phone)) eg_list_append(record, eg_symbols_name(classes->phones, phone));
}

const eg_records eg_phone_class_records = {"class phone...", 1, 0, add_class, class_names, format_class};

static uint16_t tag_bit(const eg_symbols *tags, const char *name) {
    const int32_t tag = eg_symbols_find(tags, name);
    return (uint16_t)(tag < 0 ? 0 : 1U << tag);
}

eg_edge_tags eg_edge_tags_of(const eg_symbols *tags) {
    return (eg_edge_tags){tag_bit(tags, "WB"), tag_bit(tags, "WE")};
}

eg_polyphone eg_polyphone_in_word(const eg_unit *units, size_t count, size_t index, int32_t left, int32_t right,
                                  eg_edge_tags edges) {
    eg_polyphone polyphone;
    for (size_t i = 0; i < G_N_ELEMENTS(polyphone.at); i++) {
        const size_t place = index + i - EG_MAX_CONTEXT;
        eg_unit unit = place < count ? units[place] : (eg_unit){EG_NO_PHONE, 0};
        if (place == 0) unit.tags |= edges.boundary;
        if (place == count - 1) unit.tags |= edges.boundary | edges.end;
        polyphone.at[i] = unit;
    }
    if (index == 0) polyphone.at[EG_MAX_CONTEXT - 1] = (eg_unit){(int16_t)left, edges.boundary | edges.end};
    if (index == count - 1) polyphone.at[EG_MAX_CONTEXT + 1] = (eg_unit){(int16_t)right, edges.boundary};
    return polyphone;
}
