/* packed.cl: converts between a number and the bits that an array holds for it, for kernels that
 * move several cells in a word. `type` is the array's own, and is known at compile time. It needs a
 * WIDTH of 1. */

/* Any bits above the value's own are ignored. */
INLINE number number_of_bits(ulong bits, int type)
{
    switch (type) {
#if HAS_OWN_TYPES
    case UINT8: return (uchar)bits;
    case INT8: return (char)bits;
    case UINT16: return (ushort)bits;
    case INT16: return (short)bits;
    case INT32: return (int)bits;
    case FLOAT16: return from_float(half_value(bits));
    case FLOAT32: return from_float(BITS_float(bits));
#if HAS_FLOAT64
    case FLOAT64: return from_double(BITS_double(bits));
#endif
#endif
    default: return AS_STORED(JOIN(BITS_, NUMBER)(bits));
    }
}

/* The number must be one that the array can hold. */
INLINE ulong bits_of_number(number x, int type)
{
    switch (type) {
#if HAS_OWN_TYPES
    case UINT8:
    case INT8: return (uchar)(int)x;
    case UINT16:
    case INT16: return (ushort)(int)x;
    case INT32: return (uint)whole_part(x);
    case FLOAT16: return half_bits(x);
    case FLOAT32: return as_uint((float)x);
#if HAS_FLOAT64
    case FLOAT64: return as_ulong((double)x);
#endif
#endif
    default: return JOIN(as_u, JOIN(MASK_, NUMBER))(x);
    }
}
