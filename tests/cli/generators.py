"""A model's random numbers in NumPy, for whole arrays of coordinates."""

import numpy as np

LOW = 0xFFFFFFFF


def mix(state, value):
    z = ((state + 0x9E3779B97F4A7C15) ^ value) % 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        z = (z ^ (z >> shift)) * factor % 2**64
    return z ^ (z >> 31)


def blocks(seed, call, x, y, z, t):
    """Each cell's four words of Philox4x32-10. `call` is scope * 65536 + n."""
    key = mix(mix(seed, call), t >> 32)
    c = [(np.int64(v) & LOW).astype(np.uint64) for v in np.broadcast_arrays(x, y, z, t)]
    for i in range(10):
        k0, k1 = (key + i * 0x9E3779B9) & LOW, ((key >> 32) + i * 0xBB67AE85) & LOW
        p0, p1 = c[0] * 0xD2511F53, c[2] * 0xCD9E8D57
        c = [(p1 >> 32) ^ c[1] ^ k0, p1 & LOW, (p0 >> 32) ^ c[3] ^ k1, p0 & LOW]
    return c


def fast_random(seed, call, x, y, z, t, dtype):
    word = np.choose((x >> 1) & 3, blocks(seed, call, x & ~6, y, z, t))
    return (word / 2**32 if dtype == "float64" else (word >> 8) / 2**24).astype(dtype)


def normal(seed, call, x, y, z, t, dtype):
    """In float64, except that the radius's uniform number is first rounded to the type."""
    first, second, _, _ = blocks(seed, call, x, y, z, t)
    u = (((first << 8 | second >> 24) + 0.5) / 2**40).astype(dtype).astype(float)
    v = ((second & 0xFFFFFF) - 2.0**23 + 0.5) / 2**24
    return np.sqrt(-2 * np.log(u)) * np.sin(np.pi * v)
