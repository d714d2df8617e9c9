/* Reference-counted, versioned objects, and memory whose size the input decides.
 * Every eg_*_new, and every function documented as returning a reference, gives the caller one to eg_unref.
 * Counting is thread-safe. An object may be read by many threads at once, or changed by one. */
#pragma once

#include "core/base/error.h"

/* A zeroed object. `clear` releases its fields when the last reference goes, and may be null. */
void *eg_object_new(size_t size, GDestroyNotify clear);
void *eg_ref(const void *object);  /* null is allowed */
void eg_unref(const void *object); /* null is allowed */

/* Makes the pointer at `slot` hold a reference to `object`, and drops the one that it held. */
void eg_assign(void *slot, const void *object);

/* eg_auto eg_matrix *m = ...;  drops the reference at the end of the scope. */
#define eg_auto __attribute__((cleanup(eg_unref_slot)))
void eg_unref_slot(void *slot);

/* Versions come from one clock that ticks whenever any object is made or touched. So the newest version among a
 * cache's sources changes whenever one of them is edited or replaced. Every mutator ends with eg_touch. */
void eg_touch(void *object);
uint64_t eg_version(const void *object); /* 0 for null */

/* Whether count x size bytes could be had; asked before GLib, FFTW or Tcl, which abort when memory runs out. */
bool eg_check_size(size_t count, size_t size, GError **err);

/* Zeroed memory on a 64-byte boundary, for g_free. */
void *eg_alloc(size_t count, size_t size, GError **err);

/* Makes room for `needed` elements in the array at `slot`, doubling *capacity. New elements are not cleared. */
bool eg_reserve(void *slot, size_t *capacity, size_t needed, size_t size, GError **err);
