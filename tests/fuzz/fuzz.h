/* What the fuzz targets share. Each other .c file here is one target, and a folder of the same name
 * holds its seeds. A target reports a fault by aborting. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* The target. */
void fuzz_one(const uint8_t *data, size_t size);

/* Reads `start` and then the data as a pattern file. Aborts unless the result is a message that
 * names the file, or cells that agree with the file's summary and survive a trip through RLE. */
void fuzz_pattern(const char *start, const uint8_t *data, size_t size);

/* Goes on with a series of heat at 2x2 from step 10. Aborts unless it is refused, or takes a frame
 * and can then be gone on with again. */
void fuzz_series(const char *name);

/* Both make an empty folder the current one, once. It is removed at exit. */
void fuzz_enter_folder(void);
void fuzz_write_file(const char *name, const void *data, size_t size);

/* Where the part that starts at `at` ends: at the next FUZZ_DIVIDER, or at `end`. */
#define FUZZ_DIVIDER "\n~\n"
const char *fuzz_end_of_part(const char *at, const char *end);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *condition);

#endif
