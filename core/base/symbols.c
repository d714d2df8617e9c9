#include "core/base/symbols.h"

enum { LONGEST_COMPARED = 48, MOST_LISTED = 12 };

/* Edit distance, blind to ASCII case, in which swapping two neighbours is one edit. */
static size_t slips(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t change = cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            cost[i][j] = MIN(change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

const char *eg_symbols_closest(const eg_symbols *symbols, const char *name) {
    const size_t length = strlen(name);
    if (length > LONGEST_COMPARED) return nullptr;
    const char *closest = nullptr;
    size_t fewest = MIN(length / 3, 3) + 1;
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(symbols); i++) {
        const char *other = eg_symbols_name(symbols, i);
        const size_t other_length = strlen(other);
        const bool begins_it = length >= 3 && g_ascii_strncasecmp(name, other, length) == 0;
        const size_t surplus = MAX(length, other_length) - MIN(length, other_length);
        if (other_length > LONGEST_COMPARED || (surplus >= fewest && !begins_it)) continue;
        const size_t count = begins_it ? MIN(surplus, 1) : slips(name, length, other, other_length);
        if (count < fewest) {
            fewest = count;
            closest = other;
        }
    }
    return closest;
}

int32_t eg_symbols_need(const eg_symbols *symbols, const char *name, const char *what, GError **err) {
    const int32_t number = eg_symbols_find(symbols, name);
    if (number >= 0 || !err) return number;
    const char *closest = eg_symbols_closest(symbols, name);
    const size_t count = eg_symbols_count(symbols);
    g_autoptr(GString) hint = g_string_new(count == 0 ? "; there are none yet" : "");
    if (closest)
        g_string_printf(hint, "; did you mean \"%s\"?", closest);
    else if (count <= MOST_LISTED)
        for (int32_t i = 0; i < (int32_t)count; i++)
            g_string_append_printf(hint, "%s%s", i ? ", " : "; choose from ", eg_symbols_name(symbols, i));
    g_set_error(err, EG_ERROR, EG_ENAME, "no %s named \"%.200s\"%s", what, name, hint->str);
    return -1;
}
