#include "core/am/bbi_forest.h"

#include "core/base/binary.h"

#include <zlib.h>

#define FILE_KIND "BBI tree"
enum { FILE_VERSION = 1 };

static void clear_forest(void *object) {
    eg_bbi_forest *forest = object;
    for (size_t i = 0; i < forest->tree_count; i++) {
        g_free(forest->trees[i].planes);
        g_free(forest->trees[i].lists);
    }
    g_free(forest->trees);
    g_free(forest->books);
}

static uint64_t checksum(const eg_matrix *matrix, int32_t seed) {
    return crc32_z((uint32_t)seed, (const Bytef *)matrix->data, matrix->rows * matrix->cols * sizeof(float));
}

static uint64_t fingerprint(const eg_codebook_set *codebooks, size_t number) {
    const eg_codebook *book = eg_codebook_at(codebooks, (int32_t)number);
    return checksum(book->means, book->feature) << 32 | checksum(book->variances, book->tied_class);
}

static size_t word_count(size_t gaussians) { return eg_padded(gaussians) / EG_LANES; }

eg_bbi_forest *eg_bbi_forest_new(const eg_codebook_set *codebooks, const eg_mixtures *mixtures, int depth, double gamma,
                                 GError **err) {
    eg_auto eg_bbi_forest *forest = eg_object_new(sizeof *forest, clear_forest);
    *forest = (eg_bbi_forest){depth,
                              gamma,
                              .space = eg_codebook_space(codebooks),
                              .bucket_count = (size_t)1 << depth,
                              .tree_count = mixtures->space_count,
                              .book_count = mixtures->book_count,
                              .trees = g_new0(eg_kd_tree, mixtures->space_count),
                              .books = g_new(eg_bbi_book, mixtures->book_count)};
    for (size_t i = 0; i < forest->book_count; i++) {
        const eg_packed_book *book = &mixtures->books[i];
        eg_kd_tree *tree = &forest->trees[book->space];
        forest->books[i] = (eg_bbi_book){book->space, book->count, tree->words, fingerprint(codebooks, i)};
        tree->gaussians += book->count;
        tree->words += word_count(book->count);
    }
    for (eg_kd_tree *tree = forest->trees; tree < forest->trees + forest->tree_count; tree++)
        if (!(tree->planes = eg_alloc(forest->bucket_count, sizeof *tree->planes, err)) ||
            !(tree->lists = eg_alloc(forest->bucket_count, tree->words * sizeof *tree->lists, err)))
            return nullptr;
    return eg_ref(forest);
}

bool eg_bbi_forest_check(const eg_bbi_forest *forest, const eg_codebook_set *codebooks, GError **err) {
    if (forest->book_count != codebooks->books->len)
        return eg_fail(err, EG_ESTATE, "it was made for %zu codebooks, and there are %u", forest->book_count,
                       codebooks->books->len);
    if (forest->space != eg_codebook_space(codebooks))
        return eg_fail(err, EG_ESTATE, "it was made for other features or semi-tied transforms");
    for (size_t i = 0; i < forest->book_count; i++)
        if (forest->books[i].fingerprint != fingerprint(codebooks, i))
            return eg_fail(err, EG_ESTATE, "it was made for other Gaussians than codebook %s has now",
                           eg_symbols_name(codebooks->names, (int32_t)i));
    return true;
}

size_t eg_bbi_list_size(const eg_bbi_forest *forest, size_t book, size_t bucket) {
    const uint16_t *list = eg_bbi_list(forest, book, bucket);
    size_t size = 0;
    for (size_t i = 0, left = forest->books[book].count; left > 0; left -= MIN(left, EG_LANES))
        size += (size_t)__builtin_popcount(list[i++] & ((1U << MIN(left, EG_LANES)) - 1));
    return size;
}

bool eg_bbi_forest_save(const eg_bbi_forest *forest, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_size(writer, (size_t)forest->depth);
    eg_write_array(writer, &forest->gamma, 1, sizeof forest->gamma);
    eg_write_size(writer, forest->frames);
    eg_write_size(writer, forest->optimised);
    eg_write_size(writer, forest->space);
    eg_write_size(writer, forest->book_count);
    for (size_t i = 0; i < forest->book_count; i++) eg_write_size(writer, forest->books[i].fingerprint);
    for (const eg_kd_tree *tree = forest->trees; tree < forest->trees + forest->tree_count; tree++) {
        eg_write_array(writer, tree->planes, forest->bucket_count, sizeof *tree->planes);
        eg_write_array(writer, tree->lists, forest->bucket_count * tree->words, sizeof *tree->lists);
    }
    return eg_writer_save(writer, path, err);
}

static bool read_trees(eg_reader *reader, eg_bbi_forest *forest, const eg_mixtures *mixtures) {
    const size_t buckets = forest->bucket_count;
    for (size_t i = 0; i < forest->tree_count; i++) {
        const eg_kd_tree *tree = &forest->trees[i];
        const eg_plane *planes = eg_read_array(reader, buckets, sizeof *planes);
        const uint16_t *lists = eg_read_array(reader, buckets * tree->words, sizeof *lists);
        if (!planes || !lists) return false;
        memcpy(tree->planes, planes, buckets * sizeof *planes);
        memcpy(tree->lists, lists, buckets * tree->words * sizeof *lists);
        for (size_t node = 1; node < buckets; node++)
            if (planes[node].axis >= mixtures->spaces[i].dim || !eg_all_finite(&planes[node].position, 1)) return false;
    }
    for (size_t bucket = 0; bucket < buckets; bucket++)
        for (size_t book = 0; book < forest->book_count; book++)
            if (eg_bbi_list_size(forest, book, bucket) == 0) return false;
    return true;
}

eg_bbi_forest *eg_bbi_forest_load(const eg_codebook_set *codebooks, const eg_mixtures *mixtures, const char *path,
                                  GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    if (!reader) return nullptr;
    const size_t depth = eg_read_size(reader);
    const double *gamma = eg_read_array(reader, 1, sizeof *gamma);
    eg_bbi_forest saved = {};
    saved.frames = eg_read_size(reader);
    saved.optimised = eg_read_size(reader);
    saved.space = eg_read_size(reader);
    saved.book_count = eg_read_size(reader);
    g_autofree eg_bbi_book *books = saved.books = g_new0(eg_bbi_book, mixtures->book_count);
    for (size_t i = 0; i < MIN(saved.book_count, mixtures->book_count); i++)
        books[i].fingerprint = eg_read_size(reader);
    if (!eg_reader_check(reader, depth <= EG_BBI_DEEPEST && gamma && *gamma >= 0 && *gamma <= 1, err) || !gamma)
        return nullptr;
    if (!eg_bbi_forest_check(&saved, codebooks, err)) {
        g_prefix_error(err, "cannot use the BBI tree in %s: ", path);
        return nullptr;
    }
    eg_auto eg_bbi_forest *forest = eg_bbi_forest_new(codebooks, mixtures, (int)depth, *gamma, err);
    if (!forest || !eg_reader_check(reader, read_trees(reader, forest, mixtures), err)) return nullptr;
    forest->frames = saved.frames;
    forest->optimised = saved.optimised;
    return eg_ref(forest);
}

void eg_frame_in_space(const eg_space *space, const float *frame, float *x) {
    if (!space->transform) memcpy(x, frame, space->dim * sizeof *x);
    for (size_t d = 0; space->transform && d < space->dim; d++) {
        const float *row = eg_row(space->transform, d);
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t k = 0; k < space->dim; k++) sum += row[k] * frame[k];
        x[d] = sum;
    }
}
