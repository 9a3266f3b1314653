/* As in Golly, a member's name tells what it is. Nothing is written to the disk, so no name can do
 * harm. */
#include "formats/bundle.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

#include "base/c_locale.h"
#include "core/rule.h"
#include "core/rules/rule_embedded.h"
#include "formats/archive.h"

/* The first is for the bundle itself, and again for its pattern when that is unpacked. */
enum { MAX_BYTES = 256 << 20, MAX_RULE_BYTES = 32 << 20, MAX_LISTED = 12 };

size_t formats_bundle_path_length(const char *path)
{
    static const char mark[] = ".zip/";
    for (const char *at = path; (at = base_strcasestr(at, mark)); at++) {
        const size_t length = (size_t)(at - path) + strlen(mark) - 1;
        char *file = strndup(path, length);
        struct stat info;
        const bool is_file = file && stat(file, &info) == 0 && S_ISREG(info.st_mode);
        free(file);
        if (is_file) return length;
    }
    return 0;
}

typedef enum { OTHER, PATTERN, RULE, SCRIPT } member_kind;

static const char *file_name_of(const char *member)
{
    const char *name = member;
    for (const char *slash; (slash = strpbrk(name, "/\\"));) name = slash + 1;
    return name;
}

static bool has_any_extension(const char *name, const char *const *extensions)
{
    for (const size_t length = strlen(name); *extensions; extensions++)
        if (length > strlen(*extensions) &&
            base_strcasecmp(name + length - strlen(*extensions), *extensions) == 0)
            return true;
    return false;
}

/* Golly takes any file that it does not know for a pattern, and asks which to open if there are
 * several. With nobody to ask, only the usual extensions count; others can be named. */
static member_kind kind_of(const char *member)
{
    static const char *const scripts[] = {".lua", ".py", ".pl", NULL};
    static const char *const patterns[] = {".rle", ".rle3", ".mc",     ".cells", ".lif",    ".life",
                                           ".mcl", ".l",    ".rle.gz", ".mc.gz", ".lif.gz", NULL};
    const char *name = file_name_of(member);
    if (*name == '.' || base_starts_with(member, "__MACOSX")) return OTHER;
    if (core_is_rule_path(name)) return RULE;
    if (has_any_extension(name, scripts)) return SCRIPT;
    return has_any_extension(name, patterns) ? PATTERN : OTHER;
}

typedef struct {
    char *name; /* of the bundle */
    zip_t *zip;
    zip_uint64_t count;
    gridstep_error *err;
} reader;

static const char *member_name(const reader *r, zip_uint64_t index)
{
    const char *name = zip_get_name(r->zip, index, 0);
    return name ? name : "";
}

static bool refuse(const reader *r, const char *member, zip_error_t *error)
{
    const int code = zip_error_code_zip(error);
    if (archive_lacked_memory(error)) return base_out_of_memory(r->err);
    if (!member)
        return base_invalid(r->err, "%s: the ZIP file is cut short or damaged: %s", r->name,
                            zip_error_strerror(error));
    return base_invalid(r->err, "%s: cannot unpack %s: %s", r->name, base_printable(member).text,
                        code == ZIP_ER_NOPASSWD ? "it is encrypted" : zip_error_strerror(error));
}

/* The size that the directory states is checked first, and no more than that is ever unpacked. */
static bool unpack(const reader *r, zip_uint64_t index, size_t room, const char *limit,
                   base_text *bytes)
{
    const char *member = member_name(r, index);
    zip_stat_t stat;
    if (zip_stat_index(r->zip, index, 0, &stat) != 0)
        return refuse(r, member, zip_get_error(r->zip));
    if (stat.size > room)
        return base_invalid(r->err, "%s: %s would unpack to %s, and %s; unpack the ZIP file first",
                            r->name, base_printable(member).text,
                            base_bytes((double)stat.size).text, limit);
    *bytes = (base_text){malloc(stat.size + 1), stat.size, stat.size + 1};
    if (!bytes->data) return base_out_of_memory(r->err);
    zip_file_t *file = zip_fopen_index(r->zip, index, 0);
    if (!file) return refuse(r, member, zip_get_error(r->zip));
    /* Asking for a byte more reaches the end, where libzip checks the CRC. */
    const zip_int64_t got = zip_fread(file, bytes->data, stat.size + 1);
    char after;
    const bool ok = got == (zip_int64_t)stat.size && zip_fread(file, &after, 1) == 0;
    if (!ok && zip_error_code_zip(zip_file_get_error(file)) == ZIP_ER_OK)
        zip_error_set(zip_file_get_error(file), ZIP_ER_INCONS, 0);
    if (!ok) refuse(r, member, zip_file_get_error(file));
    zip_fclose(file);
    bytes->data[stat.size] = '\0';
    return ok;
}

static base_str limit_text(const char *what, size_t bytes)
{
    return base_strf("%s limited to %s", what, base_bytes((double)bytes).text);
}

static bool read_rules(const reader *r, base_text *rules)
{
    const base_str limit = limit_text("a bundle's rule files are", MAX_RULE_BYTES);
    bool ok = true;
    for (zip_uint64_t i = 0; ok && i < r->count; i++) {
        const char *member = member_name(r, i);
        if (kind_of(member) != RULE) continue;
        base_text text = {0};
        char *path = base_format("%s/%s", r->name, base_printable(member).text);
        ok = (path || base_out_of_memory(r->err)) &&
             unpack(r, i, MAX_RULE_BYTES - BASE_MIN(rules->length, MAX_RULE_BYTES), limit.text,
                    &text) &&
             core_embed_rule_file(rules, path, file_name_of(member), &text, r->err);
        free(path);
        base_text_free(&text);
    }
    return ok;
}

/* ---- Choosing the pattern ---- */

typedef struct {
    zip_uint64_t count, first;
    base_text names; /* of the first few, each on a new line */
} listing;

/* Lists the members of a kind, or those with a file name if one is given. */
static listing list_members(const reader *r, member_kind kind, const char *file_name)
{
    listing list = {0};
    for (zip_uint64_t i = 0; i < r->count; i++) {
        const char *member = member_name(r, i);
        if (file_name ? base_strcasecmp(file_name_of(member), file_name) != 0
                      : kind_of(member) != kind)
            continue;
        if (!list.count++) list.first = i;
        if (list.count <= MAX_LISTED + 1)
            base_text_add(&list.names, "\n  %s",
                          list.count <= MAX_LISTED ? base_printable(member).text : "...");
    }
    return list;
}

static bool refuse_without_pattern(const reader *r, const listing *scripts)
{
    if (zip_name_locate(r->zip, ARCHIVE_MANIFEST, 0) >= 0)
        return base_invalid(r->err, "%s: if this ZIP file is a snapshot, end its name in %s",
                            r->name, ARCHIVE_EXTENSION);
    if (scripts->count)
        return base_invalid(r->err,
                            "%s: this ZIP file has no pattern, only the script %s, and gridstep "
                            "runs no scripts; run it in Golly and save the pattern that it makes",
                            r->name, base_printable(member_name(r, scripts->first)).text);
    return base_invalid(r->err,
                        "%s: this ZIP file has no .rle, .mc, .cells, .lif or .mcl file; name any "
                        "other pattern in it as %s/NAME",
                        r->name, r->name);
}

static bool choose_pattern(const reader *r, const char *wanted, base_logger logger,
                           zip_uint64_t *index)
{
    const zip_int64_t exact = wanted ? zip_name_locate(r->zip, wanted, 0) : -1;
    *index = (zip_uint64_t)exact;
    if (exact >= 0) return true;
    listing found = list_members(r, PATTERN, wanted), scripts = list_members(r, SCRIPT, NULL);
    const bool is_missing = wanted && !found.count;
    if (is_missing) found = list_members(r, PATTERN, NULL);
    *index = found.first;
    bool ok = base_text_ok(&found.names, r->err);
    if (ok && !found.count)
        ok = refuse_without_pattern(r, &scripts);
    else if (ok && is_missing)
        ok = base_invalid(r->err, "%s: this ZIP file has no %s; its patterns are:%s", r->name,
                          base_printable(wanted).text, found.names.data);
    else if (ok && found.count > 1)
        ok = base_invalid(r->err, "%s: this ZIP file has %zu %s; give one of these as %s/NAME:%s",
                          r->name, (size_t)found.count, wanted ? "files of that name" : "patterns",
                          r->name, found.names.data);
    else if (ok && !wanted && scripts.count)
        base_warn(logger, "%s: the script %s is not run", r->name,
                  base_printable(member_name(r, scripts.first)).text);
    base_text_free(&found.names);
    base_text_free(&scripts.names);
    return ok;
}

/* A member that is gzipped too has the same limit. */
static bool open_pattern(const reader *r, zip_uint64_t index, formats_bundle *bundle)
{
    const char *member = member_name(r, index);
    if (kind_of(member) == SCRIPT)
        return base_invalid(r->err, "%s: %s is a script, and gridstep runs no scripts", r->name,
                            base_printable(member).text);
    bundle->name = base_format("%s/%s", r->name, base_printable(member).text);
    if (!bundle->name) return base_out_of_memory(r->err);
    base_text bytes = {0};
    bool ok =
        unpack(r, index, MAX_BYTES, limit_text("a bundle's pattern is", MAX_BYTES).text, &bytes);
    if (!bytes.data) return false;
    bundle->in.name = bundle->name;
    base_input_replace(&bundle->in, bytes.data, 0, ok ? bytes.length : 0);
    ok = ok && base_input_decompress(&bundle->in, r->err);
    if (!ok || !bundle->in.gzip) return ok;
    bytes = (base_text){0};
    ok = base_input_read_all(&bundle->in, MAX_BYTES, "a bundle's pattern", &bytes, r->err);
    base_input_replace(&bundle->in, bytes.data, 0, ok ? bytes.length : 0);
    return ok;
}

static bool open_zip(reader *r, const base_text *bytes)
{
    zip_error_t error;
    zip_error_init(&error);
    errno = 0;
    zip_source_t *source = zip_source_buffer_create(bytes->data, bytes->length, 0, &error);
    if (source) r->zip = zip_open_from_source(source, ZIP_RDONLY, &error);
    if (!r->zip) {
        refuse(r, NULL, &error);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    if (r->zip) r->count = (zip_uint64_t)zip_get_num_entries(r->zip, 0);
    return r->zip != NULL;
}

bool formats_open_bundle(base_input *in, base_logger logger, formats_bundle *bundle,
                         gridstep_error *err)
{
    const size_t length = formats_bundle_path_length(in->name);
    const char *wanted = length && in->name[length + 1] ? in->name + length + 1 : NULL;
    reader r = {length ? strndup(in->name, length) : strdup(in->name), .err = err};
    base_text bytes = {0};
    zip_uint64_t index;
    const bool ok = (r.name || base_out_of_memory(err)) &&
                    base_input_read_all(in, MAX_BYTES, "a ZIP bundle", &bytes, err) &&
                    open_zip(&r, &bytes) && choose_pattern(&r, wanted, logger, &index) &&
                    open_pattern(&r, index, bundle) && read_rules(&r, &bundle->rules);
    if (r.zip) zip_discard(r.zip);
    base_text_free(&bytes);
    free(r.name);
    return ok;
}

void formats_bundle_free(formats_bundle *bundle)
{
    base_input_close(&bundle->in);
    base_text_free(&bundle->rules);
    free(bundle->name);
}
