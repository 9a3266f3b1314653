/* Whether a state may be saved over the file that it came from, which must lose nothing else. */
#include <string.h>

#include "formats/archive.h"
#include "formats/table.h"

static bool refuse_format(const char *held, gridstep_error *err)
{
    return base_invalid(err, "its format is %s, and it would be written in another", held);
}

static bool is_plain_snapshot(base_input *in, const char *output, gridstep_error *err)
{
    archive *a;
    const bool ok = archive_open(in, &a, err) &&
                    (!json_object_get(archive_manifest(a), "recording") ||
                     base_invalid(err, "it holds a recording, which would be lost")) &&
                    (formats_by_path(output) == FORMATS_SNAPSHOT || refuse_format("snapshot", err));
    archive_close(a);
    return ok;
}

static bool is_plain_pattern(const char *input, const char *output, gridstep_error *err)
{
    const char *written = formats_table[formats_by_path(output)].name;
    gridstep_description *found;
    const bool ok =
        gridstep_describe(input, NULL, NULL, &found, err) == GRIDSTEP_OK &&
        (found->kind != GRIDSTEP_FILE_MODEL || base_invalid(err, "it holds the model")) &&
        ((written && strcmp(found->format, written) == 0) || refuse_format(found->format, err));
    gridstep_description_destroy(found);
    return ok;
}

static bool holds_plain_state(const char *input, const char *output, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, input, err)) return false;
    const bool ok = archive_recognises(&in) ? is_plain_snapshot(&in, output, err)
                                            : is_plain_pattern(input, output, err);
    base_input_close(&in);
    return ok;
}

gridstep_status gridstep_check_overwrite(const char *input, const char *output, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(holds_plain_state(input, output, &inner), &inner, err);
}
