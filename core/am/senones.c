#include "core/am/senones.h"

static void clear_set(void *object) {
    for (eg_tree **tree = ((eg_senone_set *)object)->trees; *tree; tree++) eg_unref(*tree);
}

eg_senone_set *eg_senone_set_new(eg_tree *const *trees, size_t count, const float *weights, GError **err) {
    eg_auto eg_senone_set *set = eg_object_new(sizeof *set, clear_set);
    return eg_senone_set_streams(set, trees, count, weights, err) ? eg_ref(set) : nullptr;
}

bool eg_senone_set_streams(eg_senone_set *set, eg_tree *const *trees, size_t count, const float *weights,
                           GError **err) {
    if (count < 1 || count > EG_MAX_STREAMS)
        return eg_fail(err, EG_EARG, "there must be 1 to %d trees, one for each stream", EG_MAX_STREAMS);
    const eg_tree *like = set->trees[0] ? set->trees[0] : trees[0];
    for (size_t i = 0; i < count; i++) {
        if (trees[i]->kind != EG_DISTRIB_TREE || trees[i]->model_set != trees[0]->model_set)
            return eg_fail(err, EG_ETYPE, "the trees of all streams must lead to one DistribSet");
        if (trees[i]->classes != like->classes || trees[i]->tags != like->tags)
            return eg_fail(err, EG_ETYPE, "the trees of a SenoneSet must all be made with the same PhonesSet and Tags");
        if (weights && !(weights[i] >= 0 && weights[i] <= 100))
            return eg_fail(err, EG_EARG, "a stream's weight must be from 0 to 100, not %g", weights[i]);
    }
    eg_senone_set old = *set, fresh = {.stream_count = count};
    for (size_t i = 0; i < count; i++) {
        fresh.trees[i] = eg_ref(trees[i]);
        fresh.weights[i] = weights ? weights[i] : 1;
    }
    *set = fresh;
    clear_set(&old);
    eg_touch(set);
    return true;
}
