#include "kube/template.h"

#include <stdbool.h>
#include <stdint.h>
#include <yaml.h>

/* The text as a JSON string, with each <<N>> replaced. */
static json_t *filled_text(const char *text, const json_t *deferred)
{
    if (!strstr(text, "<<"))
        return json_string_nocheck(text);
    g_autoptr(GString) filled = g_string_new(NULL);
    for (const char *open; (open = strstr(text, "<<"));) {
        char *close;
        g_string_append_len(filled, text, open - text);
        template_value_append(filled, json_array_get(deferred, g_ascii_strtoull(open + 2, &close, 10)));
        text = close + 2;
    }
    return json_string(g_string_append(filled, text)->str);
}

static json_t *read_scalar(const yaml_node_t *node, const json_t *deferred)
{
    const char *text = (const char *)node->data.scalar.value;
    if (node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return filled_text(text, deferred);
    gint64 number;
    if (!*text)
        return json_null();
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return json_boolean(*text == 't');
    if (g_ascii_isdigit(*text) && g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &number, NULL))
        return json_integer(number);
    if (g_str_has_prefix(text, "<<") && g_str_equal(strchr(text, '>'), ">>"))
        return json_copy(json_array_get(deferred, g_ascii_strtoull(text + 2, NULL, 10)));
    return filled_text(text, deferred);
}

static json_t *read_node(yaml_document_t *document, int index, const json_t *deferred)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (!node)
        return json_null();
    if (node->type == YAML_SCALAR_NODE)
        return read_scalar(node, deferred);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *list = json_array();
        for (const int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++) {
            g_autoptr(json_t) value = read_node(document, *item, deferred);
            if (!json_is_null(value))
                json_array_append(list, value);
        }
        return list;
    }
    json_t *object = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++) {
        g_autoptr(json_t) key = read_node(document, pair->key, deferred);
        g_autoptr(json_t) value = read_node(document, pair->value, deferred);
        if (g_str_equal(json_string_value(key), "+"))
            json_object_update(object, value);
        else if (json_is_null(value))
            json_object_del(object, json_string_value(key));
        else
            json_object_set(object, json_string_value(key), value);
    }
    return object;
}

json_t *kube_template_parse(const char *path, const char *text, const json_t *deferred)
{
    yaml_parser_t parser;
    yaml_document_t document;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (!yaml_parser_load(&parser, &document))
        g_error("%s: %s, on line %zu of\n%s", path, parser.problem, parser.problem_mark.line + 1, text);
    json_t *tree = read_node(&document, 1, deferred);
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
    return tree;
}

static char *fill_site_file(const char *path, json_t *values)
{
    g_autoptr(json_t) site = kube_template_fill(path, values);
    GString *xml = g_string_new("<configuration>\n");
    const char *name;
    json_t *value;
    json_object_foreach (site, name, value) {
        g_autoptr(GString) text = g_string_new(NULL);
        template_value_append(text, value);
        g_autofree char *property =
            g_markup_printf_escaped("  <property><name>%s</name><value>%s</value></property>\n", name, text->str);
        g_string_append(xml, property);
    }
    return g_string_free(g_string_append(xml, "</configuration>\n"), false);
}

json_t *kube_template_fill(const char *path, json_t *values)
{
    static const TemplateFunction site = { .name = "site", .fill = fill_site_file };
    g_autoptr(json_t) deferred = json_array();
    g_autofree char *text = template_fill_deferred(path, values, &site, deferred);
    return kube_template_parse(path, text, deferred);
}
