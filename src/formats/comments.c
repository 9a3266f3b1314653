#include "formats/comments.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/c_locale.h"
#include "base/lines.h"
#include "formats/table.h"

/* What an author wrote round the cells. */
typedef struct {
    base_text above, below;
    bool has_rule, has_rule_in_comments; /* among the text below */
} annotations;

static bool starts_rule(const char *line)
{
    return base_strncasecmp(base_skip_blanks(line), "@RULE", strlen("@RULE")) == 0;
}

static const char *after_line(const char *line)
{
    const char *end = line + strcspn(line, "\r\n");
    return end + (base_starts_with(end, "\r\n") ? 2 : *end != '\0');
}

void formats_write_rule_in_comments(base_output *out, const core_rule *rule)
{
    const char *text = core_rule_embedded_text(rule);
    /* A longer comment would be cut short when it is read back. */
    for (const char *line = text; line && *line; line = after_line(line)) {
        if (strlen(FORMATS_RULE_NOTE) + strcspn(line, "\r\n") < SCANNER_LONGEST_LINE) continue;
        formats_write_embedded_rule(out, rule);
        return;
    }
    for (const char *line = text; line && *line; line = after_line(line))
        fprintf(out->stream, FORMATS_RULE_NOTE "%.*s\n", (int)strcspn(line, "\r\n"), line);
}

/* These give the rule, the grid, the position or the step, which the writer gives anew. */
static bool describes_state(const char *comment)
{
    static const char *const starts[] = {"#CXRLE", "#R ", "#P ", "#G "};
    for (size_t i = 0; i < BASE_COUNT(starts); i++)
        if (base_strncasecmp(comment, starts[i], strlen(starts[i])) == 0) return true;
    if (base_starts_with(comment, FORMATS_RLE_NOTE "grid:") ||
        base_starts_with(comment, FORMATS_PLAINTEXT_NOTE))
        return true;
    return *comment == '!' &&
           base_strncasecmp(base_skip_blanks(comment + 1), "Rule:", strlen("Rule:")) == 0;
}

/* Keeps what follows the cells on their line. Returns whether they were the last. */
static bool read_rle_line(const char *line, annotations *kept)
{
    const char *end = line + strcspn(line, "!#"), *rest = base_skip_blanks(end + (*end != '\0'));
    if (*rest && *end == '#') base_text_add(&kept->above, "#C %s\n", rest);
    if (*rest && *end == '!') base_text_add(&kept->below, "%s\n", rest);
    return *end == '!';
}

static bool read_annotations(const char *path, annotations *kept, gridstep_error *err)
{
    const bool is_rle = formats_by_path(path) == FORMATS_RLE;
    const char mark = formats_by_path(path) == FORMATS_PLAINTEXT ? '!' : '#';
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    base_lines lines = {.in = &in, .max_length = SIZE_MAX};
    for (bool has_begun = false, has_ended = false; base_lines_next(&lines);) {
        const char *line = base_skip_blanks(lines.text);
        kept->has_rule |= starts_rule(line);
        const bool is_rule_comment = base_starts_with(line, FORMATS_RULE_NOTE);
        kept->has_rule_in_comments |= is_rule_comment;
        if (has_ended || kept->has_rule || is_rule_comment) {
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

/* Golly looks for "#CXRLE" and "[M2]" on the first line, so the comments go below those. */
static bool merge(FILE *pattern, const annotations *kept, base_output *out, gridstep_error *err)
{
    bool is_readable = fseeko(pattern, 0, SEEK_SET) == 0, has_comments = !kept->above.length;
    char *line = NULL;
    for (size_t capacity = 0; is_readable && getline(&line, &capacity, pattern) > 0;) {
        if ((kept->has_rule || kept->has_rule_in_comments) &&
            (starts_rule(line) || base_starts_with(line, FORMATS_RULE_NOTE)))
            break;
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

/* The pattern is written to a temporary file first, so that the comments can go inside it. */
static bool write_annotated(formats_write_fn *write, const formats_view *view,
                            const annotations *kept, base_output *out, gridstep_error *err)
{
    if (!kept->above.length && !kept->below.length) return write(out, view, err);
    base_output plain = {.stream = base_scratch_file(err), .name = out->name};
    const bool ok = plain.stream && write(&plain, view, err) && base_output_publish(&plain, err) &&
                    merge(plain.stream, kept, out, err);
    if (plain.stream) fclose(plain.stream);
    return ok;
}

bool formats_save_with_comments(const char *path, const formats_view *view, gridstep_error *err)
{
    formats_write_fn *write = formats_table[formats_by_path(path)].write;
    annotations kept = {0};
    base_output out;
    const bool is_there = !base_is_dash(path) && access(path, F_OK) == 0;
    const bool ok = (!is_there || read_annotations(path, &kept, err)) &&
                    base_output_open(&out, path, err) &&
                    base_output_close(&out, write_annotated(write, view, &kept, &out, err), err);
    base_text_free(&kept.above);
    base_text_free(&kept.below);
    return ok;
}
