/* Numbers as people read them. */
#ifndef CLI_FIGURES_H
#define CLI_FIGURES_H

#include "base/text.h"

/* Such as "12.3 G", to go before a unit. */
base_label cli_metric(double value);

/* Such as "850 ms", "4.2 s" or "3 h 05 min". */
base_label cli_duration(double seconds);

/* With no more digits than it takes to read the same double back. */
base_label cli_exactly(double value);

/* The same for a value that a float holds. */
base_label cli_exactly_float(double value);

#endif
