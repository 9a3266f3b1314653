#include "viewer/worker/undo.h"

#include <string.h>

#include "base/error.h"

static void release(viewer_state *state)
{
    gridstep_clip_destroy(state->cells);
    viewer_document_close(state->document);
}

static void cut_at(viewer_undo *undo, size_t count)
{
    while (undo->count > count) release(&undo->states[--undo->count]);
    undo->past = count;
}

/* A document has two buffers and its start. */
static uint64_t bytes_of(const viewer_state *state)
{
    return state->cells ? gridstep_clip_describe(state->cells).bytes : 3 * state->document->bytes;
}

static void push(viewer_undo *undo, viewer_state state)
{
    cut_at(undo, undo->past);
    const uint64_t budget = viewer_copy_budget();
    uint64_t bytes = bytes_of(&state);
    for (size_t i = 0; i < undo->count; i++) bytes += bytes_of(&undo->states[i]);
    while (undo->count && (bytes > budget || undo->count == VIEWER_MOST_UNDOS)) {
        bytes -= bytes_of(undo->states);
        release(undo->states);
        memmove(undo->states, undo->states + 1, --undo->count * sizeof state);
    }
    undo->states[undo->count++] = state;
    undo->past = undo->count;
}

bool viewer_undo_remember(viewer_undo *undo, viewer_document *document)
{
    gridstep_clip *cells = viewer_document_copy(document);
    if (cells)
        push(undo, (viewer_state){cells, document->is_start});
    else
        viewer_undo_clear(undo);
    return cells != NULL;
}

void viewer_undo_retire(viewer_undo *undo, viewer_document *document)
{
    push(undo, (viewer_state){.document = document});
}

void viewer_undo_retract(viewer_undo *undo)
{
    if (undo->past) cut_at(undo, undo->past - 1);
}

bool viewer_undo_can_move(const viewer_undo *undo, bool is_forward)
{
    return is_forward ? undo->past < undo->count : undo->past > 0;
}

bool viewer_undo_move(viewer_undo *undo, bool is_forward, viewer_document **document,
                      gridstep_error *err)
{
    const size_t at = is_forward ? undo->past : undo->past - 1;
    viewer_state *state = &undo->states[at];
    viewer_document *d = *document;
    if (state->document) {
        *document = state->document;
        state->document = d;
    } else {
        const viewer_state present = {viewer_document_copy(d), d->is_start};
        if (!gridstep_sim_restore(d->sim, state->cells, err)) {
            gridstep_clip_destroy(present.cells);
            return false;
        }
        d->is_start = state->is_start || viewer_document_step(d) == d->start_step;
        d->is_edited = d->is_freshly_edited = true;
        release(state);
        *state = present;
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
