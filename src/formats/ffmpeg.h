/* Films, encoded by an ffmpeg process. It is started without a shell, and its arguments hold no
 * text from the user. */
#ifndef FORMATS_FFMPEG_H
#define FORMATS_FFMPEG_H

#include "formats/canvas.h"

/* Fails if there is no ffmpeg to write this film. */
bool ffmpeg_is_installed(const char *path, gridstep_error *err);

typedef struct ffmpeg ffmpeg;

/* All frames have this size. The caller frees *out, even after a failure. */
bool ffmpeg_start(const char *path, int width, int height, unsigned fps, base_logger logger,
                  ffmpeg **out, gridstep_error *err);
bool ffmpeg_put(ffmpeg *f, const canvas *frame, gridstep_error *err);

/* The file is replaced only now. */
bool ffmpeg_finish(ffmpeg *f, gridstep_error *err);

/* Discards a film that was not finished. Accepts NULL. */
void ffmpeg_free(ffmpeg *f);

#endif
