/* Instead of the cost of aligning i items with j, the table holds what pairs save over gaps alone:
 *     saved[i][j] = gap (i + j) - cost[i][j] = max(saved[i-1][j-1] + pair's saving, saved[i-1][j], saved[i][j-1])
 * so that a row is a vector step and then a running maximum. Only one block of rows is kept, and the row before each
 * block, from which the way back computes it again. */
#include "core/eval/edits.h"

#include <math.h>

const eg_edit_costs eg_sclite_costs = {.substitution = 4, .gap = 3};
const eg_edit_costs eg_unit_costs = {.substitution = 1, .gap = 1};

enum { FEWEST_BLOCK_ROWS = 128 };

typedef struct {
    const int32_t *reference, *hypothesis;
    int32_t same, different; /* what a pair saves */
    size_t stride;
    int32_t *block; /* its row 0 is the row before it */
} table;

/* Fills the block for `rows` items of the reference from `first` on, as far as column `cols`. */
static void fill_block(const table *t, size_t first, size_t rows, size_t cols) {
    const int32_t *hypothesis = t->hypothesis;
    const int32_t same = t->same, different = t->different;
    for (size_t i = 0; i < rows; i++) {
        const int32_t *above = t->block + i * t->stride;
        int32_t *row = t->block + (i + 1) * t->stride;
        const int32_t item = t->reference[first + i];
#pragma omp simd
        for (size_t j = 0; j < cols; j++) {
            const int32_t paired = above[j] + (hypothesis[j] == item ? same : different);
            row[j + 1] = MAX(paired, above[j + 1]);
        }
        int32_t best = 0;
        for (size_t j = 1; j <= cols; j++) row[j] = best = MAX(best, row[j]);
    }
}

/* Follows the best path back to the top of the block, writing edits before `edit`; returns the first of them. */
static char *trace_block(const table *t, size_t first, size_t rows, size_t *column, char *edit) {
    size_t j = *column;
    for (size_t i = rows; i > 0;) {
        const int32_t *above = t->block + (i - 1) * t->stride, *row = above + t->stride;
        const bool is_same = j > 0 && t->reference[first + i - 1] == t->hypothesis[j - 1];
        if (j > 0 && row[j] == above[j - 1] + (is_same ? t->same : t->different))
            *--edit = is_same ? EG_CORRECT : EG_SUBSTITUTION;
        else
            *--edit = j > 0 && row[j] == row[j - 1] ? EG_INSERTION : EG_DELETION;
        i -= *edit != EG_INSERTION;
        j -= *edit != EG_DELETION;
    }
    *column = j;
    return edit;
}

char *eg_edit_alignment(const int32_t *reference, size_t reference_count, const int32_t *hypothesis,
                        size_t hypothesis_count, eg_edit_costs costs, const eg_run *run, GError **err) {
    const size_t root = (size_t)sqrt((double)reference_count);
    const size_t height = MIN(MAX(root, FEWEST_BLOCK_ROWS), reference_count + 1);
    const size_t blocks = reference_count / height + 1, stride = hypothesis_count + 1;
    g_autofree int32_t *tops = eg_alloc(blocks + height + 1, stride * sizeof *tops, err);
    if (!tops) return nullptr;
    const table t = {
        reference, hypothesis, 2 * costs.gap, 2 * costs.gap - costs.substitution, stride, tops + blocks * stride};
    for (size_t b = 1; b < blocks; b++) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
        fill_block(&t, (b - 1) * height, height, hypothesis_count);
        memcpy(tops + b * stride, t.block + height * stride, stride * sizeof *tops);
        memcpy(t.block, tops + b * stride, stride * sizeof *tops);
    }
    g_autofree char *edits = g_malloc0(reference_count + hypothesis_count + 1);
    char *edit = edits + reference_count + hypothesis_count;
    size_t column = hypothesis_count;
    for (size_t b = blocks; b-- > 0;) {
        if (b > 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
        const size_t rows = MIN(height, reference_count - b * height);
        memcpy(t.block, tops + b * stride, stride * sizeof *tops);
        fill_block(&t, b * height, rows, column);
        edit = trace_block(&t, b * height, rows, &column, edit);
    }
    return g_strdup(memset(edit - column, EG_INSERTION, column));
}
