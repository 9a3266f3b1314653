/* bit_sliced.cl: bit-sliced arithmetic. Each cell of a word has a number, and bit k of all those
 * numbers is one word.
 *
 * All results are modulo 2^BITS. The loops are unrolled, so the compiler drops the bits that are
 * known to be zero or are never used. Generated: BITS. */

typedef struct {
    word bit[BITS];
} number;

#define FOR_BITS(k)                                                                                \
    UNROLLED                                                                                       \
    for (int k = 0; k < BITS; k++)

/* Adds a and b to *sum, and returns the carry. */
INLINE word carry_out(word *sum, word a, word b)
{
    const word carry = majority(a, b, *sum);
    *sum = parity_of(a, b, *sum);
    return carry;
}

INLINE number all_equal(int value)
{
    number n;
    FOR_BITS (k) n.bit[k] = everywhere(value, k);
    return n;
}

/* The sum of two bits, for each cell. */
INLINE number count_two(word a, word b)
{
    number n = all_equal(0);
    n.bit[1] = carry_out(&n.bit[0], a, b);
    return n;
}

INLINE number plus(number a, number b)
{
    word carry = 0;
    FOR_BITS (k) carry = carry_out(&a.bit[k], b.bit[k], carry);
    return a;
}

INLINE number minus(number a, number b)
{
    word carry = ~0U;
    FOR_BITS (k) carry = carry_out(&a.bit[k], ~b.bit[k], carry);
    return a;
}

/* Tells the compiler that n fits in `bits` bits, so that it need not compute the higher ones. */
INLINE number within(number n, int bits, bool is_signed)
{
    FOR_BITS (k)
        if (k >= bits) n.bit[k] = is_signed ? n.bit[k - 1] : (word)0;
    return n;
}

/* a + b - c - d */
INLINE number balance(word a, word b, word c, word d)
{
    return within(minus(count_two(a, b), count_two(c, d)), 3, true);
}

/* Adds eight words of one-bit numbers with carry-save adders, so only one carry has to ripple. */
INLINE number plus_eight(number n, const word ones[8])
{
    word twos[4], fours[2];
    UNROLLED
    for (int i = 0; i < 4; i++) twos[i] = carry_out(&n.bit[0], ones[2 * i], ones[2 * i + 1]);
    UNROLLED
    for (int i = 0; i < 2; i++) fours[i] = carry_out(&n.bit[1], twos[2 * i], twos[2 * i + 1]);
    word carry = carry_out(&n.bit[2], fours[0], fours[1]);
    FOR_BITS (k)
        if (k > 2) carry = carry_out(&n.bit[k], carry, 0);
    return n;
}

/* Gives each cell the sum of its own change, those before it in its lane, and the lane's `start`,
 * which is an ordinary integer. A bit of the sum flips wherever just one of the change and the
 * carry has that bit, so it is a running parity. */
INLINE number running_sum(word start, number changes)
{
    number sum;
    word carry = 0;
    FOR_BITS (k) {
        const word flips = changes.bit[k] ^ carry;
        word parity = parity_of(changes.bit[k], start >> k & 1, carry);
        UNROLLED
        for (int span = 1; span < 32; span *= 2) parity ^= parity << span;
        sum.bit[k] = parity;
        carry =
            GATE(0xD4, changes.bit[k], carry, parity, (changes.bit[k] & carry) | (flips & ~parity));
    }
    return sum;
}

INLINE word at_least(number n, uint threshold)
{
    word is_so = ~0U;
    FOR_BITS (k) is_so = majority(n.bit[k], ~everywhere(threshold, k), is_so);
    return is_so;
}
