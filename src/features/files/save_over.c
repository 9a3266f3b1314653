/* Saving a state over the file that it came from, which must lose nothing but the older state. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/lines.h"
#include "formats/archive.h"
#include "formats/formats.h"
#include "gridstep_describe.h"
#include "gridstep_files.h"
#include "sim/rule_sim.h"

typedef struct {
    const char *name; /* as gridstep_describe has it */
    const char *extension;
    bool (*write)(base_output *out, const formats_frame *frame, gridstep_error *err); /* if text */
} format;

static const format *format_of(const char *path)
{
    static const format formats[] = {{"RLE", ".rle", formats_write_rle},
                                     {"plaintext", ".cells", formats_write_plaintext},
                                     {"macrocell", ".mc", formats_write_macrocell},
                                     {"npy", ".npy", NULL},
                                     {"PNG", ".png", NULL}};
    for (size_t i = 0; i < BASE_COUNT(formats); i++)
        if (base_has_extension(path, formats[i].extension)) return &formats[i];
    return NULL;
}

/* ---- What a file holds ---- */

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
                    (gridstep_is_snapshot(output) || refuse_format("snapshot", err));
    archive_close(a);
    return ok;
}

static bool is_plain_pattern(const char *input, const char *output, gridstep_error *err)
{
    const format *written = format_of(output);
    gridstep_description found;
    const bool ok =
        gridstep_describe(input, NULL, NULL, &found, err) &&
        (found.kind != GRIDSTEP_FILE_MODEL || base_invalid(err, "it holds the model")) &&
        ((written && strcmp(found.format, written->name) == 0) || refuse_format(found.format, err));
    gridstep_description_clear(&found);
    return ok;
}

bool gridstep_holds_plain_state(const char *input, const char *output, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, input, err)) return false;
    const bool ok = archive_recognises(&in) ? is_plain_snapshot(&in, output, err)
                                            : is_plain_pattern(input, output, err);
    base_input_close(&in);
    return ok;
}

/* ---- A pattern's comments ---- */

/* What an author wrote round the cells. */
typedef struct {
    base_text above, below;
    bool has_rule; /* among the text below */
} annotations;

static bool starts_rule(const char *line)
{
    return strncasecmp(base_skip_blanks(line), "@RULE", strlen("@RULE")) == 0;
}

/* These give the rule, the grid, the position or the step, which the writer gives anew. */
static bool describes_state(const char *comment)
{
    static const char *const starts[] = {"#CXRLE", "#R ", "#P ", "#G "};
    for (size_t i = 0; i < BASE_COUNT(starts); i++)
        if (strncasecmp(comment, starts[i], strlen(starts[i])) == 0) return true;
    if (base_starts_with(comment, FORMATS_RLE_NOTE "grid:") ||
        base_starts_with(comment, FORMATS_PLAINTEXT_NOTE))
        return true;
    return *comment == '!' &&
           strncasecmp(base_skip_blanks(comment + 1), "Rule:", strlen("Rule:")) == 0;
}

/* Keeps what follows the cells on their line. Returns whether they were the last. */
static bool read_rle_line(const char *line, annotations *kept)
{
    const char *end = line + strcspn(line, "!#"), *rest = base_skip_blanks(end + (*end != '\0'));
    if (*rest && *end == '#') base_text_add(&kept->above, "#C %s\n", rest);
    if (*rest && *end == '!') base_text_add(&kept->below, "%s\n", rest);
    return *end == '!';
}

static bool read_annotations(const char *path, const format *f, annotations *kept,
                             gridstep_error *err)
{
    const bool is_rle = f->write == formats_write_rle;
    const char mark = f->write == formats_write_plaintext ? '!' : '#';
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    base_lines lines = {.in = &in, .max_length = SIZE_MAX};
    for (bool has_begun = false, has_ended = false; base_lines_next(&lines);) {
        const char *line = base_skip_blanks(lines.text);
        kept->has_rule |= starts_rule(line);
        if (has_ended || kept->has_rule) {
            base_text_add(&kept->below, "%s\n", lines.text);
        } else if (*line == mark || (*line == '!' && !has_begun)) {
            if (!describes_state(line))
                base_text_add(&kept->above, "%s%s\n", *line == mark ? "" : "#C ", line);
        } else if (is_rle && *line) {
            has_begun = true;
            has_ended = read_rle_line(line, kept);
        }
    }
    const bool ok = base_lines_close(&lines, err) && base_text_ok(&kept->above, err) &&
                    base_text_ok(&kept->below, err);
    base_input_close(&in);
    return ok;
}

static bool write_pattern(gridstep_sim *sim, const format *f, base_output *out, gridstep_error *err)
{
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    core_stats stats;
    if (!sim_has_cells(sim, err) || !sim_rule_stats(sim, &stats, err)) return false;
    const formats_frame frame = {.cells = sim_rule_rows(sim),
                                 .live = stats.live,
                                 .rule = problem->rule,
                                 .domain = problem->domain,
                                 .step = sim->report.step,
                                 .warner = sim->warner};
    return f->write(out, &frame, err);
}

/* Golly looks for "#CXRLE" and "[M2]" on the first line, so the comments go below those. */
static bool merge(FILE *pattern, const annotations *kept, base_output *out, gridstep_error *err)
{
    bool is_readable = fseeko(pattern, 0, SEEK_SET) == 0, has_comments = !kept->above.length;
    char *line = NULL;
    for (size_t capacity = 0; is_readable && getline(&line, &capacity, pattern) > 0;) {
        if (kept->has_rule && starts_rule(line)) break;
        if (!has_comments && *line != '#' && *line != '[') {
            fputs(kept->above.data, out->stream);
            has_comments = true;
        }
        fputs(line, out->stream);
    }
    is_readable = is_readable && !ferror(pattern);
    if (!is_readable)
        base_set_error(err, GRIDSTEP_IO, "cannot use a temporary file: %s", strerror(errno));
    free(line);
    if (!has_comments) fputs(kept->above.data, out->stream);
    if (kept->below.length) fputs(kept->below.data, out->stream);
    return is_readable;
}

static bool save_annotated(gridstep_sim *sim, const char *path, const format *f,
                           const annotations *kept, gridstep_error *err)
{
    base_output out;
    if (!base_output_open(&out, path, err)) return false;
    base_output plain = {.stream = base_scratch_file(err), .name = out.name};
    const bool ok = plain.stream && write_pattern(sim, f, &plain, err) &&
                    base_output_publish(&plain, err) && merge(plain.stream, kept, &out, err);
    if (plain.stream) fclose(plain.stream);
    return base_output_close(&out, ok, err);
}

bool gridstep_sim_save_over(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                            gridstep_error *err)
{
    const format *f = format_of(path);
    annotations kept = {0};
    /* The user may have moved the file since the run began. */
    const bool has_text = f && f->write && access(path, F_OK) == 0;
    const bool ok = (!has_text || read_annotations(path, f, &kept, err)) &&
                    (has_text && (kept.above.length || kept.below.length)
                         ? save_annotated(sim, path, f, &kept, err)
                         : gridstep_sim_save(sim, path, params, err) == GRIDSTEP_OK);
    base_text_free(&kept.above);
    base_text_free(&kept.below);
    return ok;
}
