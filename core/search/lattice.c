#include "core/search/lattice.h"

#include <math.h>

/* Sums of the same costs in another order may differ by this much. */
static constexpr double ROUNDING = 1e-5;

static void clear_lattice(void *object) {
    eg_lattice *lattice = object;
    eg_unref(lattice->strings);
    eg_unref(lattice->words);
    g_free(lattice->frames);
    g_free(lattice->links);
}

eg_lattice *eg_lattice_new(const eg_lattice *source) {
    eg_lattice *lattice = eg_object_new(sizeof *lattice, clear_lattice);
    if (source) {
        *lattice = (eg_lattice){eg_ref(source->strings), eg_ref(source->words), .complete = source->complete};
        return lattice;
    }
    *lattice = (eg_lattice){eg_symbols_new(), eg_interner_new(), .complete = true};
    eg_symbols_add(lattice->strings, "");
    eg_intern(lattice->words, &(eg_lattice_word){.kind = EG_LINK_EMPTY}, sizeof(eg_lattice_word));
    return lattice;
}

bool eg_lattice_add_link(eg_lattice *lattice, eg_link link, GError **err) {
    if (lattice->link_count >= INT32_MAX) return eg_fail(err, EG_ENOMEM, "the lattice is too large; narrow its beam");
    if (lattice->link_count == lattice->link_capacity &&
        !eg_reserve(&lattice->links, &lattice->link_capacity, lattice->link_count + 1, sizeof link, err))
        return false;
    lattice->links[lattice->link_count++] = link;
    return true;
}

uint32_t *eg_lattice_link_starts(const eg_lattice *lattice) {
    uint32_t *starts = g_new0(uint32_t, lattice->node_count + 1);
    for (size_t i = 0; i < lattice->link_count; i++) starts[lattice->links[i].from + 1]++;
    for (size_t node = 0; node < lattice->node_count; node++) starts[node + 1] += starts[node];
    return starts;
}

void eg_lattice_renumber(eg_lattice *lattice, const uint32_t *numbers) {
    g_autofree uint32_t *frames = lattice->frames;
    g_autofree eg_link *links = lattice->links;
    lattice->frames = g_new(uint32_t, lattice->node_count);
    for (size_t node = 0; node < lattice->node_count; node++) lattice->frames[numbers[node]] = frames[node];
    for (size_t i = 0; i < lattice->link_count; i++) {
        links[i].from = numbers[links[i].from];
        links[i].to = numbers[links[i].to];
    }
    g_autofree uint32_t *next = eg_lattice_link_starts(lattice);
    lattice->links = g_new(eg_link, lattice->link_capacity = lattice->link_count);
    for (size_t i = 0; i < lattice->link_count; i++) lattice->links[next[links[i].from]++] = links[i];
}

double eg_lattice_word_cost(const eg_lattice_word *word, const eg_weights *weights) {
    const double penalties[] = {weights->word_penalty, weights->pause_penalty, weights->filler_penalty, 0};
    return weights->lm_weight * word->pronunciation + penalties[word->kind];
}

double eg_link_cost(const eg_lattice *lattice, const eg_link *link, const eg_weights *weights) {
    return link->acoustic + weights->lm_weight * link->language +
           eg_lattice_word_cost(eg_link_word(lattice, link), weights);
}

double *eg_lattice_costs(const eg_lattice *lattice, const eg_weights *weights) {
    double *costs = g_new0(double, lattice->link_count + 1);
    for (size_t i = 0; i < lattice->link_count; i++) costs[i] = eg_link_cost(lattice, &lattice->links[i], weights);
    return costs;
}

/* By node: 0 for one, and infinite for the others. */
static double *costs_at(const eg_lattice *lattice, size_t origin) {
    double *costs = g_new0(double, lattice->node_count);
    for (size_t node = 0; node < lattice->node_count; node++) costs[node] = node == origin ? 0 : INFINITY;
    return costs;
}

double *eg_lattice_costs_to_end(const eg_lattice *lattice, const double *costs) {
    double *after = costs_at(lattice, lattice->node_count - 1);
    for (size_t i = lattice->link_count; i-- > 0;) {
        const eg_link *link = &lattice->links[i];
        after[link->from] = MIN(after[link->from], costs[i] + after[link->to]);
    }
    return after;
}

/* Turns the costs of one node's links into the probabilities of leaving it by each. Returns the node's `after`: the
 * negative logarithm of the sum over all paths from it. */
static double choose_among(const eg_link *links, double *values, size_t count, double scale, const double *after) {
    double least = INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = scale * values[i] + after[links[i].to];
        least = MIN(least, values[i]);
    }
    for (size_t i = 0; i < count; i++) sum += values[i] = exp(least - values[i]);
    for (size_t i = 0; i < count; i++) values[i] /= sum;
    return least - log(sum);
}

double *eg_lattice_posteriors(const eg_lattice *lattice, const eg_lattice_opts *opts) {
    const double scale = opts->scale / MAX(opts->weights.lm_weight, 1);
    double *values = eg_lattice_costs(lattice, &opts->weights);
    g_autofree uint32_t *starts = eg_lattice_link_starts(lattice);
    g_autofree double *after = g_new0(double, lattice->node_count), *visits = g_new0(double, lattice->node_count);
    for (size_t node = lattice->node_count - 1; node-- > 0;)
        after[node] = choose_among(lattice->links + starts[node], values + starts[node],
                                   starts[node + 1] - starts[node], scale, after);
    visits[0] = 1;
    for (size_t i = 0; i < lattice->link_count; i++)
        visits[lattice->links[i].to] += values[i] *= visits[lattice->links[i].from];
    return values;
}

/* Makes the cost of each link outside the beam infinite. What is left can be reached from the first node. */
static bool cut_links(const eg_lattice *lattice, double *costs, double beam) {
    g_autofree double *after = eg_lattice_costs_to_end(lattice, costs), *before = costs_at(lattice, 0);
    const double limit = MIN(after[0] + beam + ROUNDING + 1e-12 * fabs(after[0]), G_MAXDOUBLE);
    for (size_t i = 0; i < lattice->link_count; i++) {
        const eg_link *link = &lattice->links[i];
        const double arrival = before[link->from] + costs[i];
        if (arrival + after[link->to] <= limit)
            before[link->to] = MIN(before[link->to], arrival);
        else
            costs[i] = INFINITY;
    }
    return isfinite(before[lattice->node_count - 1]);
}

eg_lattice *eg_lattice_prune(const eg_lattice *lattice, const eg_weights *weights, double beam, GError **err) {
    g_autofree double *costs = eg_lattice_costs(lattice, weights);
    if (!cut_links(lattice, costs, beam)) return eg_fail_null(err, EG_EDATA, "no path leads through the lattice");
    /* At the very edge of the beam, rounding can cut a link and spare the one before it. */
    g_autofree double *after = eg_lattice_costs_to_end(lattice, costs);
    g_autofree uint32_t *numbers = g_new0(uint32_t, lattice->node_count);
    eg_lattice *pruned = eg_lattice_new(lattice);
    pruned->frames = g_new(uint32_t, lattice->node_count);
    pruned->links = g_new(eg_link, lattice->link_count);
    for (size_t node = 0; node < lattice->node_count; node++) {
        numbers[node] = (uint32_t)pruned->node_count;
        if (isfinite(after[node])) pruned->frames[pruned->node_count++] = lattice->frames[node];
    }
    for (size_t i = 0; i < lattice->link_count; i++) {
        const eg_link *link = &lattice->links[i];
        if (isfinite(costs[i] + after[link->to]))
            pruned->links[pruned->link_count++] =
                (eg_link){numbers[link->from], numbers[link->to], link->word, link->acoustic, link->language};
    }
    pruned->frames = g_renew(uint32_t, pruned->frames, pruned->node_count);
    pruned->links = g_renew(eg_link, pruned->links, pruned->link_capacity = pruned->link_count);
    return pruned;
}
