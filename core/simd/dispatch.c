#include "core/simd/simd.h"

extern const eg_kernels eg_kernels_avx512, eg_kernels_avx2, eg_kernels_portable;

const eg_kernels *eg_kernels_variant(size_t index) {
    const eg_kernels *usable[3];
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        usable[count++] = &eg_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) usable[count++] = &eg_kernels_avx2;
#endif
    usable[count++] = &eg_kernels_portable;
    return index < count ? usable[index] : nullptr;
}

const eg_kernels *eg_kernels_best(void) {
    const char *wanted = g_getenv("EGRET_ISA");
    const eg_kernels *variant = nullptr;
    for (size_t i = 0; wanted && (variant = eg_kernels_variant(i)); i++)
        if (strcmp(variant->name, wanted) == 0) return variant;
    return eg_kernels_variant(0);
}
