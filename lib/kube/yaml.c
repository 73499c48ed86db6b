/* Writes JSON trees as YAML. */
#include <yaml.h>

#include "base/template.h"
#include "kube/object.h"

/* Go's templates print this for a missing value, so Helm removes it from all that it renders. */
#define HELM_REMOVED "<no value>"

/* Helm trims each document, which would cut such an end from a block of text that comes last. */
static bool ends_in_blank_line(const char *text)
{
    const char *end = text + strlen(text);
    if (end > text && end[-1] == '\n')
        end--;
    const char *last = g_utf8_find_prev_char(text, end);
    return !last || g_unichar_isspace(g_utf8_get_char(last));
}

/* Text stays bare only when no reader of YAML 1.1 or 1.2 could take it for a number, a date or a truth value. */
static yaml_scalar_style_t style_of(const char *text)
{
    static const char *const words[] = { "y", "n", "yes", "no", "on", "off", "true", "false", "null" };
    /* These three end a line in YAML 1.1 alone, so they must be escaped. */
    if (strstr(text, "\xc2\x85") || strstr(text, "\u2028") || strstr(text, "\u2029"))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    /* Go's readers of YAML fail on a block that starts with a tab. */
    if (*text == '\t' || strstr(text, HELM_REMOVED) || ends_in_blank_line(text))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    if (strchr(text, '\n'))
        return YAML_LITERAL_SCALAR_STYLE;
    bool bare = g_ascii_isalpha(*text) || *text == '/';
    for (size_t i = 0; bare && i < G_N_ELEMENTS(words); i++)
        bare = g_ascii_strcasecmp(text, words[i]) != 0;
    return bare ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE;
}

static int add_text(yaml_document_t *document, const char *text, yaml_scalar_style_t style)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1, style);
}

static int add_node(yaml_document_t *document, json_t *value)
{
    if (json_is_string(value))
        return add_text(document, json_string_value(value), style_of(json_string_value(value)));
    if (json_is_array(value)) {
        int list = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
        for (size_t i = 0; i < json_array_size(value); i++)
            yaml_document_append_sequence_item(document, list, add_node(document, json_array_get(value, i)));
        return list;
    }
    if (json_is_object(value)) {
        int mapping = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
        const char *name;
        json_t *child;
        json_object_foreach (value, name, child) {
            int key = add_text(document, name, style_of(name));
            yaml_document_append_mapping_pair(document, mapping, key, add_node(document, child));
        }
        return mapping;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    template_value_append(text, value);
    return add_text(document, text->str, YAML_PLAIN_SCALAR_STYLE);
}

static int append_output(void *text, unsigned char *bytes, size_t length)
{
    return g_string_append_len(text, (const char *)bytes, (gssize)length) != NULL;
}

char *kube_to_yaml(const json_t *objects)
{
    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_set_unicode(&emitter, true);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        yaml_document_t document;
        yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
        add_node(&document, json_array_get(objects, i));
        if (!yaml_emitter_dump(&emitter, &document))
            g_error("cannot write YAML: %s", emitter.problem);
    }
    yaml_emitter_delete(&emitter);
    return g_string_free(text, false);
}

char *kube_to_helm_template(const json_t *objects)
{
    g_autofree char *yaml = kube_to_yaml(objects);
    g_auto(GStrv) between_braces = g_strsplit(yaml, "{{", -1);
    g_autofree char *inert = g_strjoinv("{{\"{{\"}}", between_braces);
    /* These words stand only between double quotes, where YAML has an escape for their first character. */
    g_auto(GStrv) between_words = g_strsplit(inert, HELM_REMOVED, -1);
    return g_strjoinv("\\x3Cno value>", between_words);
}
