/* The file is parsed twice. A first pass over its events refuses what would make libyaml's loader slow, and what YAML
 * would read otherwise than its writer meant, such as an unquoted password that starts with ! or &. */
#include "options/document.h"

#include "base/file.h"

enum { SIZE_LIMIT = 1024 * 1024, ANCHOR_LIMIT = 1000 };

#define USE_QUOTES "put text that starts with one of !&*@`%{[|> in quotes"

typedef struct {
    int depth, documents, anchors;
} Shape;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

static void parser_open(yaml_parser_t *parser, const GString *bytes)
{
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)bytes->str, bytes->len);
}

static bool parser_fail(const yaml_parser_t *parser, const GString *bytes, const char *path, GError **error)
{
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < MIN(parser->problem_offset, bytes->len); i++)
            line += bytes->str[i] == '\n';
        return fail(error, ERROR_USAGE, "%s:%zu: this is not UTF-8 text (%s); save the file as UTF-8", path, line,
                    parser->problem);
    }
    if (parser->error == YAML_COMPOSER_ERROR && parser->context)
        return fail(error, ERROR_USAGE, "%s:%zu: this anchor's name is taken on line %zu; rename one", path, line,
                    parser->context_mark.line + 1);
    /* libyaml's own words for a tab or a stray sign are "found character that cannot start any token". */
    bool stray = parser->error == YAML_COMPOSER_ERROR || strstr(parser->problem, "cannot start any token");
    const char *advice = stray ? "; indent with spaces, and " USE_QUOTES : "";
    if (g_str_has_prefix(parser->problem, "mapping values are not allowed"))
        advice = "; check the indentation, and put text that holds a colon in quotes";
    return fail(error, ERROR_USAGE, "%s:%zu: this is not valid YAML: %s%s", path, line, parser->problem, advice);
}

/* Another program's tag, such as !secret or !!binary, would leave the wrong text behind. */
static bool is_foreign_tag(const yaml_char_t *tag)
{
    static const char *const plain[] = { YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG, YAML_MAP_TAG,
                                         YAML_SEQ_TAG, NULL };
    return tag && !g_strv_contains(plain, (const char *)tag);
}

/* What is wrong with a node's anchor and tag, or NULL. They are never echoed: one may be a password. */
static const char *properties_fault(Shape *shape, const yaml_char_t *anchor, const yaml_char_t *tag)
{
    if (anchor && ++shape->anchors > ANCHOR_LIMIT)
        return "more than 1000 anchors";
    return is_foreign_tag(tag) ? "YAML tags are not read; " USE_QUOTES : NULL;
}

static const char *scalar_fault(Shape *shape, const yaml_event_t *event)
{
    const typeof(event->data.scalar) *scalar = &event->data.scalar;
    if (memchr(scalar->value, '\0', scalar->length))
        return "text may not hold a NUL character";
    if (scalar->anchor && scalar->length == 0 && scalar->style == YAML_PLAIN_SCALAR_STYLE)
        return "an anchor with no value; " USE_QUOTES;
    return properties_fault(shape, scalar->anchor, scalar->tag);
}

static const char *collection_fault(Shape *shape, const yaml_char_t *anchor, const yaml_char_t *tag)
{
    if (shape->documents > 1)
        return "a second YAML document; remove the --- above it";
    if (++shape->depth > OPTIONS_DEPTH_LIMIT)
        return "nested more than 32 deep";
    return properties_fault(shape, anchor, tag);
}

static const char *event_fault(Shape *shape, const yaml_event_t *event)
{
    if (event->type == YAML_DOCUMENT_START_EVENT)
        shape->documents++;
    if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
        shape->depth--;
    if (event->type == YAML_MAPPING_START_EVENT)
        return collection_fault(shape, event->data.mapping_start.anchor, event->data.mapping_start.tag);
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return collection_fault(shape, event->data.sequence_start.anchor, event->data.sequence_start.tag);
    return event->type == YAML_SCALAR_EVENT ? scalar_fault(shape, event) : NULL;
}

/* libyaml's loader has no limits, and its time grows with the square of the nesting and of the number of anchors. */
static bool check_shape(const GString *bytes, const char *path, GError **error)
{
    g_auto(yaml_parser_t) parser;
    parser_open(&parser, bytes);
    for (Shape shape = { 0 };;) {
        g_auto(yaml_event_t) event;
        if (!yaml_parser_parse(&parser, &event))
            return parser_fail(&parser, bytes, path, error);
        const char *fault = event_fault(&shape, &event);
        if (fault)
            return fail(error, ERROR_USAGE, "%s:%zu: %s", path, event.start_mark.line + 1, fault);
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
    }
}

bool options_document_load(const char *path, yaml_document_t *document, GError **error)
{
    g_autoptr(GString) bytes = file_read(path, SIZE_LIMIT, error);
    if (!bytes || !check_shape(bytes, path, error))
        return false;
    g_auto(yaml_parser_t) parser;
    parser_open(&parser, bytes);
    return yaml_parser_load(&parser, document) || parser_fail(&parser, bytes, path, error);
}
