#include "core/eval/groups.h"

#include "core/base/text.h"

#include <math.h>

typedef struct {
    double number;    /* the value or its band; infinite for a text */
    const char *text; /* "" for a band, and null for no value */
    const char *edits;
} member;

static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    if (!a->text || !b->text) return !a->text - !b->text;
    return a->number < b->number ? -1 : a->number > b->number ? 1 : strcmp(a->text, b->text);
}

static double *parse_edges(const char *const *edges, size_t count, GError **err) {
    g_autofree double *numbers = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        if (!eg_parse_real(edges[i], &numbers[i]) || (i > 0 && numbers[i] <= numbers[i - 1]))
            return eg_fail_null(err, EG_EARG, "the edges of bands must be rising numbers, and \"%.60s\" is not",
                                edges[i]);
    return g_steal_pointer(&numbers);
}

static char *group_name(const member *m, const char *const *edges) {
    if (!m->text || !*edges) return g_strdup(m->text ? m->text : "");
    const size_t band = (size_t)m->number;
    if (band == 0) return g_strconcat("<", edges[0], nullptr);
    return edges[band] ? g_strconcat(edges[band - 1], "..", edges[band], nullptr)
                       : g_strconcat(">=", edges[band - 1], nullptr);
}

static void clear_group(void *group) { g_free(((eg_group *)group)->name); }

static GArray *gather(member *members, size_t count, const char *const *edges) {
    qsort(members, count, sizeof *members, compare_members);
    GArray *groups = g_array_new(false, false, sizeof(eg_group));
    g_array_set_clear_func(groups, clear_group);
    for (const member *m = members; m < members + count; m++) {
        if (m == members || compare_members(m - 1, m) != 0)
            g_array_append_vals(groups, &(eg_group){group_name(m, edges)}, 1);
        eg_count_edits(&g_array_index(groups, eg_group, groups->len - 1).counts, m->edits);
    }
    return groups;
}

GArray *eg_wer_groups(const eg_wer *wer, const char *const *values, const char *const *edges, GError **err) {
    const size_t edge_count = g_strv_length((char **)edges);
    g_autofree double *limits = parse_edges(edges, edge_count, err);
    if (!limits) return nullptr;
    g_autofree member *members = g_new(member, wer->count);
    for (size_t i = 0; i < wer->count; i++) {
        const char *text = values[i] && *values[i] ? values[i] : nullptr;
        double number = 0;
        const bool is_number = text && eg_parse_real(text, &number);
        members[i] = (member){is_number ? number : INFINITY, text, wer->utterances[i].edits};
        if (!text || edge_count == 0) continue;
        if (!is_number)
            return eg_fail_null(err, EG_EDATA, "bands need numbers, but %s has \"%.60s\"", wer->utterances[i].id, text);
        size_t band = 0;
        while (band < edge_count && number >= limits[band]) band++;
        members[i].number = (double)band, members[i].text = "";
    }
    return gather(members, wer->count, edges);
}
