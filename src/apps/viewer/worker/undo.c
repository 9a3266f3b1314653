#include "apps/viewer/worker/undo.h"

#include <string.h>

#include "apps/cli/handles.h"
#include "base/error.h"
#include "base/numbers.h"

static void release(viewer_state *state)
{
    viewer_backup_release(state->cells);
    viewer_backup_release(state->start);
    viewer_document_close(state->document);
}

static void cut_at(viewer_undo *undo, size_t count)
{
    while (undo->count > count) release(&undo->states[--undo->count]);
    undo->past = count;
}

/* A document has two buffers and its start. States that share a start are neighbours. */
static uint64_t bytes_of(const viewer_undo *undo)
{
    uint64_t bytes = 0;
    for (const viewer_state *s = undo->states; s < undo->states + undo->count; s++) {
        bytes += s->cells ? viewer_backup_bytes(s->cells) : 3 * s->document->bytes;
        if (s->start && (s == undo->states || s->start != s[-1].start))
            bytes += viewer_backup_bytes(s->start);
    }
    return bytes;
}

static void forget_oldest(viewer_undo *undo)
{
    release(undo->states);
    memmove(undo->states, undo->states + 1, --undo->count * sizeof *undo->states);
}

static void push(viewer_undo *undo, viewer_state state)
{
    cut_at(undo, undo->past);
    if (undo->count == VIEWER_MAX_UNDOS) forget_oldest(undo);
    undo->states[undo->count++] = state;
    const uint64_t budget = viewer_copy_budget();
    while (undo->count > 1 && bytes_of(undo) > budget) forget_oldest(undo);
    undo->past = undo->count;
}

/* The state to save for undoing, or {0} if there is no room for the cells. */
static viewer_state state_of(viewer_document *d)
{
    viewer_backup *cells = viewer_document_copy(d);
    if (!cells) return (viewer_state){0};
    return (viewer_state){cells,
                          d->is_start ? NULL : viewer_backup_hold(d->start),
                          d->start_step,
                          d->is_start,
                          d->has_drawing,
                          d->has_late_edits,
                          .fork_step = viewer_document_step(d)};
}

bool viewer_undo_push_cells(viewer_undo *undo, viewer_document *document)
{
    const viewer_state state = state_of(document);
    if (state.cells)
        push(undo, state);
    else
        viewer_undo_clear(undo);
    return state.cells != NULL;
}

void viewer_undo_push_document(viewer_undo *undo, viewer_document *document)
{
    push(undo, (viewer_state){.document = document, .fork_step = viewer_document_step(document)});
}

void viewer_undo_pop(viewer_undo *undo)
{
    if (undo->past) cut_at(undo, undo->past - 1);
}

void viewer_undo_note_step(viewer_undo *undo, uint64_t step)
{
    viewer_state *last = undo->past ? &undo->states[undo->past - 1] : NULL;
    if (last) last->fork_step = BASE_MIN(last->fork_step, step);
}

bool viewer_undo_can_move(const viewer_undo *undo, bool is_forward)
{
    return is_forward ? undo->past < undo->count : undo->past > 0;
}

bool viewer_undo_move(viewer_undo *undo, bool is_forward, viewer_document **document,
                      uint64_t *fork_step, gridstep_error *err)
{
    const size_t at = is_forward ? undo->past : undo->past - 1;
    viewer_state *state = &undo->states[at];
    viewer_document *d = *document;
    *fork_step = state->fork_step;
    if (state->document) {
        *document = state->document;
        state->document = d;
    } else {
        viewer_state present = state_of(d);
        if (!viewer_document_restore(d, state->cells, err)) {
            release(&present);
            return false;
        }
        viewer_backup_release(d->start);
        d->start = viewer_backup_hold(state->start);
        d->start_step = state->start_step;
        d->is_start = state->is_start;
        d->is_edited = true;
        d->has_drawing = state->has_drawing;
        d->has_late_edits = state->has_late_edits;
        release(state);
        *state = present;
        state->fork_step = *fork_step;
    }
    undo->past = at + is_forward;
    /* With no copy of where it came from, there is no way back across this state. */
    if (!state->cells && !state->document) cut_at(undo, is_forward ? 0 : at);
    return true;
}

void viewer_undo_clear(viewer_undo *undo)
{
    cut_at(undo, 0);
}
