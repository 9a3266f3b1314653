#include "compiler/language/real.h"

#include <float.h>

static const real_format float32 = {
    .real = CORE_FLOAT32,
    .integer = CORE_INT32,
    .fraction_bits = 23,
    .min_normal = FLT_MIN,
    .exp_limit = 110,
    .tanh_limit = 10,
    .ln2 = {0x1.62e43p-1, -0x1.05c61p-29},
    .two_thirds = {0x1.555556p-1, -0x1.555556p-26},
    .half_pi = {0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50},
    .exp = {5, {0x1p-1, 0x1.5554dcp-3, 0x1.555518p-5, 0x1.120cp-7, 0x1.6d119ap-10}},
    .log = {3, {0x1.55555cp-1, 0x1.997c1p-2, 0x1.2eebdap-2}},
    .fine_log = {3, {0x1.9999a4p-2, 0x1.247a16p-2, 0x1.d81032p-3}},
    .sin = {3, {-0x1.555552p-3, 0x1.110b74p-7, -0x1.9a6b2cp-13}},
    .cos = {4, {-0x1p-1, 0x1.55554ap-5, -0x1.6c0cc6p-10, 0x1.9a0a6p-16}},
};

static const real_format float64 = {
    .real = CORE_FLOAT64,
    .integer = CORE_INT64,
    .fraction_bits = 52,
    .min_normal = DBL_MIN,
    .exp_limit = 750,
    .tanh_limit = 20,
    .ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56},
    .two_thirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55},
    .half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110},
    .exp = {10,
            {0x1.0000000000001p-1, 0x1.5555555555556p-3, 0x1.5555555553d2bp-5, 0x1.11111111109a2p-7,
             0x1.6c16c178a18c1p-10, 0x1.a01a01a7d176dp-13, 0x1.a019b8b8f8697p-16,
             0x1.71de0d7a972efp-19, 0x1.2891e963ab1f9p-22, 0x1.af3924be99a57p-26}},
    .log = {7,
            {0x1.5555555555558p-1, 0x1.99999999951f5p-2, 0x1.2492492e0b70cp-2, 0x1.c71c62c42db89p-3,
             0x1.7462be245eae3p-3, 0x1.39fd25d62ab23p-3, 0x1.2b6776a1bf0b9p-3}},
    .fine_log = {8,
                 {0x1.999999999999ap-2, 0x1.2492492492524p-2, 0x1.c71c71c6ea01fp-3,
                  0x1.745d177b22bcfp-3, 0x1.3b1395976d2fp-3, 0x1.1118d458653bcp-3,
                  0x1.df7a2eafecf14p-4, 0x1.e0499f72e39b9p-4}},
    .sin = {6,
            {-0x1.5555555555554p-3, 0x1.111111111098ap-7, -0x1.a01a019e05b8bp-13,
             0x1.71de36f8dab2ap-19, -0x1.ae5f6c4dc31eap-26, 0x1.5dd3dcc5fd47p-33}},
    .cos = {7,
            {-0x1p-1, 0x1.555555555554fp-5, -0x1.6c16c16c1579ap-10, 0x1.a01a019d30e54p-16,
             -0x1.27e4f850d2968p-22, 0x1.1eea0e0115dd9p-29, -0x1.8fb9633e03531p-37}},
};

real_writer language_writer_for(core_code *code, core_ref x)
{
    return (real_writer){code, core_code_type(code, x) == CORE_FLOAT32 ? &float32 : &float64};
}

core_ref language_polynomial(real_writer w, const real_polynomial *polynomial, core_ref x)
{
    core_ref sum = number(w, polynomial->terms[polynomial->count - 1]);
    for (int i = polynomial->count - 2; i >= 0; i--)
        sum = fused(w, sum, x, number(w, polynomial->terms[i]));
    return sum;
}

core_ref language_with_sign(real_writer w, core_ref magnitude, core_ref x)
{
    const core_ref sign = binary(w, CORE_AND, to_bits(w, x), bits_of(w, -0.0));
    return from_bits(w, binary(w, CORE_OR, to_bits(w, magnitude), sign));
}
