/* The rows of a grid of numbers in text, as numpy.savetxt, pandas and spreadsheets write them.
 * Comments, titles and column names above the first row are passed over. */
#ifndef FORMATS_NUMBER_ROWS_H
#define FORMATS_NUMBER_ROWS_H

#include "formats/scanner.h"

/* What one line holds. */
typedef struct {
    size_t fields;
    size_t numbers, empty; /* how many of the fields are numbers, and how many are empty */
    size_t near_numbers;   /* fields that start as a number does, whether or not they are one */
    bool starts_empty;
    bool counts_up; /* its numbers are 0, 1, 2... or 1, 2, 3..., as names of columns are */
    bool has_point, has_comma, has_sure_comma; /* as a decimal mark; "1,234" is not sure */
    size_t first_bad;                          /* the first field that is no number, from 1 */
    base_str bad_text;
    bool is_bad_past_ascii;
} number_line;

/* Start it with its scanner, whose pattern may be NULL, and end with number_rows_free. */
typedef struct {
    scanner *s;
    bool splits_digits; /* a first row such as "0110" has a value for each digit */

    double *values; /* of the row last read */
    size_t width;
    uint64_t height;   /* the rows so far */
    number_line facts; /* of that row */

    base_text line;
    size_t capacity;
    bool has_started, is_digits;
    /* the field count of a header whose first name is empty, as above an index column */
    size_t index_fields;
    bool is_index_counted;
    uint64_t titles;
    size_t names;        /* the field count of the last title, if it could name the columns */
    number_line suspect; /* the title that is most like a row */
    uint64_t suspect_line, empty_row_line, point_line, comma_line;
    bool has_sure_comma;
    bool may_lack_first; /* the last title could be a spoilt value, if the rows have one each */
} number_rows;

/* Reads the next row into `values`. After the last, *has_row is false. */
bool number_rows_next(number_rows *rows, bool *has_row);

/* Only splits a line, which it may change, and describes it in `facts`. */
bool number_rows_split(number_rows *rows, char *line);

/* Whether a line, without its indentation, is a comment. A spreadsheet's #N/A is not. */
bool number_rows_is_comment(const char *line);

void number_rows_free(number_rows *rows);

#endif
