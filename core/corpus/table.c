#include "core/corpus/table.h"

static void clear_table(void *object) {
    eg_table *table = object;
    eg_unref(table->text);
    eg_unref(table->keys);
    g_free(table->entries);
}

eg_table *eg_table_new(eg_text *text) {
    eg_table *table = eg_object_new(sizeof *table, clear_table);
    *table = (eg_table){eg_ref(text), eg_symbols_new()};
    return table;
}

bool eg_table_add(eg_table *table, const char *key, const eg_entry *entry, GError **err) {
    if (!eg_reserve(&table->entries, &table->capacity, table->count + 1, sizeof *entry, err)) return false;
    g_autofree char *composed = eg_normalise(key);
    const int32_t number = eg_symbols_add(table->keys, composed);
    eg_entry *place = &table->entries[number];
    if ((size_t)number == table->count) {
        *place = (eg_entry){eg_symbols_name(table->keys, number), entry->value, entry->line};
        table->count++;
    } else if (!place->clash && strcmp(place->value, entry->value) != 0) {
        place->clash = entry->line;
    }
    return true;
}

eg_table *eg_table_read(const char *path, const char *encoding, GError **err) {
    eg_auto eg_text *text = eg_text_open(path, encoding, err);
    if (!text) return nullptr;
    eg_auto eg_table *table = eg_table_new(text);
    for (char *line = nullptr; (line = eg_text_line(text));) {
        const char *key = eg_next_field(&line);
        if (!eg_table_add(table, key, &(eg_entry){.value = line, .line = text->line}, err)) return nullptr;
    }
    return eg_ref(table);
}

eg_entry *eg_table_find(const eg_table *table, const char *key) {
    const int32_t number = table ? eg_symbols_find(table->keys, key) : -1;
    return number < 0 ? nullptr : &table->entries[number];
}

bool eg_entry_check(const eg_table *table, const eg_entry *entry, GError **err) {
    return !entry->clash ||
           eg_entry_fail(table, entry, err, "line %zu gives \"%s\" again, differently; remove one of them",
                         entry->clash, entry->key);
}
