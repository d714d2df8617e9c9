/* Which pieces of a long recording to adapt to together. One name may cover several speakers, or a channel that
 * changes, and less than a minute of speech is enough to adapt to. So the smallest group joins the one that sounds
 * most like it, until every group has that much. */
#pragma once

#include "core/pass/anchors.h"

/* Numbers the group of each of the `count` pieces between `cuts`, and returns how many there are. */
size_t eg_group_voices(const eg_matrix *frames, const eg_cut *cuts, size_t count, double shift, size_t *voices);
