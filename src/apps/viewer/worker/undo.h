/* The states before each change, and after each that was undone. A change is undone whole, with the
 * steps that followed it. The oldest states make way when memory is short. */
#ifndef VIEWER_UNDO_H
#define VIEWER_UNDO_H

#include "apps/viewer/worker/document.h"

enum { VIEWER_MAX_UNDOS = 200 };

/* Either other cells for the document of its time, with their start, or another document. */
typedef struct {
    viewer_backup *cells, *start;
    uint64_t start_step;
    bool is_start, has_drawing, has_late_edits;
    viewer_document *document;
    uint64_t fork_step; /* the runs before and after its change share only the steps before this */
} viewer_state;

/* Start it as {0}. */
typedef struct {
    viewer_state states[VIEWER_MAX_UNDOS];
    size_t past, count; /* the states from `past` on are for redoing */
} viewer_undo;

/* Call before changing the cells. False if they are too large, and then nothing can be undone. */
bool viewer_undo_push_cells(viewer_undo *undo, viewer_document *document);

/* Takes ownership of a document that has been replaced. */
void viewer_undo_push_document(viewer_undo *undo, viewer_document *document);

/* Drops the last state, after a change that failed. */
void viewer_undo_pop(viewer_undo *undo);

bool viewer_undo_can_move(const viewer_undo *undo, bool is_forward);

/* Call after the last change, with the step that it led to. */
void viewer_undo_note_step(viewer_undo *undo, uint64_t step);

/* Changes *document's cells, or swaps it for another. Gives the fork step of that change. */
bool viewer_undo_move(viewer_undo *undo, bool is_forward, viewer_document **document,
                      uint64_t *fork_step, gridstep_error *err);

void viewer_undo_clear(viewer_undo *undo);

#endif
