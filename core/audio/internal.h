/* Shared by the users of libsndfile. */
#pragma once

#include "core/audio/audio.h"

#include <sndfile.h>

#define EG_FULL_SCALE 32768.0F

/* libsndfile's subtype and byte order for a coding. */
int eg_sndfile_coding(eg_coding coding);

/* Opens a descriptor, which stays the caller's, or `io` on `context` if that is not null. On failure, *reason is for
 * g_free. */
SNDFILE *eg_sndfile_open(int descriptor, SF_VIRTUAL_IO *io, void *context, int mode, SF_INFO *info, char **reason);

typedef struct {
    GString *bytes;
    size_t at;
} eg_memory_file;

/* `memory` must outlast the result. */
SNDFILE *eg_open_memory(eg_memory_file *memory, int mode, SF_INFO info, GError **err);
