/* Templates with any nesting of directives, filled with any text, which must come back as it went in. The input's
 * first line spells the template. Only sound ones are made: templates are built in, and a faulty one aborts. */
#include "base/embedded.h"
#include "kube/object.h"
#include "kube/template.h"
#include "tests/fuzz/fuzz.h"

enum { DEPTH_LIMIT = 4 };

static EmbeddedFile outer, inner;

/* Takes the place of the built-in files. */
const EmbeddedFile *embedded_find(const char *path)
{
    return g_str_has_suffix(path, "inner") ? &inner : &outer;
}

/* Appends lines, of which `line` alone has a value. Returns how many times that will come out. */
static size_t spell(GString *template, const char **letters, const char *line, int depth)
{
    size_t count = 0;
    for (char letter; (letter = **letters) && *(*letters)++ != ')';) {
        if (depth < DEPTH_LIMIT && (letter == 'y' || letter == 'n')) {
            g_string_append(template, letter == 'y' ? "#if pair !none\n" : "  #if pair none=x\n");
            size_t kept = spell(template, letters, line, depth + 1);
            size_t otherwise = spell(g_string_append(template, "#else\n"), letters, line, depth + 1);
            count += letter == 'y' ? kept : otherwise;
            g_string_append(template, "#end\n");
        } else if (depth < DEPTH_LIMIT && letter == 'e') {
            count += 2 * spell(g_string_append(template, "#each pair\n"), letters, line, depth + 1);
            g_string_append(template, "#end\n");
        } else if (letter == 's') {
            g_string_append(template, "#set value <<none>><<value>>\n");
        } else {
            g_string_append(template, letter == 'i' ? "#include inner value=<<value>>\n" : line);
            count++;
        }
    }
    return count;
}

static size_t make_template(const char *letters, const char *line)
{
    GString *template = g_string_new("\n");
    size_t count = spell(template, &letters, line, 0);
    g_free((char *)outer.text);
    outer.text = g_string_free(template, false);
    inner.text = line;
    return count;
}

static void check_all_equal(const json_t *list, size_t count, const json_t *value)
{
    g_assert(json_array_size(list) == count);
    for (size_t i = 0; i < count; i++)
        g_assert(json_equal(json_array_get(list, i), value));
}

static void check_yaml(const char *letters, json_t *values, const json_t *value)
{
    size_t count = make_template(letters, "- <<value>>\n");
    g_autoptr(json_t) list = kube_template_fill("/data/t.yaml", values);
    check_all_equal(list, count, value);
    if (count == 0 || strstr(json_string_value(value), "<<"))
        return;
    g_autoptr(json_t) documents = json_pack("[O]", list);
    g_autofree char *yaml = kube_to_yaml(documents);
    g_autoptr(json_t) again = kube_template_parse("written", yaml, NULL);
    check_all_equal(again, count, value);
}

static void check_json(const char *letters, json_t *values, const json_t *value)
{
    size_t count = make_template(letters, "\"<<value>>\",\n");
    g_autofree char *items = template_fill("/data/t.json", values);
    g_autofree char *text = g_strconcat("[", items, "0]", NULL);
    g_autoptr(json_t) list = json_loads(text, 0, NULL);
    json_array_remove(list, count);
    check_all_equal(list, count, value);
}

static void check_shell(const char *letters, json_t *values, const json_t *value)
{
    size_t count = make_template(letters, "=<<value>>\n");
    g_autofree char *text = template_fill("/data/t.sh", values);
    g_auto(GStrv) words = NULL;
    g_assert(count == 0 || (g_shell_parse_argv(text, NULL, &words, NULL) && g_strv_length(words) == count));
    for (size_t i = 0; i < count; i++)
        g_assert(g_str_equal(words[i] + 1, json_string_value(value)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *input = g_strndup((const char *)data, size);
    g_autofree char *letters = g_strndup(input, MIN(strcspn(input, "\n"), 16));
    g_autoptr(json_t) value = json_string(input + strlen(letters) + (input[strlen(letters)] != '\0'));
    if (!value)
        return -1;
    g_autoptr(json_t) values = json_pack("{s:O, s:[ii], s:n}", "value", value, "pair", 1, 2, "none");
    check_yaml(letters, values, value);
    check_json(letters, values, value);
    check_shell(letters, values, value);
    return 0;
}
