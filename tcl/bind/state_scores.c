/* What a classifier that is trained elsewhere takes and gives: frame labels, and StateScores. */
#include "core/pass/frame_labels.h"
#include "core/pass/outside_scores.h"
#include "tcl/bind/types.h"

static bool create(eg_call *c) {
    c->created = eg_outside_scores_new(c->arg[0].object);
    return true;
}

static void get_settings(const eg_target *self, void *settings) {
    *(eg_outside_scores *)settings = *(const eg_outside_scores *)self->object;
}

static bool set_settings(const eg_target *self, const void *settings, GError **err) {
    return eg_outside_scores_configure(self->object, settings, err);
}

static const eg_opt rows[] = {
    {"-priors", EG_OBJECT, offsetof(eg_outside_scores, priors), 0, 0,
     "each column's count or probability, if the scores are log posteriors; empty for log likelihoods",
     "FVector|FMatrix"},
    {"-scale", EG_REAL, offsetof(eg_outside_scores, scale), 1e-3, 100, "multiplies the scores"},
    {"-step", EG_INT, offsetof(eg_outside_scores, step), 1, 100, "how many frames each row stands for"},
    {}};

static const eg_part parts[] = {
    {"archive", "Archive", "the scores as they came", .offset = offsetof(eg_outside_scores, archive)}, {}};

const eg_type eg_state_scores_type = {
    "StateScores",
    "Scores by frame and distribution that were computed elsewhere, as by a neural network. They stand in for the "
    "Gaussians in the option -scores of a Decoder's decode and of Labels' align.",
    {.run = create,
     .doc = "Say how to take an archive's scores.",
     .args = {{"archive", EG_OBJECT, "Archive", "a matrix for each utterance"}},
     .example = "StateScores net [Archive ark posteriors.scp] -priors priors; dec decode corpus -scores net"},
    .settings = {rows, sizeof(eg_outside_scores), get_settings, set_settings,
                 &(eg_outside_scores){.scale = 1, .step = 1}},
    .parts = parts};

static bool write_labels(eg_call *c) {
    eg_frame_label_report report;
    return eg_write_frame_labels(c->arg[0].object, c->arg[1].object, c->arg[2].text, c->opts, &report, c->run,
                                 c->err) &&
           eg_return_report(c, &report);
}

const eg_method eg_frame_label_commands[] = {
    {"egret::writeFrameLabels",
     write_labels,
     "Write a senone's or phone's number for each frame, with the script ali.scp, the names ali.names and the priors "
     "ali.priors.",
     {{"labels", EG_OBJECT, "Labels", "the alignments"},
      {"system", EG_OBJECT, "System", "whose distributions or phones are numbered"},
      {"folder", EG_FILE, nullptr, "made if it is missing"}},
     {eg_frame_label_spec, nullptr, sizeof(eg_frame_label_opts)},
     eg_frame_label_fields,
     "egret::writeFrameLabels labels sys targets/ -format ark"},
    {}};
