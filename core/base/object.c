#include "core/base/object.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    alignas(max_align_t) gatomicrefcount references;
    GDestroyNotify clear;
    uint64_t version;
} header;

/* The library's one piece of shared state. Only the order of its values matters, never the values. */
static atomic_uint_fast64_t version_clock;

static header *header_of(const void *object) { return (header *)object - 1; }

void *eg_object_new(size_t size, GDestroyNotify clear) {
    header *head = g_malloc0(sizeof *head + size);
    g_atomic_ref_count_init(&head->references);
    head->clear = clear;
    eg_touch(head + 1);
    return head + 1;
}

void *eg_ref(const void *object) {
    if (object) g_atomic_ref_count_inc(&header_of(object)->references);
    return (void *)object;
}

void eg_unref(const void *object) {
    if (!object) return;
    header *head = header_of(object);
    if (!g_atomic_ref_count_dec(&head->references)) return;
    if (head->clear) head->clear(head + 1);
    g_free(head);
}

void eg_assign(void *slot, const void *object) {
    const void *old = *(void **)slot;
    *(void **)slot = eg_ref(object);
    eg_unref(old);
}

void eg_unref_slot(void *slot) { eg_unref(*(void **)slot); }

void eg_touch(void *object) { header_of(object)->version = atomic_fetch_add(&version_clock, 1) + 1; }

uint64_t eg_version(const void *object) { return object ? header_of(object)->version : 0; }

static bool too_large(size_t count, size_t size, GError **err) {
    return eg_fail(err, EG_ENOMEM, "this needs %.1f GB at once, more than this machine can spare",
                   (double)count * (double)size / 1e9);
}

bool eg_check_size(size_t count, size_t size, GError **err) {
    const double bytes = (double)count * (double)size;
    if (bytes < 1e8) return true;
    /* Linux grants more than it has and kills the process later, so malloc's answer is not enough. */
    return bytes <= (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 2 || too_large(count, size, err);
}

/* Large arrays are mostly read at random, and huge pages save both page faults and address translation. */
static void *prefer_huge_pages(void *memory, size_t bytes) {
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
    const size_t before = (uintptr_t)memory % PAGE;
    if (bytes >= 2 * HUGE_PAGE) madvise((char *)memory - before, bytes + before, MADV_HUGEPAGE);
    return memory;
}

void *eg_alloc(size_t count, size_t size, GError **err) {
    if (!eg_check_size(count, size, err)) return nullptr;
    void *memory = nullptr;
    if (posix_memalign(&memory, 64, MAX(count * size, 1)) == 0)
        return memset(prefer_huge_pages(memory, count * size), 0, count * size);
    too_large(count, size, err);
    return nullptr;
}

bool eg_reserve(void *slot, size_t *capacity, size_t needed, size_t size, GError **err) {
    if (needed <= *capacity) return true;
    const size_t larger = MAX(needed, 2 * *capacity);
    if (!eg_check_size(larger, size, err)) return false;
    void *memory = g_try_realloc_n(*(void **)slot, larger, size);
    if (!memory) return too_large(larger, size, err);
    *(void **)slot = prefer_huge_pages(memory, larger * size);
    *capacity = larger;
    return true;
}
