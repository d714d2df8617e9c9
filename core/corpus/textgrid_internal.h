/* Praat's binary form holds the same data as its short text form, and is read by way of that. */
#pragma once

#include "core/base/error.h"

/* The short text form of a binary TextGrid; any other file's bytes as they are. A new reference. */
GBytes *eg_textgrid_as_text(GBytes *bytes, const char *path, GError **err);
