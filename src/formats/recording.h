/* What a recording adds to the snapshot of its last step. docs/reference/snapshots.md has the
 * format. */
#ifndef FORMATS_RECORDING_H
#define FORMATS_RECORDING_H

#include <inttypes.h>

#include "formats/snapshot.h"

typedef struct {
    uint64_t step, hash;
    bool lacks_hash;
    json_t *scalars; /* owned; NULL if there are none */
} recording_frame;

/* Start it as {0}. */
typedef struct {
    recording_frame *frames; /* from the start to the last step */
    size_t frame_count;
    uint64_t every;   /* as it was asked for, or 0 */
    uint64_t *hashes; /* one for each step after the start; NULL if it has only frames */
    /* The recording is from a release in which computed values had no boundaries of their own. */
    bool predates_walls;
} recording;

static inline uint64_t recording_steps(const recording *r)
{
    return r->frames[r->frame_count - 1].step - r->frames[0].step;
}

/* The prefix of a frame's members. The last frame is the snapshot's own state. */
static inline base_str recording_prefix(const recording *r, size_t frame)
{
    return frame + 1 < r->frame_count ? base_strf("frames/%" PRIu64 "/", r->frames[frame].step)
                                      : (base_str){""};
}

/* Writes everything but the frames' members. Borrows the hashes until the archive is saved.
 * `model` is NULL for a rule. */
bool recording_put(archive_writer *w, const recording *r, const core_model *model,
                   gridstep_error *err);

/* The caller frees *r, even after a failure. */
bool recording_get(archive *a, recording *r, gridstep_error *err);

/* Whether this constant came from its `init`, and not from a file. */
bool recording_computed(const archive *a, const char *constant);

void recording_free(recording *r);

#endif
