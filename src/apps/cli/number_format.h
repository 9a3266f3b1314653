/* Formats numbers for people to read. */
#ifndef CLI_NUMBER_FORMAT_H
#define CLI_NUMBER_FORMAT_H

#include "base/text.h"

/* Such as "12.3 G", to go before a unit. */
base_str cli_metric(double value);

/* Such as "850 ms", "4.2 s" or "3 h 05 min". */
base_str cli_duration(double seconds);

/* With no more digits than it takes to read the same double back. */
base_str cli_exactly(double value);

/* With no more digits than it takes to read the same float back. */
base_str cli_exactly_float(double value);

#endif
