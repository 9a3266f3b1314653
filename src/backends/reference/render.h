/* Draws a picture on the host, with the bits that the kernels give. It serves every backend that
 * has no `render`, and every state that is on the host already. */
#ifndef REFERENCE_RENDER_H
#define REFERENCE_RENDER_H

#include "core/image.h"
#include "core/state.h"

bool reference_render_image(const core_state *state, core_image *image, gridstep_error *err);

#endif
