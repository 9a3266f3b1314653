/* A line of text being typed, in UTF-8. */
#ifndef VIEWER_PROMPT_H
#define VIEWER_PROMPT_H

#include "apps/viewer/paint/painter.h"

enum { VIEWER_PROMPT_SIZE = 4096 };

typedef struct {
    char text[VIEWER_PROMPT_SIZE];
    size_t caret;
    bool is_selected; /* all of it, so that typing replaces it */
} viewer_prompt;

void viewer_prompt_begin(viewer_prompt *prompt, const char *text);

/* Takes the first line of the text, if there is room for it. */
void viewer_prompt_insert(viewer_prompt *prompt, const char *text);

/* By so many characters, to the left if it is negative. */
void viewer_prompt_move(viewer_prompt *prompt, int by);
void viewer_prompt_erase(viewer_prompt *prompt, int by);

void viewer_draw_prompt(viewer_painter *painter, const viewer_prompt *prompt, const char *title,
                        const char *hint);

#endif
