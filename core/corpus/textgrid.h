/* Praat's TextGrids, in the long, short, chronological and binary forms. */
#pragma once

#include "core/base/object.h"

typedef struct {
    double start, end; /* seconds; the same for a point */
    const char *label;
    size_t line;
} eg_tier_entry;

typedef struct {
    const char *name;
    bool of_points;
    double start, end;
    GArray *intervals; /* of eg_tier_entry */
} eg_tier;

typedef struct {
    double start, end;
    GArray *tiers; /* of eg_tier, in the file's order */
    GStringChunk *strings;
} eg_textgrid;

/* Labels are as they were typed, with \n for any line break. `encoding` is as for eg_text_open. */
eg_textgrid *eg_textgrid_read(const char *path, const char *encoding, GError **err);
