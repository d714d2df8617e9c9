/* The binary language models of CMU Sphinx, *.lm.bin. */
#pragma once

#include "core/base/parallel.h"

/* Whether a file starts as such a model does, or as one in the older DMP form. */
bool eg_is_sphinx_lm(GBytes *bytes);

/* The same model as ARPA text. The DMP form is refused, with the way to convert it. */
GBytes *eg_sphinx_lm_to_arpa(GBytes *bytes, const char *path, const eg_run *run, GError **err);
