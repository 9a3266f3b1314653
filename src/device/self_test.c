/* Runs kernels/ops/self_test.cl on a driver that gridstep has not been tested on. */
#include <xxhash.h>

#include "base/embedded.h"
#include "base/numbers.h"
#include "device/opencl.h"

extern const base_embedded device_kernels[];

/* Mesa 22's llvmpipe silently leaves every loop after 65,535 turns. */
enum { TURNS = 100000 };

static const float operands[] = {0, 0x1.000002p0F, 0x1.000004p0F, 0};
static const uint32_t right_bits[] = {0, 0x3F800000, 0x28800000, 0, 0}; /* 0, 1, 2^-46, 0, 0 */
/* Of all but the last result, which the kernels can put right. */
static const char *const faults[] = {"gives -0 for -0 + 0", "gives a number for NaN * 0",
                                     "rounds twice in fma", "fuses a product with a sum"};

static bool run(device_context *device, uint32_t turns[2], uint32_t *bits, gridstep_error *err)
{
    device_program *program = NULL;
    device_buffer in = {0}, counts = {0}, out = {0};
    const bool ok = device_build(device, device_kernels->data, &program, err) &&
                    device_allocate(device, sizeof operands, &in, err) &&
                    device_allocate(device, 2 * sizeof *turns, &counts, err) &&
                    device_allocate(device, sizeof right_bits, &out, err) &&
                    device_write(device, in, 0, operands, sizeof operands, err) &&
                    device_write(device, counts, 0, turns, 2 * sizeof *turns, err) &&
                    device_launch(program, "self_test", (device_range){1, 1},
                                  DEVICE_ARGUMENTS(DEVICE_BUFFER(in), DEVICE_BUFFER(counts),
                                                   DEVICE_BUFFER(out)),
                                  false, err) &&
                    device_read(device, counts, 0, turns, 2 * sizeof *turns, err) &&
                    device_read(device, out, 0, bits, sizeof right_bits, err);
    device_release(&in);
    device_release(&counts);
    device_release(&out);
    device_program_free(program);
    return ok;
}

bool device_self_test(device_context *device, gridstep_error *err)
{
    device_profile *profile = &device->entry.profile;
    const device_subject subject = {"self-test",
                                    XXH3_64bits(device_kernels->data, device_kernels->size)};
    if (profile->is_tested || device_verdict_on(device, subject) == DEVICE_RIGHT) return true;
    uint32_t turns[2] = {TURNS}, bits[BASE_COUNT(right_bits)];
    if (!run(device, turns, bits, err)) return false;
    if (turns[0] != TURNS)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s (driver %s) left a loop after %u of its %d turns, so its results "
                         "would be wrong: update the driver, or use another of `gridstep devices`",
                         profile->about.name, profile->about.driver, turns[0], TURNS);
    for (size_t i = 0; i < BASE_COUNT(faults) && !profile->arithmetic_fault; i++)
        if (bits[i] != right_bits[i]) profile->arithmetic_fault = faults[i];
    profile->fma_missigns_zero = bits[BASE_COUNT(faults)] != right_bits[BASE_COUNT(faults)];
    if (!profile->arithmetic_fault && !profile->fma_missigns_zero)
        device_keep_verdict(device, subject, DEVICE_RIGHT, NULL);
    return true;
}
