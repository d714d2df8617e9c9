/* Which pieces of a long recording to adapt to together. One name may cover several speakers, or a channel that
 * changes, and less than a minute of speech is enough to adapt to. So the smallest group joins the one that sounds
 * most like it, until every group has that much. */
#pragma once

#include "core/feat/speaker.h"

/* Numbers the group of each piece, from the moments of its frames, and returns how many groups there are. A group's
 * number is that of its first piece, whose moments become the group's. */
size_t eg_group_voices(eg_moments *const *moments, size_t count, double shift, size_t *voices);
