/* Writes a field as an array of the model's type, of shape (W,), (H, W) or (D, H, W). */
#include "formats/fields.h"

bool formats_write_field_npy(base_output *out, const formats_view *view, gridstep_error *err)
{
    npy_header header = npy_header_of(view->type);
    header.axes = view->axes;
    for (int axis = 0; axis < view->axes; axis++)
        header.shape[view->axes - 1 - axis] = view->region.size[axis];
    return npy_write_header(out, &header, err) &&
           formats_write_values(out, view, view->first_field, err);
}
