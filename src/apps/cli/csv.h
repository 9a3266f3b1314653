/* Lines of CSV, as spreadsheets save them. */
#ifndef CLI_CSV_H
#define CLI_CSV_H

#include <stdio.h>

/* These three change the text in place, and return a part of it. */

/* Takes off the blanks at both ends. */
char *cli_csv_trim(char *text);

/* Takes off the separators of empty columns at the end of a line, and blanks. */
char *cli_csv_trim_row(char *line);

/* Takes off the blanks and the quotes round a cell, and undoubles the quotes inside it. */
char *cli_csv_unquote(char *cell);

/* Writes a cell so that a spreadsheet shows its text, and does not run it as a formula. */
void cli_csv_put(FILE *to, const char *text);

#endif
