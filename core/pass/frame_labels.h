/* Alignments as a number for each frame: the targets on which a classifier is trained elsewhere. */
#pragma once

#include "core/linalg/archive.h"
#include "core/pass/labels.h"

typedef enum { EG_LABEL_SENONES, EG_LABEL_PHONES } eg_label_unit;

typedef struct {
    eg_label_unit unit;
    eg_format format;
} eg_frame_label_opts;
extern const eg_opt eg_frame_label_spec[];

typedef struct {
    size_t utterances, frames, classes, unseen;
} eg_frame_label_report;
extern const eg_opt eg_frame_label_fields[];

/* Writes the labels as eg_archive_write does, under the name ali. ali.names has "NAME NUMBER" for each class, and
 * ali.priors each one's share of the frames, after half a frame has been added to all so that none is 0. */
bool eg_write_frame_labels(const eg_labels *labels, const eg_system *system, const char *folder,
                           const eg_frame_label_opts *opts, eg_frame_label_report *report, const eg_run *run,
                           GError **err);
