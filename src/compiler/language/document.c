#include "compiler/language/document.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/numbers.h"

struct language_block {
    language_block *next;
    max_align_t data[];
};

typedef struct anchor anchor;
struct anchor {
    const anchor *earlier;
    const language_item *item;
    const char *name;
};

typedef struct {
    const language_source *source;
    language_document *document;
    yaml_parser_t parser;
    yaml_event_t event;
    const anchor *anchors;
    int item_count;
    size_t character, byte; /* one position, in libyaml's characters and in bytes */
} reader;

/* Zeroed memory that lasts as long as the document. */
static void *allocate(reader *r, size_t size)
{
    language_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        base_set_error(r->source->err, GRIDSTEP_NO_MEMORY, "out of memory");
        return NULL;
    }
    block->next = r->document->blocks;
    r->document->blocks = block;
    return block->data;
}

static const char *keep(reader *r, const yaml_char_t *text)
{
    const size_t size = strlen((const char *)text) + 1;
    char *copy = allocate(r, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static language_offset place_of(reader *r, yaml_mark_t mark)
{
    const char *text = r->source->text;
    for (; r->character > mark.index; r->character--) {
        r->byte--;
        while (r->byte && language_continues_character(text[r->byte])) r->byte--;
    }
    for (; r->character < mark.index && r->byte < r->source->length; r->character++) {
        r->byte++;
        while (language_continues_character(text[r->byte])) r->byte++;
    }
    return (language_offset)r->byte;
}

/* libyaml may report a no-break space or a leading '!' some way after it, so this looks back. */
static const char *advice_for(const char *text, const char *at)
{
    const char *line = at;
    while (line > text && line[-1] != '\n') line--;
    if (memmem(text, (size_t)(at - text), ":\xc2\xa0", 3))
        return "; a ':' above has a no-break space after it, where YAML needs a plain one";
    if (*at == '\t') return "; indent with spaces, not tabs";
    if (*at == '`') return "; remove the lines of backticks";
    if ((*at && strchr(":?[*&!%", *at)) || memmem(line, (size_t)(at - line), ": !", 3))
        return "; put an expression in quotes, or on the lines after a '|'";
    return "";
}

static bool advance(reader *r)
{
    const yaml_parser_t *parser = &r->parser;
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event)) return true;
    if (parser->error == YAML_MEMORY_ERROR) return base_out_of_memory(r->source->err);
    if (parser->error == YAML_READER_ERROR)
        return language_fail(r->source, (language_offset)parser->problem_offset,
                             "a model must be UTF-8 text: %s", parser->problem);
    const language_offset place = place_of(r, parser->problem_mark);
    base_str context = {""};
    if (parser->context)
        context = base_strf(" %s from line %zu", parser->context, parser->context_mark.line + 1);
    return language_fail(r->source, place, "bad YAML: %s%s%s", parser->problem, context.text,
                         advice_for(r->source->text, r->source->text + place));
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\n';
}

/* Where the scalar's own text starts: past its anchor, its tag, and its quote or block header. */
static size_t content_start(const char *text, size_t at, yaml_scalar_style_t style)
{
    while (text[at] == '&' || text[at] == '!' || text[at] == '#') {
        at += strcspn(text + at, text[at] == '#' ? "\n" : " \t\n");
        at += strspn(text + at, " \t\n");
    }
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        return at + strcspn(text + at, "\n");
    return at + (style != YAML_PLAIN_SCALAR_STYLE);
}

/* How many bytes of source stand for the character at `at`, and whether it is a blank. */
static size_t source_length(const char *at, yaml_scalar_style_t style, bool *blank)
{
    *blank = is_blank(*at);
    if (style == YAML_SINGLE_QUOTED_SCALAR_STYLE && *at == '\'') return 2;
    if (style == YAML_DOUBLE_QUOTED_SCALAR_STYLE && *at == '\\') {
        *blank = is_blank(at[1]) || at[1] == 'n' || at[1] == 't';
        return at[1] == 'x' ? 4 : at[1] == 'u' ? 6 : at[1] == 'U' ? 10 : 2;
    }
    size_t length = 1;
    while (language_continues_character(at[length])) length++;
    return length;
}

/* libyaml says only where a scalar starts and ends. Folding and indentation change nothing but
 * blanks, so the other characters of the value and of the source pair off in order. */
static void align(reader *r, const language_item *item, language_offset *places)
{
    const char *text = r->source->text, *value = item->text;
    const yaml_scalar_style_t style = r->event.data.scalar.style;
    const size_t end = place_of(r, r->event.end_mark);
    size_t at = *value ? content_start(text, item->place, style) : item->place, i = 0;
    for (; value[i]; i++) {
        places[i] = (language_offset)at;
        if (is_blank(value[i]) || language_continues_character(value[i])) continue;
        for (bool blank = true; blank && at < end;) {
            places[i] = (language_offset)at;
            at += source_length(text + at, style, &blank);
        }
    }
    places[i] = (language_offset)at;
}

/* A tag is ignored, so any but the standard ones is likely to be the start of an expression. */
static bool check_tag(const reader *r, const language_item *item)
{
    static const char *const types[] = {"str", "int", "float", "bool", "null", NULL};
    static const char prefix[] = "tag:yaml.org,2002:";
    const char *tag = (const char *)r->event.data.scalar.tag;
    if (!tag || r->source->is_stored) return true;
    const char *type = base_starts_with(tag, prefix) ? tag + strlen(prefix) : "";
    return language_find(language_word_of(type), types) >= 0 || base_starts_with(type, "python/") ||
           language_fail(r->source, item->place,
                         "YAML takes a leading '!' for a tag, and drops it; put the expression in "
                         "quotes, as in \"!wall\"");
}

static bool read_scalar(reader *r, language_item *item)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const language_word value = {(const char *)r->event.data.scalar.value,
                                 r->event.data.scalar.length};
    if (!check_tag(r, item)) return false;
    if (r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && language_find(value, nulls) >= 0)
        return true;
    if (strlen(value.text) != value.length)
        return language_fail(r->source, item->place, "text cannot hold a zero byte");
    item->shape = LANGUAGE_SCALAR;
    item->text = keep(r, r->event.data.scalar.value);
    language_offset *places = allocate(r, (value.length + 1) * sizeof *places);
    if (!item->text || !places) return false;
    align(r, item, places);
    item->places = places;
    return true;
}

static bool read_alias(const reader *r, language_item *item)
{
    const char *name = (const char *)r->event.data.alias.anchor;
    for (const anchor *a = r->anchors; a; a = a->earlier) {
        if (strcmp(a->name, name) != 0) continue;
        *item = *a->item;
        item->next = item->key = NULL;
        return true;
    }
    return language_fail(r->source, item->place, "no anchor '&%s' ends before this alias",
                         base_printable(name).text);
}

static const language_item *value_for(const language_item *mapping, const char *key)
{
    const language_item *value = mapping->first;
    while (value && !(value->key && strcmp(value->key->text, key) == 0)) value = value->next;
    return value;
}

static bool check_key(const reader *r, const language_item *mapping, const language_item *key)
{
    if (key->shape != LANGUAGE_SCALAR)
        return language_fail(r->source, key->place, "a key must be a name");
    return !value_for(mapping, key->text) ||
           language_fail(r->source, key->place, "'%s' is given twice",
                         base_printable(key->text).text);
}

static bool count_item(reader *r, language_offset place)
{
    return ++r->item_count <= LANGUAGE_MAX_ITEMS ||
           language_fail(r->source, place, "the YAML has more than %d keys and values",
                         LANGUAGE_MAX_ITEMS);
}

/* Inserts copies of the entries of `from` that the mapping lacks at *link, and advances *link. */
static bool merge_from(reader *r, language_item *mapping, const language_item *from,
                       const language_item ***link)
{
    if (from->shape != LANGUAGE_MAPPING)
        return language_fail(r->source, from->place,
                             "'<<' takes keys and values, as in <<: *anchor, or a list of such");
    for (const language_item *value = from->first; value; value = value->next) {
        if (!count_item(r, from->place)) return false;
        if (value_for(mapping, value->key->text)) continue;
        language_item *copy = allocate(r, sizeof *copy);
        if (!copy) return false;
        *copy = *value;
        copy->next = **link;
        **link = copy;
        *link = &copy->next;
        mapping->count++;
    }
    return true;
}

/* Replaces YAML's merge key, which is at *link. The mapping's own keys win, then earlier ones. */
static bool merge(reader *r, language_item *mapping, const language_item **link)
{
    const language_item *from = *link;
    *link = from->next;
    mapping->count--;
    if (from->shape != LANGUAGE_LIST) return merge_from(r, mapping, from, &link);
    for (from = from->first; from; from = from->next)
        if (!merge_from(r, mapping, from, &link)) return false;
    return true;
}

static language_item *read_item(reader *r, int depth);

static bool read_members(reader *r, language_item *item, int depth)
{
    if (depth == LANGUAGE_MAX_YAML_DEPTH)
        return language_fail(r->source, item->place, "the YAML is nested more than %d deep", depth);
    const language_item **link = &item->first, **merge_link = NULL;
    while (advance(r)) {
        if (r->event.type == YAML_SEQUENCE_END_EVENT || r->event.type == YAML_MAPPING_END_EVENT)
            return !merge_link || merge(r, item, merge_link);
        const language_item *key = NULL;
        if (item->shape == LANGUAGE_MAPPING) {
            key = read_item(r, depth + 1);
            if (!key || !check_key(r, item, key) || !advance(r)) return false;
        }
        language_item *member = read_item(r, depth + 1);
        if (!member) return false;
        member->key = key;
        if (key && strcmp(key->text, "<<") == 0) merge_link = link;
        *link = member;
        link = &member->next;
        item->count++;
    }
    return false;
}

static const yaml_char_t *anchor_name(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT: return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT: return event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT: return event->data.mapping_start.anchor;
    default: return NULL;
    }
}

static bool read_content(reader *r, language_item *item, int depth)
{
    if (!count_item(r, item->place)) return false;
    if (r->event.type == YAML_ALIAS_EVENT) return read_alias(r, item);
    if (r->event.type == YAML_SCALAR_EVENT) return read_scalar(r, item);
    item->shape = r->event.type == YAML_MAPPING_START_EVENT ? LANGUAGE_MAPPING : LANGUAGE_LIST;
    return read_members(r, item, depth);
}

/* Reads the item that starts with the current event, and stops at its last one. */
static language_item *read_item(reader *r, int depth)
{
    language_item *item = allocate(r, sizeof *item);
    if (!item) return NULL;
    *item = (language_item){LANGUAGE_NULL, place_of(r, r->event.start_mark), ""};
    const yaml_char_t *name = anchor_name(&r->event);
    if (!name) return read_content(r, item, depth) ? item : NULL;

    /* The anchor counts only once its item is whole, so that the tree has no cycles. */
    const char *kept = keep(r, name);
    anchor *a = allocate(r, sizeof *a);
    if (!kept || !a || !read_content(r, item, depth)) return NULL;
    *a = (anchor){r->anchors, item, kept};
    r->anchors = a;
    return item;
}

static bool skip_to_next_document(reader *r)
{
    while (advance(r))
        if (r->event.type == YAML_DOCUMENT_START_EVENT || r->event.type == YAML_STREAM_END_EVENT)
            return true;
    return false;
}

static bool read_stream(reader *r)
{
    if (!skip_to_next_document(r)) return false;
    if (r->event.type == YAML_STREAM_END_EVENT)
        return language_fail(r->source, 0, "the model is empty");
    if (!advance(r)) return false;
    r->document->root = read_item(r, 0);
    if (!r->document->root || !skip_to_next_document(r)) return false;
    return r->event.type == YAML_STREAM_END_EVENT ||
           language_fail(r->source, place_of(r, r->event.start_mark),
                         "a file holds one model, but a second YAML document starts here");
}

bool language_parse_yaml(const language_source *source, language_document *document)
{
    *document = (language_document){0};
    reader r = {source, document};
    if (!yaml_parser_initialize(&r.parser)) return base_out_of_memory(source->err);
    yaml_parser_set_encoding(&r.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)source->text, source->length);
    const bool ok = read_stream(&r);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    return ok;
}

void language_document_free(language_document *document)
{
    while (document->blocks) {
        language_block *block = document->blocks;
        document->blocks = block->next;
        free(block);
    }
    document->root = NULL;
}

language_offset language_offset_in(const language_item *item, const char *at)
{
    return item->places ? item->places[at - item->text] : item->place;
}

language_word language_item_word(const language_item *item)
{
    return language_trim(language_word_of(item->text));
}

bool language_take_keys(const language_source *source, const language_item *mapping,
                        const char *const *keys, const language_item **values)
{
    for (int i = 0; keys[i]; i++) values[i] = NULL;
    for (const language_item *value = mapping->first; value; value = value->next) {
        const language_word key = language_word_of(value->key->text);
        const int found = language_find_keyword(key, keys);
        /* YAML splits {init: max(a, b)} at the comma, and makes a key of the rest. */
        if (found < 0 && value->shape == LANGUAGE_NULL && strchr(key.text, ')'))
            return language_fail(source, value->key->place,
                                 "inside { }, an expression with a comma needs quotes");
        if (found < 0)
            return language_fail(source, value->key->place, "unknown key '%s'%s",
                                 language_printable(key).text, language_choices(key, keys).text);
        if (values[found])
            return language_fail(source, value->key->place, "'%s' is given twice", keys[found]);
        values[found] = value;
    }
    return true;
}

bool language_read_truth(const language_source *source, const language_item *item, bool *truth)
{
    static const char *const truths[] = {"false", "true", NULL};
    static const char *const all[] = {"false", "true", "no", "yes", "off", "on", NULL};
    if (!item) return true;
    const language_word word = language_item_word(item);
    const int found = language_find_keyword(word, all);
    *truth = found % 2;
    return found >= 0 ||
           language_fail(source, item->place, "unknown truth value '%s'%s",
                         language_printable(word).text, language_choices(word, truths).text);
}
