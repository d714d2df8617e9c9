/* Folders that are saved as a whole: whatever happens, the path holds either all the old files or all the new. */
#pragma once

#include "core/base/error.h"

typedef struct {
    const char *name;         /* "a model" */
    const char *marker;       /* the file by which such a folder is known */
    const char *const *files; /* glob patterns for all the files that are its own; ends in null */
} eg_folder_kind;

/* Whether eg_folder_replace may go ahead: the path is free, an empty folder or one of this kind, and writable. */
bool eg_folder_check(const eg_folder_kind *kind, const char *path, GError **err);

/* Has `fill` write into a new folder beside `path`, and swaps that in. Whatever else users keep in the old folder
 * moves to the new one. */
typedef bool (*eg_folder_writer)(const void *context, const char *folder, GError **err);
bool eg_folder_replace(const eg_folder_kind *kind, const char *path, eg_folder_writer fill, const void *context,
                       GError **err);
