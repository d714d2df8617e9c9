#include "core/search/phone_models.h"

enum { CLUSTERS = 4, ITERATIONS = 4 };

typedef struct {
    const float *mean, *variance;
    double weight;
    size_t cluster;
} member;

/* Each cluster's Gaussian becomes that of its members together. */
static void pool(const GArray *members, eg_matrix *means, eg_matrix *variances, float *weights) {
    const size_t dim = means->cols;
    g_autofree double *sums = g_new0(double, means->rows *eg_terms(dim));
    for (const member *each = (const member *)members->data, *end = each + members->len; each < end; each++) {
        double *sum = sums + each->cluster * eg_terms(dim);
        const float *mean = each->mean, *variance = each->variance;
        const double weight = each->weight;
#pragma omp simd
        for (size_t d = 0; d < dim; d++) {
            sum[d] += weight * mean[d];
            sum[dim + d] += weight * (variance[d] + (double)mean[d] * mean[d]);
        }
        sum[2 * dim] += each->weight;
    }
    for (size_t k = 0; k < means->rows; k++) {
        const double *sum = sums + k * eg_terms(dim), weight = sum[2 * dim];
        weights[k] = (float)weight;
        for (size_t d = 0; weight > 0 && d < dim; d++) {
            const double mean = sum[d] / weight;
            eg_row(means, k)[d] = (float)mean;
            eg_row(variances, k)[d] = (float)CLAMP(sum[dim + d] / weight - mean * mean, 1e-10, 1e29);
        }
    }
}

/* To the nearest mean, in the units of the member's own variance. */
static void assign(GArray *members, const eg_matrix *means) {
    const size_t dim = means->cols;
    g_autofree float *precision = g_new(float, dim);
    for (member *each = (member *)members->data, *end = each + members->len; each < end; each++) {
        const float *own = each->mean, *variance = each->variance;
#pragma omp simd
        for (size_t d = 0; d < dim; d++) precision[d] = 1 / variance[d];
        float least = INFINITY;
        for (size_t k = 0; k < means->rows; k++) {
            const float *mean = eg_row(means, k);
            float distance = 0;
#pragma omp simd reduction(+ : distance)
            for (size_t d = 0; d < dim; d++) distance += (mean[d] - own[d]) * (mean[d] - own[d]) * precision[d];
            if (distance < least) each->cluster = k;
            least = MIN(distance, least);
        }
    }
}

/* The Gaussians of the senones' stream that lie in the same space as `like`. Senones that follow each other
 * in one codebook add their weights, so that tied mixtures give each Gaussian once. */
static GArray *members_of(const eg_hmm_table *table, const GArray *senones, size_t stream, const eg_codebook *like) {
    const eg_distrib_set *set = eg_system_distribs(table->system);
    GArray *members = g_array_new(false, false, sizeof(member));
    const eg_codebook *last_book = nullptr;
    for (size_t i = 0; i < senones->len; i++) {
        const eg_distrib *distrib =
            eg_distrib_at(set, eg_senone_distrib(table, g_array_index(senones, int32_t, i), stream));
        const eg_codebook *book = eg_codebook_at(set->codebooks, distrib->book);
        if (book->feature != like->feature || book->tied_class != like->tied_class ||
            book->means->cols != like->means->cols)
            continue;
        const size_t count = book->means->rows;
        for (size_t g = 0; book != last_book && g < count; g++)
            g_array_append_vals(members, &(member){eg_row(book->means, g), eg_row(book->variances, g)}, 1);
        last_book = book;
        member *own = &g_array_index(members, member, members->len - count);
        for (size_t g = 0; g < count; g++) own[g].weight += (distrib->frames + 1) * distrib->weights->data[g];
    }
    guint kept = 0;
    for (const member *each = (member *)members->data, *end = each + members->len; each < end; each++)
        if (each->weight > 0) g_array_index(members, member, kept++) = *each;
    g_array_set_size(members, kept);
    return members;
}

static bool add_state(eg_distrib_set *small, const eg_hmm_table *table, const GArray *senones, size_t stream,
                      GError **err) {
    const eg_distrib_set *set = eg_system_distribs(table->system);
    const eg_codebook *like = eg_codebook_at(
        set->codebooks, eg_distrib_at(set, eg_senone_distrib(table, g_array_index(senones, int32_t, 0), stream))->book);
    g_autoptr(GArray) members = members_of(table, senones, stream, like);
    const size_t count = MIN(members->len, CLUSTERS);
    eg_auto eg_matrix *means = eg_matrix_new(count, like->means->cols, err);
    eg_auto eg_matrix *variances = means ? eg_matrix_new(count, like->means->cols, err) : nullptr;
    if (!variances) return false;
    float weights[CLUSTERS];
    for (size_t i = 0; i < members->len; i++) g_array_index(members, member, i).cluster = i * count / members->len;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        if (iteration > 0) assign(members, means);
        pool(members, means, variances, weights);
    }
    const int32_t state = (int32_t)small->distribs->len;
    g_autofree char *name = g_strdup_printf("%d", state), *dim = g_strdup_printf("%zu", means->cols);
    const char *feature = eg_symbols_name(set->codebooks->feature_names, like->feature);
    if (!eg_records_add(&eg_codebook_records, small->codebooks, (const char *[]){name, feature, "1", dim}, 4, err))
        return false;
    eg_codebook_at(small->codebooks, state)->tied_class = like->tied_class;
    return eg_codebook_set_gaussians(small->codebooks, state, means, variances, err) &&
           eg_records_add(&eg_distrib_records, small, (const char *[]){name, name}, 2, err) &&
           eg_distrib_set_weights(small, state, weights, count, err);
}

static eg_distrib_set *new_set_like(const eg_codebook_set *original) {
    eg_auto eg_codebook_set *books = eg_codebook_set_new(original->features);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(original->feature_names); i++)
        eg_symbols_add(books->feature_names, eg_symbols_name(original->feature_names, i));
    g_array_append_vals(books->tied_classes, original->tied_classes->data, original->tied_classes->len);
    for (size_t i = 0; i < books->tied_classes->len; i++)
        eg_ref(g_array_index(books->tied_classes, eg_tied_class, i).transform);
    return eg_distrib_set_new(books);
}

static void free_senones(void *senones) {
    if (senones) g_array_unref(senones);
}

/* By phone and then state, EG_MAX_STATES to a phone: the senones that the table has given it, or null. */
static GPtrArray *senones_by_state(const eg_hmm_table *table) {
    GPtrArray *states = g_ptr_array_new_with_free_func(free_senones);
    g_ptr_array_set_size(states, (int)(EG_MAX_STATES * eg_symbols_count(table->system->dictionary->phones)));
    eg_auto eg_interner *seen = eg_interner_new();
    for (int32_t hmm = 0; hmm < (int32_t)table->hmm_phones->len; hmm++) {
        const int32_t phone = g_array_index(table->hmm_phones, int32_t, hmm);
        for (size_t index = 0; index < eg_hmm_state_count(table, hmm); index++) {
            const int32_t use[] = {EG_MAX_STATES * phone + (int32_t)index, eg_hmm_states(table, hmm)[index].senone};
            if (!states->pdata[use[0]]) states->pdata[use[0]] = g_array_new(false, false, sizeof(int32_t));
            if (eg_intern_is_new(seen, use, sizeof use)) g_array_append_val(states->pdata[use[0]], use[1]);
        }
    }
    return states;
}

static void clear_models(void *object) {
    eg_phone_models *models = object;
    eg_unref(models->mixtures);
    eg_unref(models->next_stream);
    g_free(models->first_states);
    g_free(models->state_of);
}

eg_phone_models *eg_phone_models_new(const eg_lexicon *lexicon, GError **err) {
    eg_auto eg_phone_models *first = nullptr;
    eg_phone_models **link = &first;
    for (size_t stream = 0; stream < lexicon->table->stream_count; stream++, link = &(*link)->next_stream)
        if (!(*link = eg_phone_models_of_stream(lexicon->table, stream, err))) return nullptr;
    return eg_ref(first);
}

eg_phone_models *eg_phone_models_of_stream(const eg_hmm_table *table, size_t stream, GError **err) {
    enum { UNUSED = -1, SEVERAL = -2 };
    g_autoptr(GPtrArray) states = senones_by_state(table);
    eg_auto eg_distrib_set *small = new_set_like(eg_system_codebooks(table->system));
    eg_auto eg_phone_models *models = eg_object_new(sizeof *models, clear_models);
    models->stream_weight = table->stream_weights[stream];
    models->senone_count = eg_senone_count(table);
    models->first_states = g_new0(uint32_t, states->len / EG_MAX_STATES + 1);
    models->state_of = memset(g_new(int32_t, models->senone_count), UNUSED, models->senone_count * sizeof(int32_t));
    for (size_t i = 0; i < states->len; i++) {
        const GArray *senones = states->pdata[i];
        if (!senones) continue;
        if (!add_state(small, table, senones, stream, err)) return nullptr;
        for (size_t k = 0; k < senones->len; k++) {
            int32_t *state = &models->state_of[g_array_index(senones, int32_t, k)];
            *state = *state == UNUSED ? (int32_t)models->state_count : SEVERAL;
        }
        models->phone_count += i % EG_MAX_STATES == 0;
        models->first_states[models->phone_count] = (uint32_t)++models->state_count;
    }
    for (size_t senone = 0; senone < models->senone_count; senone++)
        if (models->state_of[senone] < 0) models->state_of[senone] = (int32_t)models->state_count;
    return (models->mixtures = eg_mixtures_of(small, err)) ? eg_ref(models) : nullptr;
}
