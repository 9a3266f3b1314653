/* Snapshots. Hardly any change gets past their checksums, so an input that is not a ZIP is taken
 * as a manifest and arrays, with a line of ~ before each array's name, and is given valid
 * checksums first. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zip.h>

#include "fuzz.h"
#include "sim/snapshot.h"

static void load(const void *bytes, size_t size)
{
    gridstep_error err = {0};
    gridstep_sim *sim = NULL;
    gridstep_state state = {.struct_size = sizeof state};
    const bool ok =
        !gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.input = "f.snap", .data = bytes,
                                                 .data_size = size, .device = "reference"),
                             &sim, &err);
    if (!ok && !err.message) abort();
    if (ok && gridstep_sim_measure(sim, &state, &err) != GRIDSTEP_OK) abort();
    if (ok) gridstep_sim_step(sim, 1, NULL, NULL, &err);
    gridstep_sim_destroy(sim);
    gridstep_error_clear(&err);
}

static void add(zip_t *zip, const char *name, const void *bytes, size_t size)
{
    zip_source_t *source = zip_source_buffer(zip, bytes, size, 0);
    const zip_int64_t index = zip_file_add(zip, name, source, 0);
    if (index < 0) zip_source_free(source);
    if (index >= 0 && size % 3) zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
}

/* Returns the manifest's text, which must outlast the ZIP. */
static char *add_all(zip_t *zip, json_t *manifest, const char *at, const char *end)
{
    json_t *checksums = json_object();
    for (const char *stop; at < end; at = stop) {
        at += strlen(FUZZ_DIVIDER);
        stop = fuzz_end_of_part(at, end);
        const char *line_end = memchr(at, '\n', (size_t)(stop - at));
        if (!line_end) continue;
        const base_str name = base_strf("%.*s", (int)(line_end - at), at);
        const size_t size = (size_t)(stop - line_end - 1);
        add(zip, name.text, line_end + 1, size);
        json_object_set_new(checksums, name.text, archive_hash(XXH3_64bits(line_end + 1, size)));
    }
    json_object_set_new(manifest, "members", checksums);
    char *text = archive_serialise_manifest(manifest);
    if (text) add(zip, ARCHIVE_MANIFEST, text, strlen(text));
    return text;
}

static void checksum_and_load(json_t *manifest, const char *at, const char *end)
{
    static char bytes[1 << 20];
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(file, ZIP_TRUNCATE, NULL);
    zip_source_keep(file);
    char *text = add_all(zip, manifest, at, end);
    if (zip_close(zip) != 0 || zip_source_open(file) != 0) abort();
    load(bytes, (size_t)zip_source_read(file, bytes, sizeof bytes));
    zip_source_free(file);
    free(text);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *end = fuzz_end_of_part(text, text + size);
    json_t *manifest = json_loadb(text, (size_t)(end - text), 0, NULL);
    if (json_is_object(manifest))
        checksum_and_load(manifest, end, text + size);
    else
        load(data, size);
    json_decref(manifest);
}
