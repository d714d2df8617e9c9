/* Feature: an item of a FeatureSet. */
#include "tcl/bind/numbers.h"

#include "core/feat/feature_set.h"

static const eg_feature *feature_of(const eg_feature_set *set, int32_t item, GError **err) {
    return eg_feature_set_feature(set, eg_symbols_name(set->names, item), err);
}

typedef struct {
    const char *name;
    int kind;
    size_t frames, coeffs;
    double rate, shift;
} feature_settings;

#define FIELD(name) offsetof(feature_settings, name), .read_only = true
static const eg_opt settings_spec[] = {
    {"-name", EG_TEXT, FIELD(name), .doc = "its name in the set"},
    {"-kind", EG_CHOICE, FIELD(kind), .doc = "what its rows are", .detail = EG_FEATURE_KINDS},
    {"-frameN", EG_SIZE, FIELD(frames), .doc = "how many frames or samples; 0 if it is out of date"},
    {"-coeffN", EG_SIZE, FIELD(coeffs), .doc = "how many numbers in each"},
    {"-rate", EG_REAL, FIELD(rate), .doc = "the audio's sample rate, in Hz"},
    {"-shift", EG_REAL, FIELD(shift), .doc = "seconds between frames"},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    const eg_feature_set *set = self->object;
    const eg_feature *feature = &g_array_index(set->features, eg_feature, self->item);
    const eg_matrix data = feature->data ? *feature->data : (eg_matrix){};
    *(feature_settings *)settings = (feature_settings){eg_symbols_name(set->names, self->item),
                                                       feature->form.kind,
                                                       data.rows,
                                                       data.cols,
                                                       feature->form.rate,
                                                       feature->form.shift};
}

static void *get_data(const eg_target *owner, GError **err) {
    const eg_feature *feature = feature_of(owner->object, owner->item, err);
    return feature ? eg_ref(feature->data) : nullptr;
}

static const eg_part feature_parts[] = {{"data", "FMatrix", "a row for each frame or sample", get_data}, {}};

const eg_type eg_feature_type = {"Feature", "One signal in a FeatureSet: samples, spectra, or frames of coefficients.",
                                 .settings = {settings_spec, sizeof(feature_settings), get_settings},
                                 .parts = feature_parts};
