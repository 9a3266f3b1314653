/* self_test.cl: tries a few things that OpenCL promises and that some drivers get wrong. It stands
 * alone, and one work-item runs it. src/device/self_test.c has the operands and the right results.
 */

#pragma OPENCL FP_CONTRACT OFF

kernel void self_test(global const float *operands, global uint *turns, global float *results)
{
    uint done = 0, mixed = 1;
    for (; done < turns[0]; done++) mixed = mixed * mixed + done;
    turns[0] = done;
    turns[1] = mixed; /* so that the loop cannot be left out */

    const float zero = operands[0], a = operands[1], b = operands[2];
    results[0] = -zero + 0.0f;
    results[1] = isnan(zero / operands[3] * 0.0f);
    results[2] = fma(a, a, -b);
    results[3] = a * a - b;
    results[4] = fma(-zero, a, operands[3]);
}
