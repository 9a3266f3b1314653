/* Writes plaintext. The format has no place for a rule, a position or a step, so comments hold
 * them.
 */
#include <inttypes.h>
#include <string.h>

#include "formats/formats.h"

typedef struct {
    base_output *out;
    int64_t width;
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    const writer *w = context;
    for (int64_t x = 0; x < w->width; x++)
        putc_unlocked(model_row_get(row, x) ? 'O' : '.', w->out->stream);
    putc_unlocked('\n', w->out->stream);
    return base_output_check(w->out, err);
}

bool formats_write_plaintext(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    const model_box live = frame->live;
    if (!formats_check_area(out, frame, live, err)) return false;
    const uint64_t bytes =
        base_saturating_mul((uint64_t)live.size[MODEL_X] + 1, (uint64_t)live.size[MODEL_Y]);
    if (!base_output_expect(out, bytes, err))
        return base_fail(err, err->status, "%s; RLE is far smaller", err->message);
    if (strcmp(frame->rule->name, "B3/S23") != 0 || model_domain_has_bounds(&frame->domain))
        base_warn(frame->warner,
                  "%s: other programs will run this as Life on the plane; the rule and the grid "
                  "are in comments that only gridstep reads",
                  out->name);
    if (!formats_is_readable(live)) formats_warn_past_limit(out, frame);

    fprintf(out->stream,
            FORMATS_PLAINTEXT_NOTE "place: Pos=%" PRId64 ",%" PRId64 " Gen=%" PRIu64 "\n",
            live.origin[MODEL_X], live.origin[MODEL_Y], frame->step);
    fprintf(out->stream, FORMATS_PLAINTEXT_NOTE "rule: %s%s\n", frame->rule->name,
            model_rule_suffix(frame->rule, &frame->domain).text);
    formats_write_grid(out, FORMATS_PLAINTEXT_NOTE, frame);
    if (!model_each_row(frame->cells, live, put_row, &(writer){out, live.size[MODEL_X]}, err))
        return false;
    formats_write_embedded_rule(out, frame->rule);
    return true;
}
