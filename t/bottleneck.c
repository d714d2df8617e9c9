/* A bottleneck's loss against plain loops in double precision, and its gradient against differences of that. */
#include "core/adapt/bottleneck.h"

enum { INPUTS = 7, CLASSES = 5, EXAMPLES = 300, WIDEST = 20 };

static double plain_loss(const eg_bottleneck *net, const eg_example *examples) {
    double loss = 0;
    for (const eg_example *example = examples; example < examples + EXAMPLES; example++) {
        double values[WIDEST] = {}, total = 0;
        for (size_t j = 0; j < INPUTS; j++) values[j] = example->frame[j];
        for (const eg_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
            double sums[WIDEST] = {};
            values[layer->inputs] = 1;
            for (size_t i = 0; i < layer->outputs; i++)
                for (size_t j = 0; j < layer->cols; j++)
                    sums[i] += net->weights[layer->first + i * layer->stride + j] * values[j];
            for (size_t i = 0; i < layer->outputs; i++) values[i] = layer->rectifies ? MAX(sums[i], 0) : sums[i];
        }
        for (size_t i = 0; i < CLASSES; i++) total += exp(values[i]);
        loss += log(total) - values[example->class];
    }
    return loss;
}

/* Whether the first two numbers have the same sign, which no linear feature tells, decides between two classes. */
static eg_matrix *draw_examples(eg_example *examples) {
    eg_random random = {1};
    eg_matrix *frames = eg_matrix_new(EXAMPLES, INPUTS, nullptr);
    for (size_t t = 0; t < EXAMPLES; t++) {
        float *frame = eg_row(frames, t);
        for (size_t j = 0; j < INPUTS; j++) frame[j] = (float)eg_random_normal(&random);
        examples[t] = (eg_example){frame, frame[0] * frame[1] > 0 ? 1 : CLASSES - 1};
    }
    return frames;
}

static const eg_bottleneck_shape shape = {.units = 17, .layers = 2, .dim = 3};

static void test_gradient(void) {
    eg_example examples[EXAMPLES];
    eg_auto eg_matrix *frames = draw_examples(examples);
    eg_auto eg_bottleneck *net = eg_bottleneck_new(INPUTS, CLASSES, &shape, nullptr);
    eg_auto eg_gradient *gradient = eg_bottleneck_gradient(net, examples, EXAMPLES, nullptr, nullptr);
    g_assert_cmpfloat_with_epsilon(gradient->loss, plain_loss(net, examples), 0.01);
    for (size_t i = 0; i < net->size; i++) {
        const float weight = net->weights[i], above = weight + 1e-6F, below = weight - 1e-6F;
        net->weights[i] = above;
        const double higher = plain_loss(net, examples);
        net->weights[i] = below;
        const double slope = (higher - plain_loss(net, examples)) / (above - below);
        net->weights[i] = weight;
        g_assert_cmpfloat_with_epsilon(gradient->slopes[i], slope, 0.01);
    }
    eg_auto eg_gradient *shared = eg_bottleneck_gradient(net, examples, EXAMPLES, &(eg_run){.threads = 2}, nullptr);
    for (size_t i = 0; i < net->size; i++) g_assert_true(shared->slopes[i] == gradient->slopes[i]);
}

static void test_learning(void) {
    eg_example examples[EXAMPLES];
    eg_auto eg_matrix *frames = draw_examples(examples);
    eg_auto eg_bottleneck *net = eg_bottleneck_new(INPUTS, CLASSES, &shape, nullptr);
    for (int step = 0; step < 300; step++) {
        eg_auto eg_gradient *gradient = eg_bottleneck_gradient(net, examples, EXAMPLES, nullptr, nullptr);
        g_assert_true(eg_bottleneck_step(net, gradient, 0.01, 0.05, nullptr));
    }
    g_assert_cmpfloat(plain_loss(net, examples) / EXAMPLES, <, 0.05);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/bottleneck/gradient", test_gradient);
    g_test_add_func("/bottleneck/learning", test_learning);
    return g_test_run();
}
