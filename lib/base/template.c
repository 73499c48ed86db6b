#include "base/template.h"

#include <stdbool.h>

#include "base/embedded.h"

typedef void (*Escape)(GString *out, const char *text);

typedef struct {
    const char *path;
    json_t *values;
    GString *out;
    Escape escape;
    const TemplateFunction *function; /* may be NULL */
    json_t *deferred;                 /* NULL when values are written in place */
} Renderer;

/* ---- Escapes */

static void escape_nothing(GString *out, const char *text)
{
    g_string_append(out, text);
}

static void escape_shell(GString *out, const char *text)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@%";
    g_autofree char *quoted = text[strspn(text, plain)] ? g_shell_quote(text) : NULL;
    g_string_append(out, quoted ?: text);
}

static void escape_xml(GString *out, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append(out, escaped);
}

/* The inside of a string in JSON, JavaScript or Python. */
static void escape_string(GString *out, const char *text)
{
    g_autoptr(json_t) string = json_string(text);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append_len(out, quoted + 1, (gssize)strlen(quoted) - 2);
}

/* Readers of Java properties differ in their encoding, so only ASCII is written. */
static void escape_properties(GString *out, const char *text)
{
    g_autofree gunichar2 *units = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    for (const gunichar2 *unit = units; unit && *unit; unit++) {
        if (*unit < ' ' || *unit > '~' || (*unit == ' ' && unit == units))
            g_string_append_printf(out, "\\u%04x", *unit);
        else if (*unit == '\\')
            g_string_append(out, "\\\\");
        else
            g_string_append_c(out, (char)*unit);
    }
}

static Escape escape_for(const char *path)
{
    static const struct {
        const char *ending;
        Escape escape;
    } kinds[] = {
        { ".sh", escape_shell },    { ".xml", escape_xml },   { ".properties", escape_properties },
        { ".json", escape_string }, { ".py", escape_string }, { ".js", escape_string },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_has_suffix(path, kinds[i].ending))
            return kinds[i].escape;
    }
    return escape_nothing;
}

/* ---- Values */

void template_value_append(GString *text, const json_t *value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_string(value))
        g_string_append(text, json_string_value(value));
    else if (json_is_boolean(value))
        g_string_append(text, json_is_true(value) ? "true" : "false");
    else if (json_is_integer(value))
        g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        g_string_append(text, g_ascii_formatd(number, sizeof number, "%.10g", json_real_value(value)));
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append(text, i ? "," : "");
        template_value_append(text, json_array_get(value, i));
    }
}

static json_t *look_up(const Renderer *renderer, const char *name)
{
    json_t *value = json_object_get(renderer->values, name);
    if (!value)
        g_error("%s: there is no value %s", renderer->path, name);
    return value;
}

static char *resolve_path(const Renderer *renderer, const char *path)
{
    int root = (int)(strstr(renderer->path, "/data/") - renderer->path);
    return g_strdup_printf("%.*s/data/%s", root, renderer->path, path);
}

/* The value of what stands between << and >>. */
static json_t *evaluate(const Renderer *renderer, const char *start, const char *end)
{
    g_autofree char *name = g_strndup(start, (size_t)(end - start));
    char *space = strchr(name, ' ');
    if (!space)
        return json_incref(look_up(renderer, name));
    *space = '\0';
    g_autofree char *path = resolve_path(renderer, space + 1);
    g_autofree char *text = NULL;
    if (g_str_equal(name, "file"))
        text = template_fill(path, renderer->values);
    else if (renderer->function && g_str_equal(name, renderer->function->name))
        text = renderer->function->fill(path, renderer->values);
    else
        g_error("%s: there is no function %s", renderer->path, name);
    return json_string_nocheck(text);
}

static void fill_line(const Renderer *renderer, const char *line)
{
    for (const char *open, *close; (open = strstr(line, "<<")) && (close = strstr(open, ">>")); line = close + 2) {
        g_string_append_len(renderer->out, line, open - line);
        g_autoptr(json_t) value = evaluate(renderer, open + 2, close);
        if (renderer->deferred) {
            g_string_append_printf(renderer->out, "<<%zu>>", json_array_size(renderer->deferred));
            json_array_append(renderer->deferred, value);
        } else {
            g_autoptr(GString) text = g_string_new(NULL);
            template_value_append(text, value);
            renderer->escape(renderer->out, text->str);
        }
    }
    g_string_append(renderer->out, line);
}

static void set_value(const Renderer *renderer, const char *name, const char *template)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Renderer plain = *renderer;
    plain.out = text;
    plain.escape = escape_nothing;
    plain.deferred = NULL;
    fill_line(&plain, template);
    json_object_set_new(renderer->values, name, json_string_nocheck(text->str));
}

/* ---- Directives */

static bool term_holds(const Renderer *renderer, const char *term)
{
    if (*term == '!')
        return !term_holds(renderer, term + 1);
    g_auto(GStrv) sides = g_strsplit(term, "=", 2);
    const json_t *value = look_up(renderer, sides[0]);
    if (sides[1])
        return g_strcmp0(json_string_value(value), sides[1]) == 0;
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) ||
           json_array_size(value) || json_object_size(value);
}

static bool terms_hold(const Renderer *renderer, const char *text)
{
    g_auto(GStrv) terms = g_strsplit(text, " ", -1);
    for (char **term = terms; *term; term++) {
        if (!term_holds(renderer, *term))
            return false;
    }
    return true;
}

/* What follows the directive `name` on the line; NULL when the line is something else. */
static const char *directive(const char *line, const char *name)
{
    line += strspn(line, " ");
    return *line == '#' && g_str_has_prefix(line, name) ? line + strlen(name) : NULL;
}

/* The #else or #end that closes the block that `line` opens. */
static char **block_end(const Renderer *renderer, char **line)
{
    for (int depth = 0; *++line;) {
        bool ends = directive(*line, "#end");
        if (depth == 0 && (ends || directive(*line, "#else")))
            return line;
        if (ends)
            depth--;
        else if (directive(*line, "#if ") || directive(*line, "#each "))
            depth++;
    }
    g_error("%s: an #end is missing", renderer->path);
}

static void render_lines(const Renderer *renderer, char **line, char **end, size_t indent);

static void render_file(const Renderer *renderer, const char *path, size_t indent)
{
    const EmbeddedFile *file = embedded_find(path);
    if (!file)
        g_error("there is no template %s", path);
    g_auto(GStrv) lines = g_strsplit(file->text, "\n", -1);
    render_lines(renderer, lines, lines + g_strv_length(lines) - 1, indent);
}

static void render_include(const Renderer *renderer, const char *arguments, size_t indent)
{
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
    g_autoptr(json_t) outer = json_object();
    for (char **name = words + 1; *name; name++) {
        char *equals = strchr(*name, '=');
        *equals = '\0';
        json_object_set(outer, *name, json_object_get(renderer->values, *name) ?: json_null());
        set_value(renderer, *name, equals + 1);
    }
    g_autofree char *path = resolve_path(renderer, words[0]);
    render_file(renderer, path, indent);
    json_object_update(renderer->values, outer);
}

static void render_each(const Renderer *renderer, json_t *items, char **line, char **end, size_t indent)
{
    const char *key;
    json_t *value;
    json_object_foreach (items, key, value) {
        json_object_set_new(renderer->values, "item.key", json_string(key));
        json_object_set(renderer->values, "item.value", value);
        render_lines(renderer, line, end, indent);
    }
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        json_object_set(renderer->values, "item", item);
        json_object_foreach (item, key, value) {
            g_autofree char *name = g_strconcat("item.", key, NULL);
            json_object_set(renderer->values, name, value);
        }
        render_lines(renderer, line, end, indent);
    }
}

static void render_lines(const Renderer *renderer, char **line, char **end, size_t indent)
{
    for (const char *rest; line < end; line++) {
        if ((rest = directive(*line, "#if "))) {
            char **middle = block_end(renderer, line);
            char **last = directive(*middle, "#else") ? block_end(renderer, middle) : middle;
            if (terms_hold(renderer, rest))
                render_lines(renderer, line + 1, middle, indent);
            else
                render_lines(renderer, middle + 1, last, indent);
            line = last;
        } else if ((rest = directive(*line, "#each "))) {
            char **last = block_end(renderer, line);
            render_each(renderer, look_up(renderer, rest), line + 1, last, indent);
            line = last;
        } else if ((rest = directive(*line, "#include "))) {
            render_include(renderer, rest, indent + strspn(*line, " "));
        } else if ((rest = directive(*line, "#set "))) {
            g_auto(GStrv) parts = g_strsplit(rest, " ", 2);
            set_value(renderer, parts[0], parts[1] ?: "");
        } else {
            for (size_t i = 0; i < indent; i++)
                g_string_append_c(renderer->out, ' ');
            fill_line(renderer, *line);
            g_string_append_c(renderer->out, '\n');
        }
    }
}

char *template_fill(const char *path, json_t *values)
{
    Renderer renderer = { .path = path, .values = values, .out = g_string_new(NULL), .escape = escape_for(path) };
    render_file(&renderer, path, 0);
    return g_string_free(renderer.out, false);
}

char *template_fill_deferred(const char *path, json_t *values, const TemplateFunction *function, json_t *deferred)
{
    Renderer renderer = {
        .path = path,
        .values = values,
        .out = g_string_new(NULL),
        .function = function,
        .deferred = deferred,
    };
    render_file(&renderer, path, 0);
    return g_string_free(renderer.out, false);
}
