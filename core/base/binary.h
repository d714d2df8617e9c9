/* Versioned binary files. All numbers are little-endian. The 48-byte header is
 *   "EGRETBIN", the kind (24 bytes, zero-padded), version (u32), CRC-32 of the rest (u32), size of the rest (u64).
 * The rest is a sequence of arrays, each padded to 8 bytes, so that a reader can use them where they are mapped. */
#pragma once

#include "core/base/symbols.h"

typedef struct eg_writer eg_writer;

eg_writer *eg_writer_new(const char *kind, uint32_t version);
void eg_write_array(eg_writer *writer, const void *values, size_t count, size_t size);
void eg_write_size(eg_writer *writer, size_t value);                 /* u64 */
void eg_write_string(eg_writer *writer, const char *text);           /* its size with the final zero, then its bytes */
void eg_write_symbols(eg_writer *writer, const eg_symbols *symbols); /* their count, then each as a string */
GBytes *eg_writer_bytes(eg_writer *writer);                          /* a copy of what the file would hold */
bool eg_writer_save(eg_writer *writer, const char *path, GError **err);

/* After one read runs past the end, every read gives null, 0 or "", and eg_reader_check fails.
 * Returned pointers live as long as the reader. */
typedef struct eg_reader eg_reader;

/* Refuses, by name, a file that is of another kind, newer than `version`, cut short or altered. */
eg_reader *eg_reader_open(const char *path, const char *kind, uint32_t version, GError **err);
eg_reader *eg_reader_of_bytes(GBytes *bytes, const char *path, const char *kind, uint32_t version, GError **err);
const void *eg_read_array(eg_reader *reader, size_t count, size_t size);
size_t eg_read_size(eg_reader *reader);
const char *eg_read_string(eg_reader *reader);
eg_symbols *eg_read_symbols(eg_reader *reader); /* a reference, even after a failure */

/* Fails, naming the file, if a read has failed or the caller found the contents not `plausible`. */
bool eg_reader_check(const eg_reader *reader, bool plausible, GError **err);

/* Whether `bytes` begin as such a file does. */
bool eg_is_binary(GBytes *bytes);
