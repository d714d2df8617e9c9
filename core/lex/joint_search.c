/* A beam search with one step for each letter. Paths are never merged, so those that reach the end are the likeliest
 * rows of graphones; rows with the same phones are then summed. */
#include "core/lex/joint_model.h"
#include "core/lex/letters.h"
#include "core/lm/vocabulary.h"

static constexpr float BEAM = 12.0F;

typedef struct {
    float cost;
    uint32_t context;
    uint16_t word, previous; /* its last graphone, and the path that it extends */
} path;

typedef struct {
    size_t count;
    path paths[EG_MOST_GUESSES]; /* the cheapest first */
} column;

static float limit_of(const column *c) {
    if (c->count == 0) return INFINITY;
    return MIN(c->paths[0].cost + BEAM, c->count == EG_MOST_GUESSES ? c->paths[c->count - 1].cost : INFINITY);
}

static void offer(column *c, path offered) {
    if (offered.cost >= limit_of(c)) return;
    c->count = MIN(c->count + 1, EG_MOST_GUESSES);
    size_t at = c->count - 1;
    for (; at > 0 && c->paths[at - 1].cost > offered.cost; at--) c->paths[at] = c->paths[at - 1];
    c->paths[at] = offered;
}

static uint32_t first_child_from(const eg_trie *trie, uint32_t context, int32_t word) {
    uint32_t low = trie->children[context], high = trie->children[context + 1];
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (trie->words[middle] < word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Extends each path by the words from `first` up to `end`, each from the longest history that has it. */
static void extend(const eg_trie *trie, const column *from, int32_t first, int32_t end, column *to) {
    g_autofree uint8_t *taken_by = g_malloc0((size_t)(end - first) + 1);
    to->count = 0;
    for (uint8_t p = 0; p < (uint8_t)from->count; p++) {
        float cost = from->paths[p].cost;
        for (uint32_t context = from->paths[p].context; cost < limit_of(to); context = trie->suffixes[context]) {
            for (uint32_t node = first_child_from(trie, context, first);
                 node < trie->children[context + 1] && trie->words[node] < end; node++) {
                if (taken_by[trie->words[node] - first] == p + 1) continue;
                taken_by[trie->words[node] - first] = p + 1;
                offer(to,
                      (path){cost + trie->costs[node], eg_trie_context(trie, node), (uint16_t)trie->words[node], p});
            }
            if (context == 0) break;
            cost += trie->backoffs[context];
        }
    }
}

/* Going back along a path goes forward through the word. False if it has no phones, or too many. */
static bool trace(const eg_joint_model *model, const column *columns, size_t last, size_t p, eg_guess *guess) {
    guess->count = 0;
    for (size_t at = last; at > 0; p = columns[at--].paths[p].previous) {
        const eg_graphone *graphone = &model->graphones[columns[at].paths[p].word - EG_FIRST_GRAPHONE];
        if (guess->count + graphone->count > EG_LONGEST_PRONUNCIATION) return false;
        memcpy(guess->phones + guess->count, graphone->phones, graphone->count * sizeof *guess->phones);
        guess->count += graphone->count;
    }
    return guess->count > 0;
}

static bool sound_alike(const eg_guess *a, const eg_guess *b) {
    return a->count == b->count && memcmp(a->phones, b->phones, a->count * sizeof *a->phones) == 0;
}

static size_t sum_rows(const eg_joint_model *model, const column *columns, size_t letter_count, eg_guess *guesses) {
    const column *ends = &columns[letter_count + 1];
    size_t count = 0;
    for (const path *end = ends->paths; end < ends->paths + ends->count; end++) {
        if (!trace(model, columns, letter_count, end->previous, &guesses[count])) continue;
        guesses[count].probability = 0;
        size_t same = 0;
        while (!sound_alike(&guesses[same], &guesses[count])) same++;
        guesses[same].probability += expf(ends->paths[0].cost - end->cost);
        count += same == count;
    }
    return count;
}

size_t eg_joint_model_guess(const eg_joint_model *model, const char *word, eg_guess *guesses, size_t most) {
    int32_t letters[EG_MOST_LETTERS];
    const size_t letter_count = eg_letters_find(model->letters, word, letters);
    if (letter_count == 0) return 0;
    g_autofree column *columns = g_new(column, letter_count + 2);
    columns[0] = (column){1, {{.context = eg_trie_context(model->trie, 1 + EG_START_WORD)}}};
    for (size_t i = 0; i < letter_count; i++) {
        const int32_t *words = model->first_word + letters[letter_count - 1 - i];
        extend(model->trie, &columns[i], words[0], words[1], &columns[i + 1]);
    }
    extend(model->trie, &columns[letter_count], EG_END_WORD, EG_END_WORD + 1, &columns[letter_count + 1]);

    eg_guess all[EG_MOST_GUESSES];
    const size_t count = sum_rows(model, columns, letter_count, all);
    double total = 0;
    for (size_t i = 0; i < count; i++) total += all[i].probability;
    for (size_t rank = 0; rank < MIN(most, count); rank++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++) best = all[i].probability > all[best].probability ? i : best;
        guesses[rank] = all[best];
        guesses[rank].probability /= total;
        all[best].probability = -1;
    }
    return MIN(most, count);
}
