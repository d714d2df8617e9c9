#include "core/am/senones.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_senone_set_new((eg_tree *const *)c->arg[0].objects, c->arg[0].count, nullptr, c->err);
    return c->created != nullptr;
}

static bool set_streams(eg_call *c) {
    const eg_matrix *weights = c->arg[1].object;
    if (weights && weights->cols != c->arg[0].count)
        return eg_fail(c->err, EG_ESHAPE, "there are %zu trees and %zu weights; give one weight for each",
                       c->arg[0].count, weights->cols);
    return eg_senone_set_streams(c->self, (eg_tree *const *)c->arg[0].objects, c->arg[0].count,
                                 weights ? weights->data : nullptr, c->err);
}

static const eg_method methods[] = {
    {"streams",
     set_streams,
     "Replace the streams. A system built on this set then has the new trees, with their distributions, codebooks and "
     "features.",
     {{"trees", EG_OBJECTS, "Tree", "one for each stream, all leading to one DistribSet"},
      {"weights", EG_OBJECT, "FVector", "of the streams; 1 if left out", EG_OPTIONAL}},
     .example = "sys.senones streams {cepstra deltas} {1 0.5}"},
    {}};

typedef struct {
    size_t streams;
} senone_settings;

static void get_settings(const eg_target *self, void *settings) {
    ((senone_settings *)settings)->streams = ((const eg_senone_set *)self->object)->stream_count;
}

static const eg_opt rows[] = {EG_SHOWN("-streamN", EG_SIZE, senone_settings, streams, "its streams"), {}};

static void *get_weights(const eg_target *self, GError **err) {
    const eg_senone_set *set = self->object;
    return eg_matrix_from(set->weights, 1, set->stream_count, err);
}

static bool put_weights(const eg_target *self, void *copy, GError **err) {
    eg_senone_set *set = self->object;
    const eg_matrix *weights = copy;
    if (weights->cols != set->stream_count)
        return eg_fail(err, EG_ESHAPE, "there are %zu streams, not %zu", set->stream_count, weights->cols);
    return eg_senone_set_streams(set, set->trees, set->stream_count, weights->data, err);
}

#define TREE_PART(name, stream)                                                                                        \
    {(name), "Tree", "the tree of stream " #stream, .offset = offsetof(eg_senone_set, trees[stream])}
static const eg_part parts[] = {TREE_PART("tree", 0),
                                TREE_PART("tree2", 1),
                                TREE_PART("tree3", 2),
                                TREE_PART("tree4", 3),
                                {"weights", "FVector", "of the streams", get_weights, .put = put_weights},
                                {}};

const eg_type eg_senone_set_type = {
    "SenoneSet",
    "The senones: each is one distribution from every stream, and costs the weighted sum of theirs.",
    {.run = create,
     .doc = "Make a set whose streams have weight 1.",
     .args = {{"tree", EG_OBJECTS, "Tree", "one for each stream, all leading to one DistribSet", EG_REPEATED}}},
    {methods},
    .settings = {rows, sizeof(senone_settings), get_settings},
    .parts = parts};
