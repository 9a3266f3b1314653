/* libzip pulls each member from its source and pushes the ZIP into an output. Members are stored as
 * they are and carry one fixed date, so equal contents make equal files. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>
#include <zip.h>

#include "base/numbers.h"
#include "formats/archive.h"

/* 1 January 1980 at noon, which no time zone skips, as MS-DOS writes it. */
enum { DOS_DATE = 1 << 5 | 1, DOS_TIME = 12 << 11 };
enum { SPAN_BYTES = 4 << 20 };

typedef struct member {
    archive_writer *writer;
    char *name;
    archive_source source;
    unsigned char header[NPY_HEADER_BYTES];
    const unsigned char *pending; /* what it has been given and has not passed on */
    size_t pending_size;
    uint64_t size, passed;
    XXH3_state_t *hash; /* while it is being read */
    struct member *next;
} member;

struct archive_writer {
    json_t *manifest, *checksums;
    member *first, **end;
    size_t unfinished; /* arrays */
    char *manifest_text;
    FILE *stream;
    char buffer[1 << 18]; /* the stream's; libzip writes in small pieces */
    size_t unsent;
    bool is_kept; /* it is no temporary file */
    zip_error_t zip_error;
    gridstep_error cause; /* of a source's failure */
};

/* ---- JSON ---- */

bool archive_merge(json_t *object, json_t *more, gridstep_error *err)
{
    const bool ok = json_object_update(object, more) == 0;
    json_decref(more);
    return ok || base_out_of_memory(err);
}

json_t *archive_text(const char *text)
{
    json_t *string = json_string(text);
    unsigned char *wide = text && !string ? malloc(2 * strlen(text) + 1) : NULL, *to = wide;
    if (!wide) return string;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80) *to++ = 0xc0 | *at >> 6;
        *to++ = *at & (*at >= 0x80 ? 0xbf : 0x7f);
    }
    string = json_stringn((const char *)wide, (size_t)(to - wide));
    free(wide);
    return string;
}

json_t *archive_hash(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

/* ---- Members ---- */

static void release(member *m)
{
    if (m->source.free) m->source.free(m->source.state);
    m->source = (archive_source){0};
    XXH3_freeState(m->hash);
    m->hash = NULL;
}

static bool finish_array(member *m, gridstep_error *err)
{
    json_t *checksum = archive_hash(XXH3_64bits_digest(m->hash));
    release(m);
    m->writer->unfinished--;
    return json_object_set_new(m->writer->checksums, m->name, checksum) == 0 ||
           base_out_of_memory(err);
}

static bool refill(member *m, gridstep_error *err)
{
    const void *bytes = m->header;
    m->pending_size = sizeof m->header;
    if (!m->passed) m->hash = XXH3_createState();
    if (!m->passed && (!m->hash || XXH3_64bits_reset(m->hash) != XXH_OK))
        return base_out_of_memory(err);
    if (m->passed && !m->source.next(m->source.state, &bytes, &m->pending_size, err)) return false;
    m->pending = bytes;
    return true;
}

static zip_int64_t pass_on(member *m, void *to, size_t room)
{
    gridstep_error *err = &m->writer->cause;
    if (m->passed == m->size) return 0;
    if (!m->pending_size && !refill(m, err)) return -1;
    const size_t size = BASE_MIN(BASE_MIN(room, m->pending_size), m->size - m->passed);
    memcpy(to, m->pending, size);
    if (m->hash) XXH3_64bits_update(m->hash, to, size);
    m->pending += size;
    m->pending_size -= size;
    m->passed += size;
    return m->passed < m->size || !m->hash || finish_array(m, err) ? (zip_int64_t)size : -1;
}

static int add_text(const char *piece, size_t size, void *text)
{
    base_text_add(text, "%.*s", (int)size, piece);
    return 0;
}

/* If memory runs out within a key, json_dumps leaves out part of it and reports nothing. */
char *archive_serialise_manifest(json_t *manifest)
{
    base_text all = {0};
    json_object_del(manifest, "checksum");
    if (json_object_set_new(manifest, "checksum", archive_hash(0)) != 0 ||
        json_dump_callback(manifest, add_text, &all, JSON_INDENT(1)) != 0 || all.failed) {
        base_text_free(&all);
        return NULL;
    }
    char *text = all.data;
    const base_str digits = base_strf("%016" PRIx64, (uint64_t)XXH3_64bits(text, strlen(text)));
    memcpy(strrchr(text, '"') - ARCHIVE_HASH_DIGITS, digits.text, ARCHIVE_HASH_DIGITS);
    return text;
}

static bool seal(member *m, gridstep_error *err)
{
    archive_writer *w = m->writer;
    if (json_object_set(w->manifest, "members", w->checksums) == 0)
        w->manifest_text = archive_serialise_manifest(w->manifest);
    if (!w->manifest_text) return base_out_of_memory(err);
    m->size = m->pending_size = strlen(w->manifest_text);
    m->pending = (const unsigned char *)w->manifest_text;
    return true;
}

/* Only the manifest starts with no size. libzip asks for that when its turn has come. */
static zip_int64_t describe(member *m, zip_stat_t *about)
{
    if (!m->size && !m->writer->unfinished && !seal(m, &m->writer->cause)) return -1;
    zip_stat_init(about);
    about->size = m->size;
    about->valid = m->size ? ZIP_STAT_SIZE : 0;
    return sizeof *about;
}

static zip_int64_t serve_member(void *state, void *data, zip_uint64_t size, zip_source_cmd_t what)
{
    member *m = state;
    switch (what) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT: return describe(m, data);
    case ZIP_SOURCE_READ: return pass_on(m, data, size);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&m->writer->zip_error, data, size);
    default: return 0;
    }
}

static member *add_member(archive_writer *w, const char *name, const char *extension)
{
    member *m = malloc(sizeof *m);
    if (!m) return NULL;
    *m = (member){w, base_format("%s%s", name, extension)};
    *w->end = m;
    w->end = &m->next;
    return m->name ? m : NULL;
}

bool archive_add(archive_writer *w, const char *name, const npy_header *header,
                 archive_source source, gridstep_error *err)
{
    member *m = add_member(w, name, ".npy");
    if (!m) {
        release(&(member){.source = source});
        return base_out_of_memory(err);
    }
    m->source = source;
    m->size = sizeof m->header + BASE_MIN(npy_data_bytes(header), (uint64_t)INT64_MAX);
    npy_format_header(header, m->header);
    w->unfinished++;
    return true;
}

/* ---- The ZIP ---- */

static zip_int64_t checked(archive_writer *w, bool ok, zip_int64_t result)
{
    if (!ok) zip_error_set(&w->zip_error, ZIP_ER_WRITE, errno);
    return ok ? result : -1;
}

/* The disk starts on each span while the next is being made, which shortens the final sync. */
static bool put_bytes(archive_writer *w, const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, w->stream) != size) return false;
    w->unsent += size;
    if (w->unsent < SPAN_BYTES) return true;
    w->unsent = 0;
    if (w->is_kept) sync_file_range(fileno(w->stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    return true;
}

/* To libzip this is an empty file, which it then replaces. */
static zip_int64_t serve_file(void *state, void *data, zip_uint64_t size, zip_source_cmd_t what)
{
    archive_writer *w = state;
    const zip_source_args_seek_t *seek = data;
    switch (what) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: zip_stat_init(data); return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&w->zip_error, data, size);
    case ZIP_SOURCE_TELL_WRITE: return ftello(w->stream);
    case ZIP_SOURCE_SEEK_WRITE:
        return checked(w, fseeko(w->stream, seek->offset, seek->whence) == 0, 0);
    case ZIP_SOURCE_WRITE: return checked(w, put_bytes(w, data, size), (zip_int64_t)size);
    default: return 0;
    }
}

static bool list_member(zip_t *zip, member *m)
{
    zip_source_t *source = zip_source_function(zip, serve_member, m);
    const zip_int64_t added = source ? zip_file_add(zip, m->name, source, 0) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    const zip_uint64_t index = (zip_uint64_t)added;
    return zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(zip, index, DOS_TIME, DOS_DATE, 0) == 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX,
                                            (zip_uint32_t)(S_IFREG | 0644) << 16) == 0;
}

static bool explain(archive_writer *w, zip_error_t *error, const char *name, gridstep_error *err)
{
    if (w->cause.status) return base_fail(err, w->cause.status, "%s", w->cause.message);
    if (archive_lacked_memory(error)) return base_out_of_memory(err);
    const int number = zip_error_code_system(&w->zip_error);
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: %s", name,
                     number ? strerror(number) : zip_error_strerror(error));
}

static bool write_zip(archive_writer *w, FILE *stream, const char *name, gridstep_error *err)
{
    w->stream = stream;
    zip_source_t *file = zip_source_function_create(serve_file, w, NULL);
    zip_t *zip = file ? zip_open_from_source(file, ZIP_TRUNCATE, NULL) : NULL;
    if (!zip) {
        zip_source_free(file);
        return base_out_of_memory(err);
    }
    bool ok = true;
    errno = 0;
    for (member *m = w->first; ok && m; m = m->next) ok = list_member(zip, m);
    if (ok && zip_close(zip) == 0) return true;
    explain(w, zip_get_error(zip), name, err);
    zip_discard(zip);
    return false;
}

/* A ZIP is written out of order, which a pipe or a device does not allow. */
static bool write_indirectly(archive_writer *w, base_output *out, gridstep_error *err)
{
    FILE *scratch = base_scratch_file(err);
    if (!scratch) return false;
    setvbuf(scratch, w->buffer, _IOFBF, sizeof w->buffer);
    bool ok = write_zip(w, scratch, "a temporary file", err);
    char block[1 << 16];
    bool is_readable = fseeko(scratch, 0, SEEK_SET) == 0;
    while (ok && is_readable && !feof(scratch)) {
        fwrite(block, 1, fread(block, 1, sizeof block, scratch), out->stream);
        is_readable = !ferror(scratch);
        ok = base_output_check(out, err);
    }
    if (ok && !is_readable)
        ok = base_fail(err, GRIDSTEP_IO, "cannot use a temporary file: %s", strerror(errno));
    fclose(scratch);
    return ok;
}

bool archive_write_arrays(archive_writer *w, base_output *out, gridstep_error *err)
{
    uint64_t bytes = 0;
    for (const member *m = w->first; m; m = m->next) bytes += BASE_MIN(m->size, UINT64_MAX - bytes);
    w->is_kept = out->target != NULL;
    return base_output_check_space(out, bytes, err) &&
           (w->is_kept ? write_zip(w, out->stream, out->name, err) : write_indirectly(w, out, err));
}

bool archive_save(archive_writer *w, const char *path, gridstep_error *err)
{
    base_output out = {0};
    if (!add_member(w, ARCHIVE_MANIFEST, "")) return base_out_of_memory(err);
    if (!base_output_open(&out, path, err)) return false;
    if (out.target) setvbuf(out.stream, w->buffer, _IOFBF, sizeof w->buffer);
    return base_output_close(&out, archive_write_arrays(w, &out, err), err);
}

bool archive_begin(archive_writer **out, gridstep_error *err)
{
    archive_writer *w = *out = calloc(1, sizeof *w);
    if (!w) return base_out_of_memory(err);
    w->manifest = json_pack("{ss si}", "format", ARCHIVE_FORMAT, "version", ARCHIVE_FIRST_VERSION);
    w->checksums = json_object();
    w->end = &w->first;
    zip_error_init_with_code(&w->zip_error, ZIP_ER_INTERNAL);
    return (w->manifest && w->checksums) || base_out_of_memory(err);
}

json_t *archive_writer_manifest(archive_writer *w)
{
    return w->manifest;
}

void archive_writer_free(archive_writer *w)
{
    if (!w) return;
    while (w->first) {
        member *m = w->first;
        w->first = m->next;
        release(m);
        free(m->name);
        free(m);
    }
    json_decref(w->manifest);
    json_decref(w->checksums);
    free(w->manifest_text);
    zip_error_fini(&w->zip_error);
    gridstep_error_clear(&w->cause);
    free(w);
}
