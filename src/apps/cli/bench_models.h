/* The models that `gridstep bench` times as real workloads. Each function adds one's file to the
 * text. A case sets the size. */
#ifndef CLI_BENCH_MODELS_H
#define CLI_BENCH_MODELS_H

#include "base/text.h"

void bench_acoustic_2d(base_text *text);
void bench_acoustic_3d(base_text *text);
void bench_fdtd_3d(base_text *text);
void bench_shallow_water(base_text *text);
void bench_cahn_hilliard_rk4(base_text *text);
void bench_cahn_hilliard_integrate(base_text *text);
void bench_lbm_d2q9(base_text *text);
void bench_lbm_d3q19(base_text *text);
void bench_lbm_d3q19_float16(base_text *text);
void bench_ising(base_text *text);
void bench_lenia(base_text *text);

#endif
