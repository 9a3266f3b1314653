/* cell_values.cl: reads the values of an array that is to be rendered.
 *
 * Generated: CELL, the array's type, or ushort if IS_HALF; and IS_REAL. */

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if IS_REAL
#define IS_FINITE(value) isfinite(value)
#define HIGHEST INFINITY
#else
#define IS_FINITE(value) true
#define HIGHEST LONG_MAX
#endif

#if IS_HALF
#define VALUE_AT(values, index) vload_half(index, (global const half *)(values))
#else
#define VALUE_AT(values, index) (values)[index]
#endif
