/* The radix-2 transform of a convolution's tile, as docs/reference/reproducibility.md defines it.
 * Values are held as doubles, whatever they are rounded to. */
#ifndef REFERENCE_FFT_H
#define REFERENCE_FFT_H

#include "core/convolution.h"

typedef struct {
    core_type type;
    bool flushes;
} reference_rounding;

typedef struct {
    double real, imaginary;
} reference_complex;

/* A value as an operand: rounded to the type, and 0 if it is subnormal and those are flushed. */
double reference_round(reference_rounding rounding, double value);

/* a*b + c, rounded once. */
double reference_fma(reference_rounding rounding, double a, double b, double c);

reference_complex reference_product(reference_rounding rounding, reference_complex a,
                                    reference_complex b);

/* Entry n + j, where j < n and n is a power of 2, is exp(-i pi j/n). */
reference_complex reference_twiddle(int64_t entry);

/* Leaves each axis in bit-reversed order, which is what the inverse takes. Neither scales. */
void reference_fft(reference_rounding rounding, const core_convolution *shape,
                   const reference_complex *twiddles, bool is_inverse, reference_complex *tile);

#endif
