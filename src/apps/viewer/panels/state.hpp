/* The C headers that the panels use. */
#ifndef VIEWER_STATE_HPP
#define VIEWER_STATE_HPP

#include <SDL.h>
#include <climits>
#include <cstring>
#include <ctime>

extern "C" {
#include "apps/cli/handles.h"
#include "apps/cli/number_format.h"
#include "apps/cli/values.h"
#include "apps/viewer/paint/picture.h"
#include "apps/viewer/regions.h"
#include "apps/viewer/state/editor.h"
#include "apps/viewer/state/input.h"
#include "apps/viewer/state/menus.h"
#include "apps/viewer/state/navigation.h"
#include "apps/viewer/state/questions.h"
#include "apps/viewer/state/selection.h"
#include "base/clock.h"
}

#endif
