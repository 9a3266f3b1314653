/* An init, a pass or a single number as trees whose names have been looked up, but which have no
 * types yet. */
#ifndef LANGUAGE_SYNTAX_H
#define LANGUAGE_SYNTAX_H

#include "compiler/language/number.h"
#include "compiler/language/ops.h"
#include "compiler/language/unit.h"

enum {
    LANGUAGE_MAX_NESTING = 256,
    LANGUAGE_MAX_STATEMENTS = 4096,
    LANGUAGE_MAX_TERMS = 200000,
    LANGUAGE_MAX_RANDOMS = 1 << 16
};

typedef struct {
    language_op op;
    language_word word; /* its token, in the item's text */
    int32_t index;
    int32_t offset[CORE_MAX_AXES];
    language_number number;
} language_term;

/* The expression is the terms from `first` to before `end` in postfix order, so a long chain of
 * operations needs no recursion. */
typedef struct {
    language_word name;    /* with its ', if it has one */
    int array;             /* the array that it sets, or CORE_NONE */
    int param;             /* the scalar or the hidden parameter that it sets, or CORE_NONE */
    core_store_kind store; /* how it sets that parameter */
    bool is_hidden;        /* the compiler added it, and `name` is only for messages */
    bool is_rate;          /* it is the time derivative of `array` or `param`, and sets neither */
    int stage;           /* of a rate: the parameter that `param` stands for in this stage, or 0 */
    bool is_convolution; /* of the statement before it, with these weights */
    int weights;
    size_t first, end;
    /* A term that differs from cell to cell, and one that needs a reduction; NULL text for none. */
    language_word per_cell, reduced;
} language_statement;

static inline language_statement language_temporary(language_word name, bool is_hidden)
{
    return (language_statement){name, CORE_NONE, CORE_NONE, CORE_TO_SCALAR, is_hidden};
}

static inline bool language_is_temporary(const language_statement *statement)
{
    return statement->is_rate || (statement->array == CORE_NONE && statement->param == CORE_NONE);
}

typedef enum {
    LANGUAGE_UPDATE,    /* statements */
    LANGUAGE_RATES,     /* the statements of `integrate` */
    LANGUAGE_VALUE,     /* one number for the whole grid, found during a step, such as `until` */
    LANGUAGE_AT_POINTS, /* the value of an injection or a probe */
    LANGUAGE_OUTSIDE,   /* the expression of a fixed boundary */
    LANGUAGE_INIT,      /* the start of an array */
    LANGUAGE_FORMULA    /* one number that is known before the start, such as a derived parameter */
} language_text_kind;

/* Start it with the first four members, and `index` where it applies. */
typedef struct {
    language_unit *unit;
    const language_source *source;
    const language_item *item;
    language_text_kind kind;
    int index; /* an init's array, the parameter with a point's number, or how many parameters a
                  formula may read */
    bool is_weight;   /* a formula of the offset x, y, z */
    bool is_repeated; /* it may run several times in a step */
    int randoms;      /* the number of the next call of a random function */

    language_term *terms;
    size_t term_count, term_capacity;
    language_statement *statements;
    size_t statement_count, statement_capacity;
    size_t first_visible; /* of the statements; a function's body does not see those before it */
    /* The terms of the statements that have not ended. A call's argument becomes a statement of its
     * own, in the middle of another. */
    language_term *open;
    size_t open_count, open_capacity;
} language_syntax;

static inline bool language_is_before_start(const language_syntax *syntax)
{
    return syntax->kind >= LANGUAGE_INIT;
}

/* What a message calls the text. */
const char *language_text_name(const language_syntax *syntax);

/* Whether a byte is in the item's text. */
bool language_item_holds(const language_item *item, const char *at);

/* The source offset of a byte of the syntax's text, or of any other text in the model. */
language_offset language_place_of(const language_syntax *syntax, const char *at);

/* Fails with the caret at such a byte. */
#define language_fail_at(syntax, at, ...)                                                          \
    language_fail((syntax)->source, language_place_of(syntax, at), __VA_ARGS__)

/* These add to the open terms. */
bool language_add_term(language_syntax *syntax, language_term term);
bool language_add_op(language_syntax *syntax, language_op op, language_word word);
bool language_add_real(language_syntax *syntax, double value, language_word word);

/* Makes a statement of the open terms from `first` on. */
bool language_end_statement(language_syntax *syntax, language_statement statement, size_t first);

/* Takes the open terms from `first` on away, and gives one term that reads their value and can have
 * an offset. */
bool language_take_operand(language_syntax *syntax, size_t first, language_word word,
                           language_term *read);

/* The term of a statement that only reads an array or a statement at no offset; or else NULL. */
const language_term *language_sole_read(const language_syntax *syntax,
                                        const language_statement *statement);

#define LANGUAGE_NOT_REDUCED_YET                                                                   \
    "'%s' is known only when the pass has been over all cells; keep it in a scalar, and read "     \
    "that in a later pass"

void language_syntax_free(language_syntax *syntax);

#endif
