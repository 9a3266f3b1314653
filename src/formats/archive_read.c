/* Sizes that the file claims are checked against its length before anything is allocated. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>
#include <zip.h>

#include "base/c_locale.h"
#include "core/box.h"
#include "formats/archive.h"
#include "formats/bundle.h"

/* A manifest may hold a rule file of the maximum size. MAX_DEFLATE_RATIO is deflate's highest
 * possible ratio, and no real manifest compresses by more than MAX_TEXT_RATIO. */
enum { MAX_MANIFEST_BYTES = 256 << 20, MAX_DEFLATE_RATIO = 1032, MAX_TEXT_RATIO = 100 };
enum { MAX_NPY_HEADER_BYTES = 1 << 14 };

struct archive {
    char *name;
    zip_t *zip;
    uint64_t size;
    json_t *manifest;
};

struct archive_array {
    archive *archive;
    char *name;
    zip_stat_t stat;
    zip_file_t *file;
    uint64_t position, data_at;
    XXH3_state_t *hash;
    uint64_t hashed; /* how many leading bytes have been hashed */
};

/* ---- Errors ---- */

bool archive_damaged(const archive *a, gridstep_error *err, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    base_vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return base_invalid(err, "%s: the snapshot is damaged or was altered: %s", a->name, cause);
}

bool archive_unpack(const archive *a, json_t *part, gridstep_error *err, const char *format, ...)
{
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    const int status = json_vunpack_ex(part, &error, 0, format, arguments);
    va_end(arguments);
    if (status && json_error_code(&error) == json_error_out_of_memory)
        return base_out_of_memory(err);
    return status == 0 || archive_damaged(a, err, ARCHIVE_MANIFEST ": %s", error.text);
}

bool archive_lacked_memory(const zip_error_t *error)
{
    return zip_error_code_zip(error) == ZIP_ER_MEMORY || errno == ENOMEM;
}

static bool refuse(const archive *a, const char *part, zip_error_t *error, gridstep_error *err)
{
    if (archive_lacked_memory(error)) return base_out_of_memory(err);
    if (zip_error_code_zip(error) == ZIP_ER_READ && zip_error_code_system(error) == EIO)
        return base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", a->name, strerror(EIO));
    if (zip_error_code_zip(error) == ZIP_ER_NOZIP)
        return base_invalid(err, "%s: the snapshot is cut short, or is no snapshot at all",
                            a->name);
    return archive_damaged(a, err, "%s: %s", base_printable(part).text, zip_error_strerror(error));
}

/* ---- Members ---- */

static bool rewind_member(archive_array *m, gridstep_error *err)
{
    if (m->file) zip_fclose(m->file);
    m->position = 0;
    m->file = zip_fopen_index(m->archive->zip, m->stat.index, 0);
    return m->file || refuse(m->archive, m->name, zip_get_error(m->archive->zip), err);
}

static bool open_member(archive *a, const char *name, const char *extension, archive_array **out,
                        gridstep_error *err)
{
    archive_array *m = *out = malloc(sizeof *m);
    if (!m) return base_out_of_memory(err);
    *m = (archive_array){a, base_format("%s%s", name, extension), .hash = XXH3_createState()};
    if (!m->name || !m->hash) return base_out_of_memory(err);
    XXH3_64bits_reset(m->hash);
    if (zip_stat(a->zip, m->name, 0, &m->stat) != 0)
        return archive_damaged(a, err, "%s is missing", base_printable(m->name).text);
    const uint64_t factor = m->stat.comp_method == ZIP_CM_STORE ? 1 : MAX_DEFLATE_RATIO;
    if (m->stat.comp_size > a->size || m->stat.size / factor > m->stat.comp_size)
        return archive_damaged(a, err, "%s claims to be %s, in a file of %s",
                               base_printable(m->name).text, base_bytes((double)m->stat.size).text,
                               base_bytes((double)a->size).text);
    return rewind_member(m, err);
}

void archive_close_array(archive_array *array)
{
    if (!array) return;
    if (array->file) zip_fclose(array->file);
    XXH3_freeState(array->hash);
    free(array->name);
    free(array);
}

/* In pieces, so that each is still in the cache when it is summed. */
static bool read_next(archive_array *m, unsigned char *bytes, size_t size, gridstep_error *err)
{
    while (size) {
        const zip_int64_t got = zip_fread(m->file, bytes, BASE_MIN(size, 1 << 18));
        if (got < 0) return refuse(m->archive, m->name, zip_file_get_error(m->file), err);
        if (!got)
            return archive_damaged(m->archive, err, "%s is cut short",
                                   base_printable(m->name).text);
        const uint64_t end = m->position + (uint64_t)got;
        if (m->position <= m->hashed && m->hashed < end) {
            XXH3_64bits_update(m->hash, bytes + (m->hashed - m->position), end - m->hashed);
            m->hashed = end;
        }
        m->position = end;
        bytes += got;
        size -= (size_t)got;
    }
    return true;
}

static bool read_up_to(archive_array *m, uint64_t position, gridstep_error *err)
{
    unsigned char skipped[1 << 16];
    while (m->position < position)
        if (!read_next(m, skipped, BASE_MIN(sizeof skipped, position - m->position), err))
            return false;
    return true;
}

static bool go_to(archive_array *m, uint64_t position, gridstep_error *err)
{
    if (position == m->position) return true;
    if (m->stat.comp_method != ZIP_CM_STORE)
        return (position > m->position || rewind_member(m, err)) && read_up_to(m, position, err);
    m->position = position;
    return zip_fseek(m->file, (zip_int64_t)position, SEEK_SET) == 0 ||
           refuse(m->archive, m->name, zip_file_get_error(m->file), err);
}

bool archive_read(archive_array *array, uint64_t offset, void *bytes, size_t size,
                  gridstep_error *err)
{
    return go_to(array, array->data_at + offset, err) && read_next(array, bytes, size, err);
}

static bool matches(const char *digits, uint64_t hash)
{
    return digits && strcmp(digits, base_strf("%016" PRIx64, hash).text) == 0;
}

bool archive_check_array(archive_array *array, gridstep_error *err)
{
    if (!go_to(array, array->hashed, err) || !read_up_to(array, array->stat.size, err))
        return false;
    const json_t *checksums = json_object_get(array->archive->manifest, "members");
    return matches(json_string_value(json_object_get(checksums, array->name)),
                   XXH3_64bits_digest(array->hash)) ||
           archive_damaged(array->archive, err, "%s does not match its checksum",
                           base_printable(array->name).text);
}

bool archive_verify(archive *a, gridstep_error *err)
{
    json_t *checksums = json_object_get(a->manifest, "members");
    bool ok = true;
    for (void *at = json_object_iter(checksums); ok && at;
         at = json_object_iter_next(checksums, at)) {
        archive_array *m;
        ok = open_member(a, json_object_iter_key(at), "", &m, err) && archive_check_array(m, err);
        archive_close_array(m);
    }
    return ok;
}

/* ---- Arrays ---- */

static bool read_header(archive_array *m, npy_header *header, gridstep_error *err)
{
    unsigned char start[MAX_NPY_HEADER_BYTES];
    const size_t size = BASE_MIN(m->stat.size, sizeof start);
    if (!read_next(m, start, size, err)) return false;
    base_input in = base_input_of_memory(m->name, start, size);
    if (!base_input_starts_with(&in, FORMATS_NPY_MAGIC))
        return archive_damaged(m->archive, err, "%s is not an array", m->name);
    if (!npy_read_header(&in, header, err))
        return archive_damaged(m->archive, err, "%s", err->message);
    m->data_at = (uint64_t)(in.at - start);
    return true;
}

static bool headers_match(const npy_header *a, const npy_header *b)
{
    return a->kind == b->kind && a->item_size == b->item_size &&
           (a->big_endian == b->big_endian || a->item_size == 1) &&
           a->fortran_order == b->fortran_order && a->axes == b->axes &&
           memcmp(a->shape, b->shape, sizeof a->shape) == 0;
}

bool archive_open_array(archive *a, const char *name, npy_header *header, archive_array **out,
                        gridstep_error *err)
{
    npy_header found = {0};
    if (!open_member(a, name, ".npy", out, err) || !read_header(*out, &found, err)) return false;
    const archive_array *m = *out;
    if (header->shape[0] < 0) header->shape[0] = found.shape[0];
    if (!headers_match(header, &found))
        return archive_damaged(a, err, "%s is %c%zu of shape %s, where %c%zu of shape %s is due",
                               m->name, found.kind, found.item_size, npy_shape_text(&found).text,
                               header->kind, header->item_size, npy_shape_text(header).text);
    return npy_data_bytes(header) == m->stat.size - m->data_at ||
           archive_damaged(a, err, "%s has %" PRIu64 " bytes, which is not what shape %s takes",
                           m->name, m->stat.size - m->data_at, npy_shape_text(header).text);
}

/* ---- The manifest ---- */

/* The version is checked first, since a later version may compute its checksum differently. */
static bool check_manifest(const archive *a, char *text, size_t size, gridstep_error *err)
{
    const char *format = json_string_value(json_object_get(a->manifest, "format"));
    const json_int_t version = json_integer_value(json_object_get(a->manifest, "version"));
    if (!format || strcmp(format, ARCHIVE_FORMAT) != 0 || version < 1)
        return archive_damaged(a, err, ARCHIVE_MANIFEST " names no format and version of ours");
    if (version > ARCHIVE_VERSION)
        return base_invalid(err,
                            "%s: the snapshot has format version %" JSON_INTEGER_FORMAT
                            ", and this gridstep reads up to version %d; use a newer gridstep",
                            a->name, version, ARCHIVE_VERSION);
    const char *checksum = json_string_value(json_object_get(a->manifest, "checksum"));
    char *digits = (char *)memrchr(text, '"', size) - ARCHIVE_HASH_DIGITS;
    memset(digits, '0', ARCHIVE_HASH_DIGITS);
    return matches(checksum, XXH3_64bits(text, size)) ||
           archive_damaged(a, err, ARCHIVE_MANIFEST " does not match its checksum");
}

typedef struct {
    const char *at, *end;
    bool lacked_memory;
} json_input;

/* When memory runs out, Jansson blames the text, or leaves a character out of a string. Only errno
 * tells, and only until the next number is read. So it is given a byte at a time. */
static size_t give_byte(void *to, size_t room, void *context)
{
    (void)room;
    json_input *in = context;
    in->lacked_memory |= errno == ENOMEM;
    if (in->at == in->end) return 0;
    *(char *)to = *in->at++;
    return 1;
}

/* malloc may also set errno and then succeed, so there is a second try. */
static bool load_json(archive *a, const char *text, size_t size, gridstep_error *err)
{
    for (int tries = 0; tries < 2; tries++) {
        json_input in = {text, text + size};
        json_error_t error;
        errno = 0;
        json_t *manifest = json_load_callback(give_byte, &in, JSON_REJECT_DUPLICATES, &error);
        if (!in.lacked_memory && errno != ENOMEM) {
            a->manifest = manifest;
            return manifest || archive_damaged(a, err, ARCHIVE_MANIFEST ":%d: %s", error.line,
                                               base_printable(error.text).text);
        }
        json_decref(manifest);
    }
    return base_out_of_memory(err);
}

static bool parse_manifest(archive *a, archive_array *m, gridstep_error *err)
{
    const size_t size = m->stat.size;
    if (size > MAX_MANIFEST_BYTES || (size > 1 << 20 && size / MAX_TEXT_RATIO > m->stat.comp_size))
        return archive_damaged(a, err, ARCHIVE_MANIFEST " claims to be %s, which is past the limit",
                               base_bytes((double)size).text);
    char *text = malloc(size + 1);
    const bool ok = (text || base_out_of_memory(err)) &&
                    read_next(m, (unsigned char *)text, size, err) &&
                    load_json(a, text, size, err) && check_manifest(a, text, size, err);
    free(text);
    return ok;
}

static bool read_manifest(archive *a, gridstep_error *err)
{
    if (zip_name_locate(a->zip, ARCHIVE_MANIFEST, 0) < 0)
        return base_invalid(err,
                            "%s: this is a ZIP archive with no " ARCHIVE_MANIFEST
                            ", so it is no snapshot; unpack it and name the file in it",
                            a->name);
    archive_array *m;
    const bool ok = open_member(a, ARCHIVE_MANIFEST, "", &m, err) && parse_manifest(a, m, err);
    archive_close_array(m);
    return ok;
}

/* ---- Opening ---- */

/* Golly's bundles are ZIP files too, and the first file in one is neither an array nor a manifest.
 * Folders are passed over; each has a few bytes of data at most. */
static bool starts_as_snapshot(base_input *in)
{
    enum { HEADER_BYTES = 30, PACKED_SIZE_AT = 18, NAME_LENGTH_AT = 26, EXTRA_LENGTH_AT = 28 };
    const size_t known = base_input_lookahead(in, BASE_INPUT_LOOKAHEAD);
    for (size_t at = 0; at + HEADER_BYTES <= known;) {
        const unsigned char *header = in->at + at;
        const size_t length = header[NAME_LENGTH_AT] | (size_t)header[NAME_LENGTH_AT + 1] << 8;
        if (at + HEADER_BYTES + length > known) break;
        const size_t kept = BASE_MIN(length, strlen(ARCHIVE_MANIFEST));
        const base_str end =
            base_strf("%.*s", (int)kept, (const char *)header + HEADER_BYTES + length - kept);
        if (!length || header[HEADER_BYTES + length - 1] != '/')
            return strcmp(end.text, ARCHIVE_MANIFEST) == 0 || base_has_extension(end.text, ".npy");
        at += HEADER_BYTES + length + header[EXTRA_LENGTH_AT] +
              ((size_t)header[EXTRA_LENGTH_AT + 1] << 8) + header[PACKED_SIZE_AT];
    }
    return !base_has_extension(in->name, ".zip");
}

bool archive_recognises(base_input *in)
{
    return in && (base_has_extension(in->name, ARCHIVE_EXTENSION) ||
                  (base_input_starts_with(in, FORMATS_ZIP_MAGIC) && starts_as_snapshot(in)));
}

/* NULL unless the input is all of a plain file. */
static FILE *reopen(const base_input *in, uint64_t *size)
{
    uint64_t offset;
    if (!base_input_locate(in, &offset, size) || offset) return NULL;
    const int fd = fcntl(in->fd, F_DUPFD_CLOEXEC, 0);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "rb");
    if (fd >= 0 && !file) close(fd);
    return file;
}

static zip_source_t *source_of(base_input *in, uint64_t *size, gridstep_error *err)
{
    zip_source_t *source;
    if (!in->buffer) {
        *size = (uint64_t)(in->end - in->at);
        source = zip_source_buffer_create(in->at, *size, 0, NULL);
    } else {
        FILE *file = reopen(in, size);
        if (!file) file = base_spool(in, UINT64_MAX, size, err); /* a ZIP is read from its end */
        if (!file) return NULL;
        rewind(file);
        source = zip_source_filep_create(file, 0, -1, NULL);
        if (!source) fclose(file);
    }
    if (!source) base_set_error(err, GRIDSTEP_NO_MEMORY, "out of memory");
    return source;
}

bool archive_open(base_input *in, archive **out, gridstep_error *err)
{
    archive *a = *out = calloc(1, sizeof *a);
    if (a) a->name = strdup(in->name);
    if (!a || !a->name) return base_out_of_memory(err);
    zip_source_t *source = source_of(in, &a->size, err);
    if (!source) return false;
    zip_error_t error;
    zip_error_init_with_code(&error, ZIP_ER_NOZIP);
    errno = 0;
    if (a->size) a->zip = zip_open_from_source(source, ZIP_RDONLY | ZIP_CHECKCONS, &error);
    if (!a->zip) {
        refuse(a, "its directory", &error, err);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return a->zip && read_manifest(a, err);
}

void archive_close(archive *a)
{
    if (!a) return;
    if (a->zip) zip_discard(a->zip);
    json_decref(a->manifest);
    free(a->name);
    free(a);
}

const char *archive_name(const archive *a)
{
    return a->name;
}

json_t *archive_manifest(const archive *a)
{
    return a->manifest;
}
