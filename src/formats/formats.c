/* Opens inputs, and chooses the writer by a file's name. */
#include "formats/formats.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/archive.h"
#include "formats/ffmpeg.h"
#include "formats/fields.h"
#include "gridstep_private.h"

/* A file wins over an example of the same name. A folder, such as one for its frames, does not. */
bool formats_open(const char *input, base_input *in, gridstep_error *err)
{
    struct stat info;
    const bool exists = stat(input, &info) == 0;
    const bool is_bare_word = !exists && errno == ENOENT && !strpbrk(input, "./");
    if ((!exists || S_ISDIR(info.st_mode)) && formats_open_example(input, in)) return true;
    if (is_bare_word && !base_is_dash(input))
        return base_invalid(
            err, "'%s' is neither a file nor a built-in example; `gridstep list` names those",
            input);
    return base_input_open(in, input, err);
}

/* A writer is NULL where the format cannot hold that kind of grid. Both are where it holds more
 * than a frame or a view, and so is the engine's to write, as a picture of a field is. */
typedef struct {
    const char *extension;
    bool (*write_cells)(base_output *out, const formats_frame *frame, gridstep_error *err);
    bool (*write_fields)(base_output *out, const formats_view *view, gridstep_error *err);
} format;

static const format *format_of(const char *path, gridstep_error *err)
{
    static const format formats[] = {
        {".rle", formats_write_rle, NULL},
        {".cells", formats_write_plaintext, NULL},
        {".mc", formats_write_macrocell, NULL},
        {".npy", formats_write_npy, formats_write_field_npy},
        {".png", formats_write_png},
        {".vti", NULL, formats_write_vti},
        {ARCHIVE_EXTENSION},
        {".gif"},
        {".mp4"},
    };
    if (base_is_dash(path)) return &formats[0];
    for (size_t i = 0; i < BASE_COUNT(formats); i++)
        if (base_has_extension(path, formats[i].extension)) return &formats[i];
    base_set_error(
        err, GRIDSTEP_INVALID,
        "cannot write %s: end the name in .rle, .mc, .cells, .npy, .png, .vti, .snap, .gif or .mp4",
        path);
    return NULL;
}

bool gridstep_check_output(const char *path, gridstep_error *err)
{
    return format_of(path, err) && base_output_possible(path, err) &&
           (!ffmpeg_suits(path) || ffmpeg_is_installed(path, err));
}

bool gridstep_is_snapshot(const char *path)
{
    return base_has_extension(path, ARCHIVE_EXTENSION);
}

bool gridstep_is_rule_file(const char *path)
{
    return core_is_rule_path(path);
}

bool formats_suits_cells(const char *path, const core_rule *rule, gridstep_error *err)
{
    const format *f = format_of(path, err);
    if (f && f->write_cells == formats_write_plaintext && rule->states > 2)
        return base_invalid(
            err, "cannot write %s: plaintext has two states and the rule has %d; use .rle", path,
            rule->states);
    return f && (f->write_cells || !f->write_fields ||
                 base_invalid(err,
                              "cannot write %s: %s is for models; write a rule's cells as "
                              ".rle, .mc, .cells, .npy, .png or .snap",
                              path, f->extension));
}

bool formats_suits_fields(const char *path, gridstep_error *err)
{
    const format *f = format_of(path, err);
    return f && (f->write_fields || !f->write_cells || f->write_cells == formats_write_png ||
                 base_invalid(err,
                              "cannot write %s: %s is for rules; write a model's fields as "
                              ".npy, .png, .vti or .snap",
                              base_is_dash(path) ? "standard output" : path, f->extension));
}

static bool refuse_frame(const char *path, gridstep_error *err)
{
    return base_invalid(err, "cannot write %s: a film is made by `gridstep run --every N`", path);
}

bool formats_save(const char *path, const formats_frame *frame, gridstep_error *err)
{
    const format *f = format_of(path, err);
    if (!f || !formats_suits_cells(path, frame->rule, err)) return false;
    if (!f->write_cells) return refuse_frame(path, err);
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, f->write_cells(&out, frame, err), err);
}

bool formats_save_fields(const char *path, const formats_view *view, gridstep_error *err)
{
    const format *f = format_of(path, err);
    if (!f || !formats_suits_fields(path, err)) return false;
    if (!f->write_fields) return refuse_frame(path, err);
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, f->write_fields(&out, view, err), err);
}
