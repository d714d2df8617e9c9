/* Shared by the steps. */
#pragma once

#include "core/feat/step.h"

#define PARAM(field) offsetof(eg_step_params, field)
#define ROWS(...) ((const eg_opt[]){__VA_ARGS__, {}})

enum { EG_WIDEST = 1 << 17 }; /* the most coefficients in a frame */

extern const eg_step_type eg_speaker_steps[];
extern const eg_step_type eg_audio_steps[], eg_spectrum_steps[], eg_number_steps[], eg_mean_steps[], eg_time_steps[];
extern const eg_step_type eg_repair_steps[], eg_map_steps[], eg_noise_steps[];

bool eg_need_kind(const eg_step *step, eg_feature_kind kind, GError **err);

/* Makes `step` give one coefficient for each whole window of samples. */
bool eg_prepare_windows(eg_step *step, GError **err);

/* y = M x for each frame x, skipping the zeros at both ends of M's rows, as filter banks have. */
typedef struct eg_linear_map eg_linear_map;

eg_linear_map *eg_linear_map_new(const eg_matrix *matrix, GError **err);
void eg_linear_map_apply(const eg_linear_map *map, const eg_kernels *kernels, const float *in, size_t count,
                         float *out);

/* A zeroed matrix for such a map, unless it is so large that a description could fill the memory with them. */
eg_matrix *eg_weights_new(size_t rows, size_t cols, GError **err);

/* Makes `step` such a map, and takes over the reference to `matrix`, which is null if *err is set. */
bool eg_prepare_linear(eg_step *step, eg_matrix *matrix, GError **err);
void eg_run_linear(const eg_step *step, const eg_block *block);

/* params->bands triangles over a spectrum, evenly spaced in mel from params->low to params->high. */
eg_matrix *eg_mel_filters(const eg_form *spectrum, const eg_step_params *params, GError **err);

/* clang-format off */
#define EG_MEL_ROWS \
    {"-melN", EG_INT, PARAM(bands), 1, 1000, "how many bands"}, \
    {"-low", EG_REAL, PARAM(low), 0, 1e6, "where the first band starts, in Hz"}, \
    {"-high", EG_REAL, PARAM(high), -1e6, 1e6, "where the last band ends, in Hz; 0 or less counts from half the rate"}
#define EG_MEL_DEFAULTS .bands = 23, .low = 20
/* clang-format on */

/* The power spectrum of one window of samples, padded with zeros to a power of two. */
typedef struct eg_analyser eg_analyser;

#define EG_WINDOW_SHAPES "hamming|hann|povey|rectangular"

eg_analyser *eg_analyser_new(size_t window, const eg_step_params *params);
size_t eg_analyser_bins(const eg_analyser *analyser);
size_t eg_analyser_scratch(const eg_analyser *analyser);

/* `scratch` comes from eg_alloc, and is not written by others between calls. */
void eg_analyse(const eg_analyser *analyser, const eg_kernels *kernels, const float *samples, float *scratch,
                float *power);
