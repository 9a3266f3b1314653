/* Writes extended RLE, with the same cells text that Golly would write. */
#include <inttypes.h>
#include <string.h>

#include "formats/formats.h"

enum { LINE_LENGTH = 70 };

typedef struct {
    base_output *out;
    int64_t width;
    int planes;
    bool has_two_states;
    int64_t y; /* the row that the text has reached */
    char line[LINE_LENGTH + 1];
    size_t length;
} writer;

static void end_line(writer *w)
{
    w->line[w->length++] = '\n';
    fwrite(w->line, 1, w->length, w->out->stream);
    w->length = 0;
}

/* `prefix` is 0 for a symbol of one letter. */
static void put_run(writer *w, int64_t count, char prefix, char symbol)
{
    if (count == 0) return;
    char run[24];
    char *const end = run + sizeof run, *start = end;
    *--start = symbol;
    if (prefix) *--start = prefix;
    for (int64_t rest = count > 1 ? count : 0; rest; rest /= 10) *--start = (char)('0' + rest % 10);
    /* With more states, Golly leaves room for a prefix whether there is one or not. */
    const size_t spare = !w->has_two_states && !prefix;
    if (w->length + (size_t)(end - start) + spare > LINE_LENGTH) end_line(w);
    while (start < end) w->line[w->length++] = *start++;
}

static void put_cells(writer *w, int64_t count, unsigned state)
{
    if (w->has_two_states)
        put_run(w, count, 0, state ? 'o' : 'b');
    else if (state == 0)
        put_run(w, count, 0, '.');
    else
        put_run(w, count, (char)(state > 24 ? 'o' + (state - 1) / 24 : 0),
                (char)('A' + (state - 1) % 24));
}

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    writer *w = context;
    for (int64_t x = 0, end; x < w->width; x = end) {
        const unsigned state = model_row_state(row, w->width, w->planes, x);
        end = model_row_find(row, w->width, w->planes, x, state);
        if (state == 0 && end == w->width) break;
        put_run(w, y - w->y, 0, '$');
        w->y = y;
        put_cells(w, end - x, state);
    }
    return base_output_check(w->out, err);
}

void formats_write_grid(base_output *out, const char *note, const formats_frame *frame)
{
    const model_domain *domain = &frame->domain;
    if (model_domain_has_bounds(domain) && !*model_rule_suffix(frame->rule, domain).text)
        fprintf(out->stream, "%sgrid: %" PRId64 "x%" PRId64 " %s\n", note,
                domain->axes[MODEL_X].size, domain->axes[MODEL_Y].size,
                model_domain_boundary_text(domain).text);
}

bool formats_write_rle(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    const model_box live = frame->live;
    const model_domain *domain = &frame->domain;
    fprintf(out->stream, "#CXRLE Pos=%" PRId64 ",%" PRId64 " Gen=%" PRIu64 "\n",
            live.origin[MODEL_X], live.origin[MODEL_Y], frame->step);
    formats_write_grid(out, FORMATS_RLE_NOTE, frame);
    fprintf(out->stream, "x = %" PRId64 ", y = %" PRId64 ", rule = %s%s\n", live.size[MODEL_X],
            live.size[MODEL_Y], frame->rule->name, model_rule_suffix(frame->rule, domain).text);

    writer w = {out, live.size[MODEL_X], frame->cells.planes, frame->rule->states == 2};
    if (!model_each_row(frame->cells, live, put_row, &w, err)) return false;
    put_run(&w, 1, 0, '!');
    end_line(&w);
    return true;
}
