/* Chooses the reader by a file's content and the writer by its name. */
#include "formats/formats.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "gridstep_private.h"

/* Files that would otherwise get a puzzling complaint from the RLE reader. */
static const char *foreign_format(base_input *in)
{
    static const struct {
        const char *start, *description;
    } known[] = {
        {"\x1f\x8b", "gzip data"},    {"PK\x03\x04", "a ZIP archive"},
        {"\x89PNG", "a PNG picture"}, {"\xff\xfe", "UTF-16 text"},
        {"\xfe\xff", "UTF-16 text"},  {"#Life", "a Life 1.05 or 1.06 file"},
        {"#MCell", "an MCell file"},  {"[M2]", "a macrocell file"},
        {"!", "a plaintext pattern"},
    };
    for (size_t i = 0; i < BASE_COUNT(known); i++)
        if (base_input_starts_with(in, known[i].start)) return known[i].description;
    return NULL;
}

bool formats_read(base_input *in, base_warner warner, model_pattern *pattern, gridstep_error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (base_input_starts_with(in, byte_order_mark)) in->at += strlen(byte_order_mark);
    const char *foreign = foreign_format(in);
    if (foreign)
        return base_invalid(err, "%s:1: this is %s; gridstep reads RLE (as UTF-8) and .npy",
                            in->name, foreign);
    const bool ok = base_input_starts_with(in, FORMATS_NPY_MAGIC)
                        ? formats_read_npy(in, warner, pattern, err)
                        : formats_read_rle(in, warner, pattern, err);
    return base_input_ok(in, err) && ok;
}

/* A file wins over an example of the same name. A folder, such as one for its frames, does not. */
static bool open_input(const char *input, base_input *in, gridstep_error *err)
{
    struct stat info;
    const bool exists = stat(input, &info) == 0;
    const bool is_bare_word = !exists && errno == ENOENT && !strpbrk(input, "./");
    if ((!exists || S_ISDIR(info.st_mode)) && formats_open_example(input, in)) return true;
    if (is_bare_word && strcmp(input, "-") != 0)
        return base_invalid(
            err, "'%s' is neither a file nor a built-in example; `gridstep list` names those",
            input);
    return base_input_open(in, input, err);
}

bool formats_load(const char *input, base_warner warner, model_pattern *pattern,
                  gridstep_error *err)
{
    base_input in;
    if (!open_input(input, &in, err)) return false;
    const bool ok = formats_read(&in, warner, pattern, err);
    base_input_close(&in);
    return ok;
}

typedef bool writer_fn(base_output *out, const formats_frame *frame, gridstep_error *err);

static writer_fn *writer_for(const char *path, gridstep_error *err)
{
    static const struct {
        const char *extension;
        writer_fn *write;
    } writers[] = {
        {".rle", formats_write_rle},
        {".npy", formats_write_npy},
        {".png", formats_write_png},
    };
    if (strcmp(path, "-") == 0) return formats_write_rle;
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < BASE_COUNT(writers); i++)
        if (strcasecmp(extension, writers[i].extension) == 0) return writers[i].write;
    base_set_error(err, GRIDSTEP_INVALID, "cannot write %s: end the name in .rle, .npy or .png",
                   path);
    return NULL;
}

bool gridstep_check_output(const char *path, gridstep_error *err)
{
    return writer_for(path, err) && base_output_possible(path, err);
}

bool formats_save(const char *path, const formats_frame *frame, gridstep_error *err)
{
    writer_fn *write = writer_for(path, err);
    base_output out;
    if (!write || !base_output_open(&out, path, err)) return false;
    if (write(&out, frame, err)) return base_output_commit(&out, err);
    base_output_abandon(&out);
    return false;
}
