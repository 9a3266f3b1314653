/* Writes a ParaView collection: a .vti for each frame, and a list of them. The list is replaced
 * after each frame, or added to once it is long, so it is always whole and names only files that
 * are. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/lines.h"
#include "base/numbers.h"
#include "formats/scalars.h"
#include "formats/series.h"

#define HEAD                                                                                       \
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n"
#define ENTRY_START "    <DataSet timestep=\""
#define ENTRY_END ".vti\"/>\n"
#define TAIL "  </Collection>\n</VTKFile>\n"

/* Past this, writing the whole list for each frame would take most of a run. */
enum { LONG_LIST_BYTES = 1 << 15 };

enum { MAX_LINE = 4096 };

typedef struct {
    const char *path;
    uint64_t start;
    char *older;       /* the list of the series that it continues, until the first frame */
    base_text entries; /* a line for each frame */
    size_t listed;     /* the bytes of those that the file has */
} collection;

/* ---- Names ---- */

static const char *file_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* XML has no way to write most control codes, or bytes that are not UTF-8. */
static bool check(const char *path, gridstep_error *err)
{
    for (const char *at = file_part(path); *at;) {
        uint32_t code = 0;
        const size_t length = base_decode_utf8(at, &code);
        if (!length || (code < ' ' && !strchr("\t\n\r", (int)code)) || code == 0xfffe ||
            code == 0xffff)
            return base_invalid(err,
                                "cannot write %s: XML could not name its frames; use UTF-8 with no "
                                "control codes",
                                base_printable(path).text);
        at += length;
    }
    return true;
}

static void add_escaped(base_text *xml, const char *text)
{
    for (; *text; text++) base_text_add(xml, strchr("&<>\"\t\n\r", *text) ? "&#%d;" : "%c", *text);
}

/* ---- An older collection ---- */

/* Moves *at past an entry, whose step is the number that ends its file's name. */
static bool read_entry(const char **at, uint64_t *step)
{
    const char *end = strchr(*at, '\n');
    if (!end || !base_starts_with(*at, ENTRY_START)) return false;
    const char *digits = memrchr(*at, '_', (size_t)(end - *at));
    if (!digits) return false;
    digits++;
    if (!base_scan_unsigned(&digits, INT64_MAX, step) || !base_starts_with(digits, ENTRY_END))
        return false;
    *at = end + 1;
    return true;
}

/* Undoes what an editor or a checkout may have done to the ends of its lines. It stops early in a
 * file of another kind. */
static bool read_tidied(const char *path, base_text *text, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    base_lines lines = {.in = &in, .max_length = MAX_LINE};
    while ((text->length < strlen(HEAD) || base_starts_with(text->data, HEAD)) &&
           base_lines_next(&lines)) {
        size_t length = strlen(lines.text);
        while (length && strchr(" \t", lines.text[length - 1])) length--;
        if (length) base_text_add(text, "%.*s\n", (int)length, lines.text);
    }
    const bool ok = base_lines_close(&lines, err) && base_text_ok(text, err);
    base_input_close(&in);
    return ok;
}

static bool read_older(collection *c, gridstep_error *err)
{
    base_text text = {0};
    const bool was_read = read_tidied(c->path, &text, err);
    c->older = text.data;
    if (!was_read) return false;
    bool ok = c->older && base_starts_with(c->older, HEAD);
    for (const char *at = ok ? c->older + strlen(HEAD) : NULL; ok && strcmp(at, TAIL) != 0;)
        ok = read_entry(&at, &(uint64_t){0});
    return ok || formats_refuse_older(c->path, "it is not a collection as gridstep writes it", err);
}

static void keep_older(collection *c, const formats_view *view)
{
    size_t dropped = 0;
    uint64_t step;
    for (const char *at = c->older + strlen(HEAD), *entry = at; read_entry(&at, &step);
         entry = at) {
        if (formats_keeps_frame(step, c->start, view->state.step))
            base_text_add(&c->entries, "%.*s", (int)(at - entry), entry);
        dropped += step > c->start;
    }
    formats_warn_of_dropped(view->logger, c->path, dropped, c->start);
    free(c->older);
    c->older = NULL;
}

/* ---- Writing ---- */

static bool create(const char *path, const formats_view *view, bool continues, void **series,
                   gridstep_error *err)
{
    collection *c = *series = malloc(sizeof *c);
    if (!c) return base_out_of_memory(err);
    *c = (collection){.path = path, .start = view->state.step};
    return !continues || read_older(c, err);
}

static bool write_frame(const char *path, const formats_view *view, gridstep_error *err)
{
    formats_view all = *view;
    all.field_count += view->constant_count;
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, formats_write_vti(&out, &all, err), err);
}

static bool write_list(const collection *c, gridstep_error *err)
{
    base_output out;
    if (!base_text_ok(&c->entries, err) || !base_output_open(&out, c->path, err)) return false;
    fputs(HEAD, out.stream);
    fputs(c->entries.data, out.stream);
    fputs(TAIL, out.stream);
    return base_output_commit(&out, err);
}

static bool write_at(int fd, const char *text, off_t at)
{
    return text && pwrite(fd, text, strlen(text), at) == (ssize_t)strlen(text) && fsync(fd) == 0;
}

/* Blanks after the list first take the room, which a full disk may refuse without harm. One small
 * write then puts the new entry in. False if the list has to be replaced after all. */
static bool extend_list(const collection *c)
{
    if (c->listed < LONG_LIST_BYTES || c->entries.failed) return false;
    const int fd = open(c->path, O_WRONLY | O_CLOEXEC);
    if (fd < 0) return false;
    const off_t tail = (off_t)(strlen(HEAD) + c->listed), end = tail + (off_t)strlen(TAIL);
    char *blanks = base_format("%*s", (int)(c->entries.length - c->listed), "");
    char *ending = base_format("%s" TAIL, c->entries.data + c->listed);
    const bool ok =
        lseek(fd, 0, SEEK_END) == end && write_at(fd, blanks, end) && write_at(fd, ending, tail);
    free(blanks);
    free(ending);
    close(fd);
    return ok;
}

static bool add(void *series, const formats_view *view, gridstep_error *err)
{
    collection *c = series;
    char *frame = base_format("%.*s_%0*" PRIu64 ".vti", (int)(strrchr(c->path, '.') - c->path),
                              c->path, GRIDSTEP_FRAME_DIGITS, view->state.step);
    const bool ok = frame ? write_frame(frame, view, err) : base_out_of_memory(err);
    if (ok) {
        if (c->older) keep_older(c, view);
        base_text_add(&c->entries, ENTRY_START "%s\" file=\"",
                      formats_time_text(&view->state).text);
        add_escaped(&c->entries, file_part(frame));
        base_text_add(&c->entries, "\"/>\n");
    }
    free(frame);
    if (!ok || !(extend_list(c) || write_list(c, err))) return false;
    c->listed = c->entries.length;
    return true;
}

static void destroy(void *series)
{
    collection *c = series;
    free(c->older);
    base_text_free(&c->entries);
    free(c);
}

const formats_series_ops formats_pvd_series = {
    .check = check, .create = create, .add = add, .destroy = destroy};
