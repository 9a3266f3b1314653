#include "formats/recording.h"

#include <stdlib.h>
#include <string.h>

#include "gridstep.h"

#define KEY "recording"
#define HASHES KEY "/hashes"

/* A recording has the lowest version that can hold it. */
enum { WITH_HASHES = 1, FRAMES_ONLY = 2 };

static npy_header header_of(const recording *r)
{
    npy_header header = npy_header_of(CORE_FLOAT64);
    header.kind = 'u';
    header.axes = 1;
    header.shape[0] = (int64_t)recording_steps(r);
    return header;
}

/* ---- Writing ---- */

static bool give_hashes(void *state, const void **bytes, size_t *size, gridstep_error *err)
{
    (void)err;
    const recording *r = state;
    *bytes = r->hashes;
    *size = recording_steps(r) * sizeof *r->hashes;
    return true;
}

/* NULL, with the list freed, if memory ran out. */
static json_t *append(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

bool recording_put(archive_writer *w, const recording *r, const core_model *model,
                   gridstep_error *err)
{
    json_t *frames = json_array(), *computed = json_array();
    for (const recording_frame *f = r->frames; f < r->frames + r->frame_count; f++)
        frames = append(frames, json_pack(f->lacks_hash ? "{sI so* sO*}" : "{sI so sO*}", "step",
                                          (json_int_t)f->step, "hash",
                                          f->lacks_hash ? NULL : archive_hash(f->hash), "scalars",
                                          f->scalars));
    for (int i = 0; model && i < model->array_count; i++)
        if (i >= model->field_count && model->arrays[i].origin == CORE_COMPUTED)
            computed = append(computed, json_string(model->arrays[i].name));
    const npy_header header = header_of(r);
    return archive_merge(archive_writer_manifest(w),
                         json_pack("{s{si sb sI so so}}", KEY, "version",
                                   r->hashes ? WITH_HASHES : FRAMES_ONLY, "walls", true, "every",
                                   (json_int_t)r->every, "computed", computed, "frames", frames),
                         err) &&
           (!r->hashes ||
            archive_add(w, HASHES, &header, (archive_source){give_hashes, NULL, (void *)r}, err));
}

/* ---- Reading ---- */

static bool get_frames(archive *a, json_t *list, recording *r, gridstep_error *err)
{
    const size_t count = json_array_size(list);
    if (count < 2 || count > GRIDSTEP_RECORDING_MAX_FRAMES)
        return archive_damaged(a, err, "a recording has 2 to %d frames",
                               GRIDSTEP_RECORDING_MAX_FRAMES);
    r->frames = calloc(count, sizeof *r->frames);
    if (!r->frames) return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        if (!snapshot_get_step(a, json_array_get(list, i), &r->frames[i].step, err)) return false;
        if (i && r->frames[i].step <= r->frames[i - 1].step)
            return archive_damaged(a, err, "its frames are out of order");
    }
    r->frame_count = count;
    for (size_t i = 0; i < count; i++)
        r->frames[i].scalars = json_incref(json_object_get(json_array_get(list, i), "scalars"));
    uint64_t last;
    return snapshot_get_step(a, archive_manifest(a), &last, err) &&
           (last == r->frames[count - 1].step ||
            archive_damaged(a, err, "its last frame is not at its own step"));
}

static bool get_hashes(archive *a, recording *r, gridstep_error *err)
{
    if (recording_steps(r) > GRIDSTEP_RECORDING_MAX_STEPS)
        return archive_damaged(a, err, "a recording has at most %d steps",
                               GRIDSTEP_RECORDING_MAX_STEPS);
    npy_header header = header_of(r);
    const size_t bytes = npy_data_bytes(&header);
    archive_array *stored;
    const bool ok = archive_open_array(a, HASHES, &header, &stored, err) &&
                    ((r->hashes = malloc(bytes)) || base_out_of_memory(err)) &&
                    archive_read(stored, 0, r->hashes, bytes, err) &&
                    archive_check_array(stored, err);
    archive_close_array(stored);
    return ok;
}

bool recording_get(archive *a, recording *r, gridstep_error *err)
{
    json_t *part = json_object_get(archive_manifest(a), KEY), *frames;
    json_int_t version, every;
    if (!part)
        return base_invalid(err,
                            "%s is a snapshot of one step, not a recording; make one with "
                            "`gridstep record`, or compare it with `gridstep diff`",
                            archive_name(a));
    if (!archive_unpack(a, part, err, "{sI}", "version", &version)) return false;
    if (version != WITH_HASHES && (version != FRAMES_ONLY || snapshot_is_model(a)))
        return base_invalid(err,
                            "%s: the recording has version %" JSON_INTEGER_FORMAT
                            ", and this gridstep reads up to version %d; use a newer gridstep",
                            archive_name(a), version,
                            snapshot_is_model(a) ? WITH_HASHES : FRAMES_ONLY);
    if (!archive_unpack(a, part, err, "{sI so}", "every", &every, "frames", &frames)) return false;
    r->predates_walls = !json_is_true(json_object_get(part, "walls"));
    r->every = (uint64_t)BASE_MAX(every, 0);
    return get_frames(a, frames, r, err) && (version == FRAMES_ONLY || get_hashes(a, r, err));
}

bool recording_computed(const archive *a, const char *constant)
{
    const json_t *names = json_object_get(json_object_get(archive_manifest(a), KEY), "computed");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, constant) == 0) return true;
    }
    return false;
}

void recording_free(recording *r)
{
    for (size_t i = 0; i < r->frame_count; i++) json_decref(r->frames[i].scalars);
    free(r->frames);
    free(r->hashes);
    *r = (recording){0};
}
