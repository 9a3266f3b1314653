/* Saves a pattern over an older file of it, and keeps what an author wrote round the cells. */
#ifndef FORMATS_COMMENTS_H
#define FORMATS_COMMENTS_H

#include "formats/writers.h"

/* The path names a pattern format. The file need not exist. */
bool formats_save_with_comments(const char *path, const formats_view *view, gridstep_error *err);

#endif
