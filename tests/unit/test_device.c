/* Buffers that are too large for a driver's easy ways. */
#include "base/numbers.h"
#include "check.h"
#include "engine/core/choices.h"

static uint32_t word_at(device_context *device, device_buffer buffer, uint64_t offset)
{
    uint32_t word;
    check_ok(device_read(device, buffer, offset, &word, sizeof word, &err));
    return word;
}

/* Marks words all along a buffer, and clears all of it but the last. */
static void check_clearing(device_context *device, uint64_t bytes)
{
    const uint32_t mark = 0xfeedface;
    const uint64_t last = bytes - sizeof mark, stride = (UINT64_C(1) << 25) - sizeof mark;
    device_buffer buffer;
    check_ok(device_allocate(device, bytes, &buffer, &err));
    for (uint64_t at = last % stride; at <= last; at += stride)
        check_ok(device_write(device, buffer, at, &mark, sizeof mark, &err));
    check_ok(device_write(device, buffer, last - sizeof mark, &mark, sizeof mark, &err));
    check_ok(device_clear(device, buffer, last, &err));
    for (uint64_t at = last % stride; at <= last; at += stride)
        assert_int_equal(word_at(device, buffer, at), at == last ? mark : 0);
    assert_int_equal(word_at(device, buffer, last - sizeof mark), 0);
    device_release(&buffer);
}

/* On a GPU, past where a count of words overflows 31 bits, and then 32. */
static void a_large_buffer_is_cleared_to_its_end(void **state)
{
    (void)state;
    engine_choices choices = {0};
    device_context *device;
    check_ok(engine_choose(NULL, NULL, &choices, &err));
    check_ok(engine_open_device(&choices, &device, &err));
    const device_info *info = device_describe(device);
    const uint64_t most = info->is_cpu ? 600 << 20 : info->about.largest_buffer / 4 * 4;
    for (uint64_t gibibytes = 9; gibibytes <= 17; gibibytes += 8)
        check_clearing(device, BASE_MIN((gibibytes << 30) + 20, most));
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_large_buffer_is_cleared_to_its_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
