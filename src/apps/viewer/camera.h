/* Which cells lie under which pixels. A whole cell and a fraction are kept apart, so that the view
 * is exact anywhere on the plane. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t origin[2]; /* the cell at the top left corner */
    double offset[2];  /* and how far into it, from 0 to 1 */
    double scale;      /* pixels along a cell's side */
} viewer_camera;

/* A rectangle of cells, along the picture's axes. */
typedef struct {
    int64_t origin[2];
    uint64_t size[2];
} viewer_box;

/* The cell under the middle of a pixel. */
int64_t viewer_camera_cell(const viewer_camera *camera, int axis, int pixel);

/* Where a cell begins. */
double viewer_camera_pixel(const viewer_camera *camera, int axis, int64_t cell);

/* Moves the view right and down. */
void viewer_camera_pan(viewer_camera *camera, int dx, int dy);

/* Keeps what is at that pixel in its place. */
void viewer_camera_zoom(viewer_camera *camera, double scale, int x, int y);

/* The next scale up or down, by about half an octave. Cells of a pixel or more get whole pixels. */
double viewer_next_scale(double scale, bool is_up);

/* The largest scale at which a box fills at most that share of a picture. */
double viewer_fitting_scale(viewer_box box, const int size[2], double share);

viewer_camera viewer_camera_on(viewer_box box, const int size[2], double scale);
bool viewer_camera_shows(const viewer_camera *camera, viewer_box box, const int size[2]);
bool viewer_cameras_equal(const viewer_camera *a, const viewer_camera *b);

#endif
