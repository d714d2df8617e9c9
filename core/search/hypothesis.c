#include "core/search/hypothesis.h"

#include "core/graph/times.h"
#include "core/search/linker.h"
#include "core/search/paths.h"

static void clear_hypothesis(void *object) {
    eg_unref(((eg_hypothesis *)object)->strings);
    g_free(((eg_hypothesis *)object)->words);
    eg_unref(((eg_hypothesis *)object)->lattice);
}

static const char *keep(eg_symbols *strings, const char *text) {
    return eg_symbols_name(strings, eg_symbols_add(strings, text));
}

eg_timed_word eg_word_at(const eg_lexicon *lexicon, eg_node_key key, eg_symbols *strings) {
    const eg_system *system = lexicon->table->system;
    const eg_leaf *leaf = &lexicon->leaves[lexicon->nodes[key.place].first_leaf];
    if (leaf->variant < 0) return (eg_timed_word){keep(strings, system->silence), keep(strings, system->silence), true};
    g_autofree char *spelling = eg_dictionary_spelling(system->dictionary, leaf->variant);
    return (eg_timed_word){keep(strings, spelling),
                           keep(strings, eg_symbols_name(system->dictionary->names, leaf->variant)), leaf->word < 0};
}

static double language_share(const eg_lexicon *lexicon, const eg_weights *weights, eg_lm_state state, uint32_t place) {
    const eg_leaf *leaf = &lexicon->leaves[lexicon->nodes[place].first_leaf];
    const float cost = leaf->word < 0 ? 0 : lexicon->language->cost(lexicon->language, state, leaf->word, &state);
    return weights->lm_weight * (cost + leaf->cost) + eg_leaf_penalty(leaf, weights);
}

/* The first word that ends after the frame. */
static size_t word_at_frame(const eg_hypothesis *hypothesis, size_t frame) {
    size_t low = 0;
    for (size_t high = hypothesis->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (hypothesis->words[middle].end <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool rate_words(eg_hypothesis *hypothesis, const double *posteriors, GError **err) {
    const eg_lattice *lattice = hypothesis->lattice;
    eg_timed_word *words = hypothesis->words;
    /* By frame: the change in the probability of the word that the hypothesis has there. */
    g_autofree double *steps = eg_alloc((size_t)lattice->frames[lattice->node_count - 1] + 1, sizeof *steps, err);
    if (!steps) return false;
    g_autofree int32_t *spellings = g_new0(int32_t, hypothesis->count + 1);
    for (size_t i = 0; i < hypothesis->count; i++) spellings[i] = eg_symbols_find(lattice->strings, words[i].spelling);
    for (size_t i = 0; i < lattice->link_count; i++) {
        const eg_link *link = &lattice->links[i];
        const size_t start = lattice->frames[link->from], end = lattice->frames[link->to];
        for (size_t k = word_at_frame(hypothesis, start); k < hypothesis->count && words[k].start < end; k++) {
            if (spellings[k] != eg_link_word(lattice, link)->spelling) continue;
            steps[MAX(start, words[k].start)] += posteriors[i];
            steps[MIN(end, words[k].end)] -= posteriors[i];
        }
    }
    double probability = 0;
    size_t frame = 0;
    for (eg_timed_word *word = words; word < words + hypothesis->count; word++) {
        for (; frame < word->end; frame++) {
            probability += steps[frame];
            if (frame >= word->start) word->confidence = MAX(word->confidence, probability);
        }
        word->confidence = MIN(word->confidence, 1);
    }
    return true;
}

static bool add_lattice(eg_hypothesis *hypothesis, const eg_lexicon *lexicon, const eg_search_result *result,
                        const eg_run *run, GError **err) {
    if (!(hypothesis->lattice = eg_lattice_link(lexicon, result, run, err))) return false;
    g_autofree double *posteriors =
        eg_lattice_posteriors(hypothesis->lattice, &(eg_lattice_opts){result->weights, EG_POSTERIOR_SCALE});
    return rate_words(hypothesis, posteriors, err);
}

eg_hypothesis *eg_hypothesis_new(const eg_lexicon *lexicon, const eg_search_result *result, const eg_run *run,
                                 GError **err) {
    size_t count = 0;
    for (uint32_t end = result->best; end; end = result->ends[end].previous) count++;
    eg_auto eg_hypothesis *hypothesis = eg_object_new(sizeof *hypothesis, clear_hypothesis);
    *hypothesis = (eg_hypothesis){eg_symbols_new(),
                                  g_new(eg_timed_word, count + 1),
                                  count,
                                  result->complete,
                                  result->cost,
                                  .offset = eg_system_offset(lexicon->table->system),
                                  .work = result->work,
                                  .weights = result->weights,
                                  .lattice_beam = result->lattice_beam};
    for (const eg_word_end *end = &result->ends[result->best]; count > 0; end = &result->ends[end->previous]) {
        const eg_word_end *before = &result->ends[end->previous];
        eg_timed_word *word = &hypothesis->words[--count];
        *word = eg_word_at(lexicon, end->key, hypothesis->strings);
        word->start = before->end;
        word->end = end->end;
        word->cost = (double)(end->cost - before->cost) / EG_UNITS_PER_NAT;
        word->language = language_share(lexicon, &result->weights, before->key.state, end->key.place);
    }
    return result->lattice_beam <= 0 || add_lattice(hypothesis, lexicon, result, run, err) ? eg_ref(hypothesis)
                                                                                           : nullptr;
}

eg_hypothesis *eg_hypothesis_along(const eg_lattice *lattice, const eg_lattice_opts *opts, const GArray *path,
                                   GError **err) {
    eg_auto eg_hypothesis *hypothesis = eg_object_new(sizeof *hypothesis, clear_hypothesis);
    *hypothesis =
        (eg_hypothesis){eg_ref(lattice->strings), g_new0(eg_timed_word, path->len + 1), 0,
                        lattice->complete,        .lattice = eg_ref(lattice),           .weights = opts->weights};
    g_autofree double *posteriors = eg_lattice_posteriors(lattice, opts);
    for (size_t i = 0; i < path->len; i++) {
        const eg_link *link = eg_link_along(lattice, path, i);
        const eg_lattice_word *word = eg_link_word(lattice, link);
        const double cost = eg_link_cost(lattice, link, &opts->weights);
        hypothesis->cost += cost;
        if (word->kind == EG_LINK_EMPTY) continue;
        /* A word that lasts no frames keeps its link's probability. */
        hypothesis->words[hypothesis->count++] = (eg_timed_word){eg_symbols_name(lattice->strings, word->spelling),
                                                                 eg_symbols_name(lattice->strings, word->variant),
                                                                 word->kind != EG_LINK_WORD,
                                                                 lattice->frames[link->from],
                                                                 lattice->frames[link->to],
                                                                 cost,
                                                                 .confidence = posteriors[link - lattice->links]};
    }
    return rate_words(hypothesis, posteriors, err) ? eg_ref(hypothesis) : nullptr;
}

const char **eg_hypothesis_words(const eg_hypothesis *hypothesis) {
    const char **words = g_new0(const char *, hypothesis->count + 1);
    for (size_t i = 0, count = 0; i < hypothesis->count; i++)
        if (!hypothesis->words[i].is_filler) words[count++] = hypothesis->words[i].spelling;
    return words;
}
