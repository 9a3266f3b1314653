#include "apps/cli/csv.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

static char *trim(char *text, const char *trailing)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(trailing, text[length - 1])) length--;
    text[length] = '\0';
    return text;
}

char *cli_csv_trim(char *text)
{
    return trim(text, BLANKS);
}

char *cli_csv_trim_row(char *line)
{
    return trim(line, BLANKS ",;");
}

char *cli_csv_unquote(char *cell)
{
    cell = cli_csv_trim(cell);
    const size_t length = strlen(cell);
    if (length < 2 || *cell != '"' || cell[length - 1] != '"') return cell;
    cell[length - 1] = '\0';
    char *to = cell;
    for (const char *from = cell + 1; *from; from++) {
        if (from[0] == '"' && from[1] == '"') from++;
        *to++ = *from;
    }
    *to = '\0';
    return cell;
}

static bool is_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789+-.eE")];
}

void cli_csv_put(FILE *to, const char *text)
{
    const bool is_formula = strlen(text) > 1 && strchr("=+-@\t\r", *text) && !is_number(text);
    const bool needs_quotes = strpbrk(text, ",;\"\t\r\n");
    if (needs_quotes) fputc('"', to);
    if (is_formula) fputc('\'', to);
    for (; *text; text++) {
        if (*text == '"') fputc('"', to);
        fputc(*text, to);
    }
    if (needs_quotes) fputc('"', to);
}
