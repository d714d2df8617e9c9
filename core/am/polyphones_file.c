#include "core/am/polyphones.h"

#include "core/base/binary.h"

#define FILE_KIND "polyphone statistics"
enum { FILE_VERSION = 1 };

bool eg_polyphones_save(const eg_polyphones *stats, const char *path, GError **err) {
    if (!eg_polyphones_check(stats, err)) return false;
    const size_t count = eg_polyphones_count(stats);
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_size(writer, (size_t)stats->width);
    eg_write_string(writer, stats->origin);
    for (size_t i = 0; stats->features[i]; i++) eg_write_size(writer, stats->starts[i + 1] - stats->starts[i]);
    eg_write_symbols(writer, stats->phones);
    eg_write_symbols(writer, stats->tags);
    eg_write_symbols(writer, stats->roots);
    eg_write_size(writer, count);
    for (size_t i = 0; i < count; i++) {
        eg_write_array(writer, eg_context_at(stats, i), 1, sizeof(eg_context));
        eg_write_array(writer, eg_context_spread(stats, i), 1, eg_spread_size(stats->dim));
    }
    return eg_writer_save(writer, path, err);
}

/* Whether the next names in the file are the first of `own`. */
static bool names_agree(eg_reader *reader, const eg_symbols *own) {
    eg_auto eg_symbols *saved = eg_read_symbols(reader);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(saved); i++)
        if (eg_symbols_find(own, eg_symbols_name(saved, i)) != i) return false;
    return true;
}

static bool is_plausible(const eg_polyphones *stats, const eg_context *context, const eg_spread *spread) {
    if (!context || !spread || (size_t)context->root >= eg_symbols_count(stats->roots)) return false;
    for (int position = -EG_MAX_CONTEXT; position <= EG_MAX_CONTEXT; position++) {
        const eg_unit unit = eg_polyphone_at(&context->polyphone, position);
        const bool unseen = position != 0 && unit.phone == EG_NO_PHONE;
        if (!unseen && (size_t)unit.phone >= eg_symbols_count(stats->phones)) return false;
        if (unit.tags >> eg_symbols_count(stats->tags)) return false;
    }
    return spread->frames >= 1 && spread->frames < 1e15 && eg_all_finite(spread->values, 2 * stats->dim);
}

/* Shapes empty statistics as the file says, and sets *differs to what, if anything, does not fit them. */
static bool read_header(eg_polyphones *stats, eg_reader *reader, const char **differs, GError **err) {
    const size_t width = eg_read_size(reader);
    const char *origin = eg_read_string(reader);
    size_t dims[EG_MAX_STREAMS] = {};
    for (size_t i = 0; stats->features[i]; i++) dims[i] = eg_read_size(reader);
    if (!eg_reader_check(reader, true, err)) return false;
    *differs = width != (size_t)stats->width                                                      ? "another width"
               : !eg_polyphones_shape(stats, dims, nullptr) || strcmp(origin, stats->origin) != 0 ? "other features"
               : !names_agree(reader, stats->phones)                                              ? "other phones"
               : !names_agree(reader, stats->tags)                                                ? "other tags"
               : !names_agree(reader, stats->roots)                                               ? "other topologies"
                                                                                                  : nullptr;
    return true;
}

bool eg_polyphones_load(eg_polyphones *stats, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    eg_auto eg_polyphones *loaded = eg_polyphones_like(stats);
    const char *differs = nullptr;
    if (!reader || !read_header(loaded, reader, &differs, err)) return false;
    if (differs) return eg_fail(err, EG_ESTATE, "%s was made with %s; accumulate again", path, differs);
    const size_t count = eg_read_size(reader);
    for (size_t i = 0; i < count; i++) {
        const eg_context *context = eg_read_array(reader, 1, sizeof *context);
        const eg_spread *spread = eg_read_array(reader, 1, eg_spread_size(loaded->dim));
        if (!eg_reader_check(reader, is_plausible(loaded, context, spread), err) ||
            !eg_polyphones_add(loaded, *context, spread, err))
            return false;
    }
    if (!eg_reader_check(reader, count > 0, err)) return false;
    eg_polyphones_swap(stats, loaded);
    return true;
}
