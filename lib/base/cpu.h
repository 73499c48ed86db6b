/* CPU variants. A file named *.kernel.c is compiled once for each, and exports a table of functions:
 *
 *     header:  KERNEL_DECLARE(SumKernels, sum_kernels);
 *     kernel:  const SumKernels KERNEL(sum_kernels) = { .sum = sum };
 *     caller:  KERNEL_PICK(sum_kernels)->sum(values, count);
 *
 * Every variant must give the same bytes. */
#pragma once

#include <glib.h>

typedef enum { CPU_PORTABLE, CPU_AVX2, CPU_AVX512 } CpuVariant;

/* Indexed by CpuVariant; ends in NULL. */
extern const char *const cpu_variant_names[];

/* The best variant that this machine runs and that the limit allows. */
CpuVariant cpu_variant(void);

/* Call it before any thread starts. */
void cpu_limit_variant(CpuVariant limit);

/* The cores that this process may use, given its affinity and its container's quota. */
int cpu_count(void);

#ifndef KERNEL_VARIANT
#define KERNEL_VARIANT portable
#endif
#define KERNEL(name) G_PASTE(name##_, KERNEL_VARIANT)
#define KERNEL_DECLARE(Type, name) extern const Type name##_portable, name##_avx2, name##_avx512
#ifdef __x86_64__
#define KERNEL_PICK(name)                                                                                              \
    ((typeof(&name##_portable)[]){ &name##_portable, &name##_avx2, &name##_avx512 }[cpu_variant()])
#else
#define KERNEL_PICK(name) (&name##_portable)
#endif
