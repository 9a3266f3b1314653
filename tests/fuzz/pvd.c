/* A .pvd that a resumed run goes on with. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_write_file("f.pvd", data, size);
    fuzz_series("f.pvd");
}
