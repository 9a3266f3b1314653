/* The 5-point stencil as a scientist would first write it, for compare_stencil.py to time. */
#include <stddef.h>

/* Both grids have side + 2 cells a side, and keep their outermost ones. The result is in `now`
 * after an even number of steps, and in `next` after an odd one. */
void plain_heat(float *now, float *next, int side, int steps, float alpha);

static void step_row(const float *restrict in, float *restrict out, int side, float alpha)
{
    const ptrdiff_t pitch = side + 2;
    for (ptrdiff_t x = 1; x <= side; x++)
        out[x] =
            in[x] + alpha * (in[x - 1] + in[x + 1] + in[x - pitch] + in[x + pitch] - 4 * in[x]);
}

void plain_heat(float *now, float *next, int side, int steps, float alpha)
{
    const ptrdiff_t pitch = side + 2;
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for schedule(static)
        for (ptrdiff_t y = 1; y <= side; y++)
            step_row(now + y * pitch, next + y * pitch, side, alpha);
        float *const old = now;
        now = next;
        next = old;
    }
}
