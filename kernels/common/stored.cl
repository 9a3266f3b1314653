/* stored.cl: reads and writes arrays that have a type of their own, converting as core_convert in
 * src/core/types.h does. Every `type` here is known when the kernel is compiled.
 *
 * Generated: HAS_FLOAT64, whether any array is of that type. */

/* A vector in memory, at any address that a single value may have. */
#define UNALIGNED(type)                                                                            \
    typedef V(type) __attribute__((aligned(sizeof(type)))) JOIN(unaligned_, type)
#define VECTOR_AT(type, values, index)                                                             \
    *(global unaligned_##type *)((global type *)(values) + (index))

UNALIGNED(uchar);
UNALIGNED(char);
UNALIGNED(ushort);
UNALIGNED(short);
UNALIGNED(int);
UNALIGNED(float);

#if HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
UNALIGNED(double);
#endif

#if IS_REAL
#define FROM_REAL(type, x) TO(NUMBER, x)
#else
#define FROM_REAL(type, x) SATURATE(int, type, x)
#endif

INLINE V(int) whole_part(V(NUMBER) x)
{
#if IS_REAL
    return SATURATE(int, NUMBER, x);
#else
    return x;
#endif
}

INLINE V(NUMBER) from_float(V(float) x)
{
    return FROM_REAL(float, x);
}

#if HAS_FLOAT64
INLINE V(NUMBER) from_double(V(double) x)
{
    return FROM_REAL(double, x);
}
#endif

/* A float that rounds to the same float16. From a double it is rounded to an odd last bit, since
 * rounding to nearest twice can go wrong. */
INLINE V(float) before_half(V(NUMBER) x)
{
    const V(float) nearest = TO(float, x);
#if CELL_BITS == 64
    const V(double) back = TO(double, nearest);
    const V(int) is_inexact = TO(int, back != x) & 1, is_larger = TO(int, fabs(back) > fabs(x)) & 1;
    return AS(float, (AS(int, nearest) - is_larger) | is_inexact);
#else
    return nearest;
#endif
}

/* OpenCL converts float16 only on the way to or from memory. */
INLINE V(ushort) half_bits(V(NUMBER) x)
{
    V(ushort) bits;
    JOIN(V(vstore_half), _rte)(before_half(x), 0, (private half *)&bits);
    return bits;
}

INLINE V(float) half_value(V(ushort) bits)
{
    return V(vload_half)(0, (private const half *)&bits);
}

/* Mesa takes a conversion there and back for none at all. The minimum comes between the two, and
 * changes only one NaN into another. */
INLINE V(float) rounded_to_half(V(NUMBER) x)
{
    return half_value(min(half_bits(x), ALL(ushort, 0xFFFE)));
}

/* `step` is 1 for WIDTH values from `index` on, and 0 for that one value in every lane. */
INLINE V(NUMBER) load_stored(global const void *values, int type, long index, int step)
{
#define LOADED(type)                                                                               \
    (step ? VECTOR_AT(type, values, index) : ALL(type, ((global const type *)values)[index]))
    switch (type) {
    case UINT8: return TO(NUMBER, LOADED(uchar));
    case INT8: return TO(NUMBER, LOADED(char));
    case UINT16: return TO(NUMBER, LOADED(ushort));
    case INT16: return TO(NUMBER, LOADED(short));
    case INT32: return TO(NUMBER, LOADED(int));
    case FLOAT32: return from_float(LOADED(float));
#if HAS_FLOAT64
    case FLOAT64: return from_double(LOADED(double));
#endif
    default: return from_float(half_value(LOADED(ushort)));
    }
#undef LOADED
}

/* Stores the first `count` lanes. */
INLINE void store_converted(global void *values, int type, long index, V(NUMBER) x, int count)
{
#define PUT(type, vector)                                                                          \
    {                                                                                              \
        const SPLIT(type) lanes = {vector};                                                        \
        if (count >= WIDTH) VECTOR_AT(type, values, index) = lanes.whole;                          \
        for (int i = 0; count < WIDTH && i < count; i++)                                           \
            ((global type *)values)[index + i] = lanes.each[i];                                    \
    }
    if (type == UINT8 || type == INT8) PUT(uchar, TO(uchar, whole_part(x) & 255))
    if (type == UINT16 || type == INT16) PUT(ushort, TO(ushort, whole_part(x) & 65535))
    if (type == INT32) PUT(int, whole_part(x))
    if (type == FLOAT32) PUT(float, TO(float, x))
#if HAS_FLOAT64
    if (type == FLOAT64) PUT(double, TO(double, x))
#endif
    if (type == FLOAT16) PUT(ushort, half_bits(x))
#undef PUT
}

/* CORE_NARROW. */
INLINE V(NUMBER) narrow(int type, V(NUMBER) x)
{
    switch (type) {
    case UINT8: return TO(NUMBER, whole_part(x) & 255);
    case INT8: return TO(NUMBER, ((whole_part(x) & 255) ^ 128) - 128);
    case UINT16: return TO(NUMBER, whole_part(x) & 65535);
    case INT16: return TO(NUMBER, ((whole_part(x) & 65535) ^ 32768) - 32768);
    case INT32: return TO(NUMBER, whole_part(x));
    case FLOAT32: return from_float(TO(float, x));
    case FLOAT16: return from_float(rounded_to_half(x));
    default: return x;
    }
}
