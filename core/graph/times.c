#include "core/graph/times.h"

double eg_system_offset(const eg_system *system) {
    const eg_symbols *used = eg_system_codebooks(system)->feature_names;
    if (eg_symbols_count(used) == 0) return 0;
    const eg_feature_set *set = eg_system_features(system);
    const eg_feature *feature = eg_feature_set_feature(set, eg_symbols_name(used, 0), nullptr);
    const eg_node *node = eg_pipeline_find(set->pipeline, eg_symbols_name(used, 0));
    const eg_form form = node ? node->form : feature ? feature->form : (eg_form){};
    return MAX(form.window - form.shift, 0) / 2;
}

double eg_boundary_time(size_t frame, double shift, double offset) {
    return frame == 0 ? 0 : round(((double)frame * shift + offset) * 1e6) / 1e6;
}
