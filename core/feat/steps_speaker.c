/* The steps that a speaker's warp factor and FSA matrix steer. Each fills its scratch for the utterance's first block.
 */
#include "core/feat/internal.h"

#include "core/base/text.h"

enum { FSA_TILE = 48 };

static void pass_through(const eg_step *step, const eg_block *block) {
    memcpy(block->out, block->in[0], block->count * step->out.cols * sizeof(float));
}

static bool prepare_vtln(eg_step *step, GError **err) {
    eg_step_params *params = &step->params;
    step->scratch = 2 * step->in->cols;
    if (strcmp(params->text, "speaker") != 0) {
        step->reads = 0;
        if (!eg_parse_real(params->text, &params->ratio))
            return eg_fail(err, EG_EARG, "ratio must be a number or the word speaker, not \"%.60s\"", params->text);
        if (!eg_check_range("ratio", params->ratio, EG_LEAST_WARP, EG_MOST_WARP, err)) return false;
    }
    return eg_need_kind(step, EG_SPECTRUM, err);
}

/* What lay at frequency f moves to ratio f, up to a knee; above that, a straight line leads to the band's end.
 * Bin k comes from `shares[k]` of the way from bin `below[k]` to the next. */
static void trace_bins(size_t bins, double ratio, double edge, int32_t *below, float *shares) {
    const double top = (double)bins - 1, knee = edge * top * MIN(ratio, 1);
    for (size_t k = 0; k < bins; k++) {
        const double to = (double)k;
        const double from = to <= knee ? to / ratio : top - (top - to) * (top - knee / ratio) / (top - knee);
        below[k] = (int32_t)MIN((size_t)from, bins - 2);
        shares[k] = (float)(from - below[k]);
    }
}

static void vtln(const eg_step *step, const eg_block *block) {
    const double ratio = step->reads ? eg_warp_of(block->speaker) : step->params.ratio;
    if (ratio == 1) return pass_through(step, block);
    const size_t bins = step->out.cols;
    float *shares = block->scratch;
    int32_t *below = (int32_t *)(shares + bins);
    if (block->first == 0) trace_bins(bins, ratio, step->params.edge, below, shares);
    for (size_t t = 0; t < block->count; t++) {
        const float *in = block->in[0] + t * bins;
        float *out = block->out + t * bins;
#pragma omp simd
        for (size_t k = 0; k < bins; k++) out[k] = (1 - shares[k]) * in[below[k]] + shares[k] * in[below[k] + 1];
    }
}

bool eg_check_fsa(const eg_matrix *fsa, size_t dim, GError **err) {
    if (fsa->rows != dim || fsa->cols != dim + 1)
        return eg_fail(err, EG_ESHAPE,
                       "an FSA matrix for %zu coefficients must be %zux%zu, with the bias last, not %zux%zu", dim, dim,
                       dim + 1, fsa->rows, fsa->cols);
    return eg_all_finite(fsa->data, dim * (dim + 1)) ||
           eg_fail(err, EG_EARG, "an FSA matrix must hold only finite numbers");
}

static bool prepare_fsa(eg_step *step, GError **err) {
    const size_t dim = step->in->cols;
    step->scratch = (dim + 1 + FSA_TILE) * eg_padded(dim);
    return (step->in->kind == EG_FRAMES && dim <= EG_WIDEST_FSA) ||
           eg_fail(err, EG_ETYPE, "the source must hold frames of at most %d coefficients", EG_WIDEST_FSA);
}

static void fsa(const eg_step *step, const eg_block *block) {
    const eg_matrix *matrix = block->speaker ? block->speaker->fsa : nullptr;
    if (!matrix) return pass_through(step, block);
    const size_t dim = step->out.cols, stride = eg_padded(dim);
    float *columns = block->scratch, *bias = columns + dim * stride, *tile = bias + stride;
    if (block->first == 0) block->kernels->transpose(dim, dim + 1, matrix->data, dim + 1, columns, stride);
    for (size_t first = 0; first < block->count; first += FSA_TILE) {
        const size_t count = MIN(FSA_TILE, block->count - first);
        block->kernels->product(count, dim, stride, block->in[0] + first * dim, dim, columns, stride, tile, stride);
        for (size_t t = 0; t < count; t++) {
            float *out = block->out + (first + t) * dim;
#pragma omp simd
            for (size_t i = 0; i < dim; i++) out[i] = tile[t * stride + i] + bias[i];
        }
    }
}

const eg_step_type eg_speaker_steps[] = {
    {"VTLN",
     "Warp the frequency axis, as a shorter or longer vocal tract would.",
     "fs VTLN WARPED FFT 1.08\nfs VTLN WARPED FFT speaker",
     1,
     ROWS({"ratio", EG_TEXT, PARAM(text),
           .doc = "formants move to this multiple of their frequency, from 0.5 to 2; the word speaker stands for the "
                  "speaker's warp factor"}),
     ROWS({"-edge", EG_REAL, PARAM(edge), 0.1, 0.99, "the knee, as a part of the whole band"}),
     {.edge = 0.8},
     .reads = EG_READS_WARP,
     .prepare = prepare_vtln,
     vtln},
    {"FSA",
     "Each frame x becomes A x + b, by the speaker's matrix; with none it stays. In a description, a result that takes "
     "its source's name leaves the source as NAME_RAW.",
     "fs FSA FEAT LDA", 1, .reads = EG_READS_FSA, .prepare = prepare_fsa, fsa},
    {}};
