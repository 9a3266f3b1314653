/* Golly's ZIP bundles. Hardly any change gets past a ZIP's checksums, so an input that is not one
 * is taken as its members, each with its name on its first line and a line of ~ between two. */
#include <string.h>
#include <zip.h>

#include "base/text.h"
#include "formats/bundle.h"
#include "fuzz.h"

static void add_members(zip_t *zip, const char *at, const char *end)
{
    for (const char *stop;; at = stop + strlen(FUZZ_DIVIDER)) {
        stop = fuzz_end_of_part(at, end);
        const char *line_end = memchr(at, '\n', (size_t)(stop - at));
        if (line_end) {
            const base_str name = base_strf("%.*s", (int)(line_end - at), at);
            zip_source_t *bytes =
                zip_source_buffer(zip, line_end + 1, (size_t)(stop - line_end - 1), 0);
            if (zip_file_add(zip, name.text, bytes, 0) < 0) zip_source_free(bytes);
        }
        if (stop == end) return;
    }
}

void fuzz_one(const uint8_t *data, size_t size)
{
    if (size >= strlen(FORMATS_ZIP_MAGIC) &&
        memcmp(data, FORMATS_ZIP_MAGIC, strlen(FORMATS_ZIP_MAGIC)) == 0) {
        fuzz_pattern("", data, size);
        return;
    }
    static uint8_t bytes[1 << 20];
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(file, ZIP_TRUNCATE, NULL);
    zip_source_keep(file);
    add_members(zip, (const char *)data, (const char *)data + size);
    if (zip_close(zip) != 0)
        zip_discard(zip);
    else if (zip_source_open(file) == 0)
        fuzz_pattern("", bytes, (size_t)zip_source_read(file, bytes, sizeof bytes));
    zip_source_free(file);
}
