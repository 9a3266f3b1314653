/* A YAML document as a tree that knows where in the source each of its bytes came from. */
#ifndef LANGUAGE_DOCUMENT_H
#define LANGUAGE_DOCUMENT_H

#include "compiler/language/source.h"

enum { LANGUAGE_MAX_ITEMS = 10000, LANGUAGE_MAX_YAML_DEPTH = 16 };

typedef enum { LANGUAGE_NULL, LANGUAGE_SCALAR, LANGUAGE_LIST, LANGUAGE_MAPPING } language_shape;

/* An alias shares its anchor's text and members, so it costs one item whatever it stands for. */
typedef struct language_item language_item;
struct language_item {
    language_shape shape;
    language_offset place;
    const char *text;              /* empty for all but a scalar */
    const language_offset *places; /* one for each byte of `text`, and one for its end */
    const language_item *first;    /* of a list's members, or of a mapping's values */
    const language_item *next;
    const language_item *key; /* a scalar, unique in its mapping; NULL outside one */
    int count;
};

typedef struct language_block language_block;

typedef struct {
    const language_item *root;
    language_block *blocks;
} language_document;

/* Free the document even after a failure. */
bool language_parse_yaml(const language_source *source, language_document *document);
void language_document_free(language_document *document);

/* The source offset of a byte of the item's text. */
language_offset language_offset_in(const language_item *item, const char *at);

/* The item's text without the blanks around it. */
language_word language_item_word(const language_item *item);

/* Sets values[i] to the value of keys[i], or NULL. Any other key is an error. */
bool language_take_keys(const language_source *source, const language_item *mapping,
                        const char *const *keys, const language_item **values);

/* Reads YAML's true or false. Leaves *truth alone if there is no item. */
bool language_read_truth(const language_source *source, const language_item *item, bool *truth);

#endif
