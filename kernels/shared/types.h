/* The headers in this folder declare what the host and the kernels must agree on. The C compiler
 * includes them, and the planner puts their text into a program, after defining KERNEL_SOURCE.
 * This one gives both languages the same integer types, and a check of a struct's size. */
#ifndef SHARED_TYPES_H
#define SHARED_TYPES_H

#ifdef KERNEL_SOURCE

/* Macros, since a driver may have typedefs of these names. */
#define int32_t int
#define int64_t long
#define uint32_t uint
#define uint64_t ulong

/* OpenCL C 1.2 has no static_assert. */
#define ASSERT_SIZE(type, bytes) typedef char type##_size_check[sizeof(type) == (bytes) ? 1 : -1]

#else

#include <assert.h>
#include <stdint.h>

#define ASSERT_SIZE(type, bytes)                                                                   \
    static_assert(sizeof(type) == (bytes), "the kernels need this size")

#endif

#endif
