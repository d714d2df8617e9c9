/* CMU Sphinx acoustic models as systems. docs/importing.md describes the files and what they become. */
#pragma once

#include "core/am/system.h"

typedef struct eg_sphinx_model eg_sphinx_model;

/* Reads a model's folder, and checks its files against each other. `settings` may be null; otherwise it holds names and
 * values in turn, ends in null, and overrides feat.params. */
eg_sphinx_model *eg_sphinx_open(const char *folder, const char *const *settings, GError **err);

/* The script that describes its features. The set gets the matrices that this uses. */
const char *eg_sphinx_description(const eg_sphinx_model *model);
bool eg_sphinx_put_matrices(const eg_sphinx_model *model, eg_feature_set *features, GError **err);

/* Its kind: "continuous", "tied-mixture" or "semi-continuous". */
const char *eg_sphinx_kind(const eg_sphinx_model *model);

/* The caller records the description in `features` first, because it is a script. The only words are the fillers. */
eg_system *eg_sphinx_system(const eg_sphinx_model *model, eg_feature_set *features, const eg_run *run, GError **err);

/* Adds the pronunciations of a dictionary file that the system has the phones for, as Sphinx does. The others are
 * counted in *left_out, and the phones that it lacks join `lacking`. */
bool eg_sphinx_add_words(eg_system *system, const char *path, const char *encoding, size_t *left_out,
                         eg_symbols *lacking, GError **err);
