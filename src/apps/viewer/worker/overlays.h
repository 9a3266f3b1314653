/* Reads the values that the window draws over a picture or beside it, as the picture's view asks.
 */
#ifndef VIEWER_OVERLAYS_H
#define VIEWER_OVERLAYS_H

#include "apps/viewer/messages.h"

void viewer_sample_cut(gridstep_sim *sim, viewer_picture *picture);
void viewer_sample_arrows(gridstep_sim *sim, viewer_picture *picture);

#endif
