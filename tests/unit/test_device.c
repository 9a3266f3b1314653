/* What only a real driver shows: buffers too large to fill in one call, and kernels that fail. */
#include "base/cache.h"
#include "base/numbers.h"
#include "check.h"
#include "device/opencl.h"
#include "runtime/options.h"

enum { LAUNCHES = 100 };

static device_context *open_device(void)
{
    runtime_options options = {0};
    device_context *device;
    check_ok(runtime_choose(NULL, NULL, &options, &err));
    check_ok(device_open(options.device, (base_logger){0}, NULL, &device, &err));
    return device;
}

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
    device_context *device = open_device();
    const device_profile *info = device_describe(device);
    const uint64_t limit = info->is_cpu ? 600 << 20 : info->about.largest_buffer / 4 * 4;
    for (uint64_t gibibytes = 9; gibibytes <= 17; gibibytes += 8)
        check_clearing(device, BASE_MIN((gibibytes << 30) + 20, limit));
    device_close(device);
}

static bool launch_all(device_context *device, device_program *program, uint32_t failing,
                       gridstep_error *err)
{
    for (uint32_t i = 0; i < LAUNCHES; i++)
        if (!device_launch(program, "advance", (device_range){1, 1},
                           DEVICE_ARGUMENTS(DEVICE_U32(i == failing)), false, err))
            return false;
    return device_finish(device, err);
}

/* On NVIDIA's driver only the first of these launches has an event. The process cannot use the
 * device again, so this test comes last. */
static void nvidia_reports_the_failure_of_the_last_launch(void **state)
{
    (void)state;
    device_context *device = open_device();
    if (!device_describe(device)->is_nvidia) {
        device_close(device);
        skip();
    }
    device_program *program;
    check_ok(device_build(device,
                          "kernel void advance(uint fails) { if (fails) asm volatile(\"trap;\"); }",
                          &program, &err));
    check_ok(launch_all(device, program, LAUNCHES, &err));
    check_fails(launch_all(device, program, LAUNCHES - 1, &err), GRIDSTEP_DEVICE,
                "run the kernel advance, and the cells are lost");
    device_program_free(program);
    device_close(device);
}

static void a_cached_binary_without_its_bitcode_is_built_again(void **state)
{
    (void)state;
    static const char source[] = "kernel void nothing(global int *out) { *out = 1; }";
    for (int turn = 0; turn < 3; turn++) {
        device_context *device = open_device(); /* which has no program in memory */
        device_program *program;
        check_ok(device_build(device, source, &program, &err));
        device_store_programs(device);
        size_t size;
        char *binary = base_cache_get(program->key, &size);
        if (binary && strcmp(binary, "poclbin") == 0) {
            char *name = memmem(binary, size, "/program.bc", 11);
            assert_non_null(name);
            memset(name - 12, 0, 12 + 11); /* two lengths come before the name */
            if (!turn) assert_true(base_cache_put(program->key, binary, size));
        }
        free(binary);
        device_program_free(program);
        device_close(device);
    }
}

static void a_context_keeps_its_recent_programs(void **state)
{
    (void)state;
    device_context *device = open_device();
    device_program *programs[3];
    for (int i = 0; i < 3; i++) {
        const base_str source =
            base_strf("kernel void nothing(global int *out) { *out = %d; }", !i);
        check_ok(device_build(device, source.text, &programs[i], &err));
        device_program_free(programs[i]);
    }
    assert_ptr_equal(programs[1], programs[2]);
    assert_ptr_equal(device->recent[0], programs[1]);
    assert_ptr_equal(device->recent[1], programs[0]);
    assert_true(!device->recent[2] || !device_describe(device)->is_tested); /* for its self-test */
    device_close(device);
}

static void each_kernel_of_a_program_gets_its_own_group_size(void **state)
{
    (void)state;
    static const char source[] =
        "#define GROUP 2\n"
        "kernel void advance(global uint *size) { *size = get_local_size(0); }\n"
        "#undef GROUP\n#define GROUP 8\n"
        "kernel void advance_once(global uint *size) { *size = get_local_size(0); }\n";
    device_context *device = open_device();
    device_program *program;
    device_buffer size;
    check_ok(device_build(device, source, &program, &err) &&
             device_allocate(device, sizeof(uint32_t), &size, &err));
    for (size_t wanted = 2; wanted <= 8; wanted += 6) {
        check_ok(device_launch(program, wanted == 2 ? "advance" : "advance_once",
                               (device_range){1, wanted}, DEVICE_ARGUMENTS(DEVICE_BUFFER(size)),
                               false, &err));
        assert_int_equal(word_at(device, size, 0), wanted);
    }
    device_release(&size);
    device_program_free(program);
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_buffer_is_cleared_to_its_end),
        cmocka_unit_test(a_cached_binary_without_its_bitcode_is_built_again),
        cmocka_unit_test(a_context_keeps_its_recent_programs),
        cmocka_unit_test(each_kernel_of_a_program_gets_its_own_group_size),
        cmocka_unit_test(nvidia_reports_the_failure_of_the_last_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
