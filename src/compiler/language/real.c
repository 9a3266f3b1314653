#include "compiler/language/real.h"

#include <float.h>

static const real_format float32 = {
    .real = CORE_FLOAT32,
    .integer = CORE_INT32,
    .fraction_bits = 23,
    .min_normal = FLT_MIN,
    .exp_limit = 110,
    .tanh_limit = 10,
    .erf_limit = 4,
    .square_limit = 0x1p40,
    .square_scale = 0x1p88,
    .ln2 = {0x1.62e43p-1, -0x1.05c61p-29},
    .two_thirds = {0x1.555556p-1, -0x1.555556p-26},
    .half_pi = {0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50},
    .exp = {5, {0x1p-1, 0x1.5554dcp-3, 0x1.555518p-5, 0x1.120cp-7, 0x1.6d119ap-10}},
    .log = {3, {0x1.55555cp-1, 0x1.997c1p-2, 0x1.2eebdap-2}},
    .fine_log = {3, {0x1.9999a4p-2, 0x1.247a16p-2, 0x1.d81032p-3}},
    .sin = {3, {-0x1.555552p-3, 0x1.110b74p-7, -0x1.9a6b2cp-13}},
    .cos = {4, {-0x1p-1, 0x1.55554ap-5, -0x1.6c0cc6p-10, 0x1.9a0a6p-16}},
    .atan = {5, {-0x1.55551p-2, 0x1.997a96p-3, -0x1.2245bap-3, 0x1.9fdef4p-4, -0x1.a393dep-5}},
    .asin = {5, {0x1.5555cap-3, 0x1.3301acp-4, 0x1.74808cp-5, 0x1.8c2538p-6, 0x1.59652cp-5}},
    .sinh = {4, {0x1.555556p-3, 0x1.1110ecp-7, 0x1.a01adp-13, 0x1.76ac86p-19}},
    .erf = {7,
            {0x1.06eba8p-3, -0x1.81274p-2, 0x1.ce2d5p-4, -0x1.b7fe8ep-6, 0x1.542de8p-8,
             -0x1.a5096p-11, 0x1.4c2e6ep-14}},
    .log_erfc = {7,
                 {-0x1.d97fcp+0, -0x1.51c99ep+1, -0x1.afaec8p-1, -0x1.53a766p-5, 0x1.423b3p-7,
                  -0x1.d4d922p-10, 0x1.7252a8p-13}},
};

static const real_format float64 = {
    .real = CORE_FLOAT64,
    .integer = CORE_INT64,
    .fraction_bits = 52,
    .min_normal = DBL_MIN,
    .exp_limit = 750,
    .tanh_limit = 20,
    .erf_limit = 6,
    .square_limit = 0x1p300,
    .square_scale = 0x1p600,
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
    .atan = {12,
             {-0x1.5555555555513p-2, 0x1.9999999990ccap-3, -0x1.249249214a0fp-3,
              0x1.c71c708b3793fp-4, -0x1.745cf44eecef7p-4, 0x1.3b1136fd49a1p-4,
              -0x1.10f2e0b743df9p-4, 0x1.dfe674936b742p-5, -0x1.a38c0e2d40ffap-5,
              0x1.56d59c70c862ep-5, -0x1.c11f4f1ff3dc6p-6, 0x1.4b051bb045d87p-7}},
    .asin = {12,
             {0x1.555555555538fp-3, 0x1.333333336e26dp-4, 0x1.6db6db42dc67cp-5,
              0x1.f1c72c11eeafep-6, 0x1.6e89f85557e4cp-6, 0x1.1c6ba0146a12ep-6,
              0x1.c70301f2967ffp-7, 0x1.8e9fc269508ccp-7, 0x1.ad039bffeb646p-8,
              0x1.3f20bef292c34p-6, -0x1.08868a9311a54p-6, 0x1.04fbc67d29f0bp-5}},
    .sinh = {7,
             {0x1.5555555555556p-3, 0x1.111111111104p-7, 0x1.a01a01a0318c3p-13,
              0x1.71de3a4058655p-19, 0x1.ae646b4b21f99p-26, 0x1.6118e07ff9077p-33,
              0x1.b52e6119581bap-41}},
    .erf = {12,
            {0x1.06eba8214db68p-3, -0x1.812746b0379b4p-2, 0x1.ce2f21a040a5ep-4,
             -0x1.b82ce311f49a9p-6, 0x1.565bccf8bd904p-8, -0x1.c02db03556f19p-11,
             0x1.f9a2ba5a625c7p-14, -0x1.f4ca4de3bb23cp-17, 0x1.b97ffcd212f9cp-20,
             -0x1.5c08c57699d1cp-23, 0x1.d7298e67cc634p-27, -0x1.abe0fe7a1ccfap-31}},
    .log_erfc = {18,
                 {-0x1.d97fbf27aa2a1p+0, -0x1.51c9b0006c226p+1, -0x1.afabc11a2aaa4p-1,
                  -0x1.5477f099f823bp-5, 0x1.48c9d386b076ep-7, -0x1.033f5a833ae46p-9,
                  0x1.f1b05c4d129ccp-13, 0x1.b92cf9b5fed97p-16, -0x1.c851e49909f6bp-16,
                  0x1.448425818cfbp-17, -0x1.1e293b5554d96p-19, 0x1.b83b41bbd2b43p-23,
                  0x1.f1204b6fe93fep-25, -0x1.1e4680e9d0dcfp-25, 0x1.24088efaa3b21p-27,
                  -0x1.699178f2d392ep-30, 0x1.05801d2ea28b6p-33, -0x1.54f64f7df5985p-38}},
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
