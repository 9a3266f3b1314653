/* cpu.cl: what a CPU can do beyond OpenCL C.
 *
 *   ON_CPU            1 if the kernel is a CPU's own code, with coherent caches and plain addresses
 *   ON_X86            1 if that CPU is an x86-64
 *   HAS_FMA           1 if it also has fused multiply-add
 *   HAS_AVX512        1 if it also has AVX-512, with the forms for shorter vectors
 *   HAS_LATE_AVX512   1 if it also has the popcount and funnel shift of later CPUs, which PoCL has
 *                     to be given in assembly. Only the host knows, and it sets LATE_AVX512
 *
 * PoCL compiles for the processor, so its macros tell. Intel's CPU runtime compiles for SPIR first,
 * which has no such macros or built-in functions. There the host sets SPIR_VECTOR_BITS, and the
 * instructions are called by the names that LLVM has for them. */

#if defined(SPIR_VECTOR_BITS) && __INTEL_LLVM_COMPILER >= 20240000

#define ON_CPU 1
#define ON_X86 1
#define HAS_FMA (SPIR_VECTOR_BITS == 512)
#define HAS_AVX512 (SPIR_VECTOR_BITS == 512)

int4 x86_ternary_128(int4, int4, int4, int) __asm__("llvm.x86.avx512.pternlog.d.128");
int8 x86_ternary_256(int8, int8, int8, int) __asm__("llvm.x86.avx512.pternlog.d.256");
int16 x86_ternary_512(int16, int16, int16, int) __asm__("llvm.x86.avx512.pternlog.d.512");
int16 x86_permute_16(int16, int16, int16) __asm__("llvm.x86.avx512.vpermi2var.d.512");
long8 x86_permute_8(long8, long8, long8) __asm__("llvm.x86.avx512.vpermi2var.q.512");
void x86_store_fence(void) __asm__("llvm.x86.sse.sfence");
void x86_store_mode(uint *) __asm__("llvm.x86.sse.stmxcsr");
void x86_load_mode(uint *) __asm__("llvm.x86.sse.ldmxcsr");

INLINE uint x86_mode(void)
{
    uint mode;
    x86_store_mode(&mode);
    return mode;
}

INLINE void x86_set_mode(uint mode)
{
    x86_load_mode(&mode);
}

#else

#if defined(__x86_64__) || defined(__aarch64__)
#define ON_CPU 1
#else
#define ON_CPU 0
#endif

#ifdef __x86_64__
#define ON_X86 1
#else
#define ON_X86 0
#endif

#if ON_X86 && defined(__FMA__)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

#ifdef __AVX512VL__
#define HAS_AVX512 1
#else
#define HAS_AVX512 0
#endif

#define x86_ternary_128(a, b, c, table) __builtin_ia32_pternlogd128_mask(a, b, c, table, -1)
#define x86_ternary_256(a, b, c, table) __builtin_ia32_pternlogd256_mask(a, b, c, table, -1)
#define x86_ternary_512(a, b, c, table) __builtin_ia32_pternlogd512_mask(a, b, c, table, -1)
#define x86_store_fence __builtin_ia32_sfence
#define x86_mode __builtin_ia32_stmxcsr
#define x86_set_mode __builtin_ia32_ldmxcsr

#endif

#if defined(LATE_AVX512) && defined(__AVX512VL__)
#define HAS_LATE_AVX512 1
#else
#define HAS_LATE_AVX512 0
#endif

/* Intel's CPU runtime gets some loops wrong if it puts their turns side by side. */
#ifdef SPIR_VECTOR_BITS
#define NOT_VECTORISED _Pragma("clang loop vectorize(disable)")
#else
#define NOT_VECTORISED
#endif

/* PoCL compiles a kernel, and all that is inlined into it, three times over. This avoids that for a
 * long function that uses neither get_group_id nor local memory. */
#if GROUP == 1 && ON_CPU
#define NOINLINE static __attribute__((noinline))
#else
#define NOINLINE INLINE
#endif
