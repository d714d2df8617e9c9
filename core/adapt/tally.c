#include "core/adapt/tally.h"

#include "core/base/random.h"

enum { FILE_VERSION = 1 };

static void clear_tally(void *object) { g_free(((eg_tally *)object)->sums); }

eg_tally *eg_tally_new(const eg_tally_shape *shape, GError **err) {
    double *sums = eg_alloc(shape->size, sizeof *sums, err);
    if (!sums) return nullptr;
    eg_tally *tally = eg_object_new(sizeof *tally, clear_tally);
    *tally = (eg_tally){*shape, sums};
    return tally;
}

bool eg_tally_check(const eg_tally *tally, const eg_tally_shape *shape, GError **err) {
    if (!tally) return eg_fail(err, EG_ESTATE, "the statistics are empty; accumulate or load some first");
    for (size_t i = 0; i < EG_TALLY_MARKS; i++)
        if (tally->shape.marks[i] != shape->marks[i])
            return eg_fail(err, EG_ESTATE, "the statistics were made %s; clear them and accumulate again",
                           shape->kind->mismatch[i]);
    return tally->shape.size == shape->size ||
           eg_fail(err, EG_ESHAPE, "the statistics have %zu sums, not %zu", tally->shape.size, shape->size);
}

bool eg_tally_merge(void *into, const void *from, GError **err) {
    const eg_tally *sum = into, *more = from;
    if (!eg_tally_check(more, &sum->shape, err)) return false;
#pragma omp simd
    for (size_t i = 0; i < sum->shape.size; i++) sum->sums[i] += more->sums[i];
    return true;
}

void eg_tally_write(const eg_tally *tally, eg_writer *writer) {
    for (size_t i = 0; i < EG_TALLY_MARKS; i++) eg_write_size(writer, tally->shape.marks[i]);
    eg_write_size(writer, tally->shape.size);
    eg_write_array(writer, tally->sums, tally->shape.size, sizeof *tally->sums);
}

eg_tally *eg_tally_read(const eg_tally_kind *kind, eg_reader *reader, GError **err) {
    eg_tally_shape shape = {kind};
    for (size_t i = 0; i < EG_TALLY_MARKS; i++) shape.marks[i] = eg_read_size(reader);
    shape.size = eg_read_size(reader);
    const double *sums = eg_read_array(reader, shape.size, sizeof *sums);
    bool finite = sums != nullptr;
    for (size_t i = 0; finite && i < shape.size; i++) finite = isfinite(sums[i]);
    if (!finite) return eg_reader_check(reader, false, err), nullptr;
    eg_tally *tally = eg_tally_new(&shape, err);
    if (tally) memcpy(tally->sums, sums, shape.size * sizeof *sums);
    return tally;
}

bool eg_tally_save(const eg_tally *tally, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(tally->shape.kind->name, FILE_VERSION);
    eg_tally_write(tally, writer);
    return eg_writer_save(writer, path, err);
}

eg_tally *eg_tally_load(const eg_tally_shape *shape, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, shape->kind->name, FILE_VERSION, err);
    eg_auto eg_tally *tally = reader ? eg_tally_read(shape->kind, reader, err) : nullptr;
    if (tally && !eg_tally_check(tally, shape, err)) return (void)eg_fail_within(err, "%s: ", path), nullptr;
    return eg_ref(tally);
}

uint64_t eg_fingerprint(uint64_t so_far, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof so_far) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(sizeof word, size - at));
        so_far = eg_random_bits(&(eg_random){so_far ^ word});
    }
    return so_far;
}
