/* A .nc that a resumed run goes on with. Its bytes are for libnetcdf to parse, so the input instead
 * describes the file, with a line for each dimension and each variable:
 *   d NAME LENGTH                     where 0 is unlimited
 *   v NAME TYPE DIMENSIONS [VALUES]   a type's number, a digit for each dimension's, and two values
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/netcdf_library.h"
#include "fuzz.h"

enum { MAX_LENGTH = 16, MAX_DIMENSIONS = 6, VALUES = 2 };

static long next_number(char **rest)
{
    const char *word = strsep(rest, " ");
    return word ? strtol(word, NULL, 10) : 0;
}

/* What libnetcdf refuses is left out. */
static void add_line(const netcdf_library *nc, int file, char *line)
{
    const char *kind = strsep(&line, " "), *name = strsep(&line, " ");
    const unsigned long number = (unsigned long)next_number(&line);
    int id, dimensions[MAX_DIMENSIONS], count = 0;
    if (name && *kind == 'd') nc->def_dim(file, name, number % MAX_LENGTH, &id);
    const char *digits = strsep(&line, " ");
    if (!digits || *kind != 'v') return;
    for (; digits[count] && count < MAX_DIMENSIONS; count++)
        dimensions[count] = digits[count] - '0';
    const nc_type type = (nc_type)(number % NC_STRING);
    if (nc->def_var(file, name, type, count, dimensions, &id)) return;
    for (size_t i = 0; line && i < VALUES; i++) {
        union {
            int64_t whole;
            double real;
        } value = {next_number(&line)};
        if (type == NC_DOUBLE) value.real = (double)value.whole;
        nc->put_vara(file, id, (size_t[MAX_DIMENSIONS]){i},
                     (size_t[MAX_DIMENSIONS]){1, 1, 1, 1, 1, 1}, &value);
    }
}

void fuzz_one(const uint8_t *data, size_t size)
{
    const netcdf_library *nc = netcdf_load("f.nc", NULL);
    char *text = strndup((const char *)data, size), *rest = text;
    int file;
    fuzz_enter_folder();
    unlink("f.nc"); /* HDF5 may still hold it, if it failed to close it */
    REQUIRE(nc && text && !nc->create("f.nc", NC_NETCDF4 | NC_CLOBBER, &file));
    while (rest) add_line(nc, file, strsep(&rest, "\n"));
    free(text);
    if (nc->close(file) == NC_NOERR) fuzz_series("f.nc");
}
