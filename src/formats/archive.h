/* The container of a snapshot: a ZIP of .npy members and manifest.json, with a checksum of each.
 * It knows nothing of what they mean. docs/reference/snapshots.md has the format. */
#ifndef FORMATS_ARCHIVE_H
#define FORMATS_ARCHIVE_H

#include <jansson.h>

#include "formats/npy_header.h"

#define ARCHIVE_EXTENSION ".snap"
#define ARCHIVE_FORMAT "gridstep snapshot"
#define ARCHIVE_MANIFEST "manifest.json"

/* A file has the lowest version that can hold it. The second added trees. */
enum { ARCHIVE_FIRST_VERSION = 1, ARCHIVE_VERSION = 2, ARCHIVE_HASH_DIGITS = 16 };

/* ---- Writing ---- */

typedef struct archive_writer archive_writer;

/* The values of an array, which are asked for only while the archive is being written. */
typedef struct {
    /* Points *bytes at the next *size of them, at least 1, which stay valid until the next call. */
    bool (*next)(void *state, const void **bytes, size_t *size, gridstep_error *err);
    void (*free)(void *state); /* called once, as soon as no more are wanted; may be NULL */
    void *state;
} archive_source;

/* The caller frees *out, even after a failure. */
bool archive_begin(archive_writer **out, gridstep_error *err);

/* The manifest. Keys may be added until the last source has been read. */
json_t *archive_writer_manifest(archive_writer *w);

/* `name` has no ".npy". Takes over the source, even if it fails. */
bool archive_add(archive_writer *w, const char *name, const npy_header *header,
                 archive_source source, gridstep_error *err);

/* Writes the sources in the order they were added. The file is replaced atomically. */
bool archive_save(archive_writer *w, const char *path, gridstep_error *err);

/* The same with no manifest, which makes an .npz, and into an output that the caller has opened. */
bool archive_write_arrays(archive_writer *w, base_output *out, gridstep_error *err);

/* Accepts NULL. */
void archive_writer_free(archive_writer *w);

/* A manifest's text, for the caller to free; or NULL. Its last value is its own checksum, which is
 * taken with those digits all 0. */
char *archive_serialise_manifest(json_t *manifest);

/* Adds the keys of `more` to `object`, and frees `more`. Fails if that is NULL. */
bool archive_merge(json_t *object, json_t *more, gridstep_error *err);

/* A string. Text that is not UTF-8 is taken as Latin-1. NULL for NULL, or if memory ran out. */
json_t *archive_text(const char *text);

/* A hash in hexadecimal, as reports have it. */
json_t *archive_hash(uint64_t hash);

/* ---- Reading ---- */

typedef struct archive archive;

/* Whether the input is a snapshot, by its content or its extension. Consumes nothing. `in` may
 * be NULL. */
bool archive_recognises(base_input *in);

/* Reads and checks the manifest. A pipe goes through a temporary file. Borrows the bytes of `in`
 * if they are in memory. The caller closes *out, even after a failure. */
bool archive_open(base_input *in, archive **out, gridstep_error *err);

/* Accepts NULL. Its arrays must have been closed. */
void archive_close(archive *a);

const char *archive_name(const archive *a);
json_t *archive_manifest(const archive *a);

/* Both fail with GRIDSTEP_INVALID. archive_unpack is json_unpack for a part of the manifest. */
bool archive_damaged(const archive *a, gridstep_error *err, const char *format, ...)
    BASE_PRINTF(3, 4);
bool archive_unpack(const archive *a, json_t *part, gridstep_error *err, const char *format, ...);

/* Reads every member that the manifest lists, and compares its checksum. */
bool archive_verify(archive *a, gridstep_error *err);

typedef struct archive_array archive_array;

/* Fails at once unless the member holds exactly an array like *header, in which a first side of -1
 * stands for any and is filled in. The caller closes *out, even after a failure. */
bool archive_open_array(archive *a, const char *name, npy_header *header, archive_array **out,
                        gridstep_error *err);

/* Copies the bytes from `offset` on, counted from the first value. Quickest in order. Nothing
 * that was read is known to be intact until archive_check_array succeeds. */
bool archive_read(archive_array *array, uint64_t offset, void *bytes, size_t size,
                  gridstep_error *err);

/* Reads whatever was left out, and compares the checksum. */
bool archive_check_array(archive_array *array, gridstep_error *err);

/* Accepts NULL. */
void archive_close_array(archive_array *array);

/* Whether libzip failed for that reason, which at times it reports as another or as none. errno
 * must have been cleared when work on the file began. */
struct zip_error;
bool archive_lacked_memory(const struct zip_error *error);

#endif
