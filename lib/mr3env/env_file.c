/* A recursive-descent reader for as much of the shell's grammar as it takes to find assignments. A value that only
 * running the script could tell, such as a command's output or one assigned inside an `if`, is stored with the reason
 * why it is unknown. That becomes an error only if the variable is asked for. */
#include "mr3env/env_file.h"

#include "base/file.h"

enum { FILE_LIMIT = 1 << 20, EXPANSION_LIMIT = 16 << 20, DEPTH_LIMIT = 32 };

#define WORD_ENDS " \t\n;&|()<>"

typedef struct {
    GString *text;
    const char *unknown_reason; /* why the text is not known; NULL when it is */
    int line;
} Value;

struct EnvFile {
    char *path;
    GHashTable *variables, *defined; /* of Value *: set by the script, and by env_file_define */
    bool sources_others;
};

typedef struct {
    EnvFile *script;
    const char *at;
    const char *lines_counted_to; /* `line` is the number of this position's line */
    int line;
    int depth;  /* of quotes and expansions */
    int blocks; /* open conditions, loops and functions */
    int subshells;
    bool chained;      /* the command follows &&, || or | */
    size_t expanded;   /* bytes, counted against EXPANSION_LIMIT */
    char *heredoc_end; /* the word that ends a here-document which starts on the next line */
    const char *fault;
} Reader;

static Value *value_new(const char *text)
{
    Value *value = g_new0(Value, 1);
    value->text = g_string_new(text);
    return value;
}

static void value_free(Value *value)
{
    g_string_free(value->text, true);
    g_free(value);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_free)

EnvFile *env_file_new(void)
{
    EnvFile *script = g_new0(EnvFile, 1);
    script->variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)value_free);
    script->defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)value_free);
    return script;
}

void env_file_free(EnvFile *script)
{
    if (!script)
        return;
    g_hash_table_unref(script->variables);
    g_hash_table_unref(script->defined);
    g_free(script->path);
    g_free(script);
}

void env_file_define(EnvFile *script, const char *name, const char *value)
{
    g_hash_table_insert(script->defined, g_strdup(name), value_new(value));
}

static const Value *find(const EnvFile *script, const char *name)
{
    return g_hash_table_lookup(script->defined, name) ?: g_hash_table_lookup(script->variables, name);
}

/* ---- Words */

/* Moves past `text`, if it comes next. */
static bool accept(Reader *reader, const char *text)
{
    bool found = strncmp(reader->at, text, strlen(text)) == 0;
    reader->at += found ? strlen(text) : 0;
    return found;
}

static void close_with(Reader *reader, const char *mark)
{
    if (!accept(reader, mark) && !reader->fault)
        reader->fault = "a quote or bracket is not closed";
}

static size_t name_length(const char *text)
{
    return g_ascii_isdigit(*text) ? 0 : strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
}

static char *read_name(Reader *reader)
{
    char *name = g_strndup(reader->at, name_length(reader->at));
    reader->at += strlen(name);
    return name;
}

static void append(Reader *reader, Value *value, const char *text, const char *unknown_reason)
{
    reader->expanded += strlen(text);
    if (reader->expanded > EXPANSION_LIMIT)
        reader->fault = "the values grow past the limit of 16 MB";
    else
        g_string_append(value->text, text);
    value->unknown_reason = value->unknown_reason ?: unknown_reason;
}

static void assign(Reader *reader, const char *name, Value *value)
{
    value->line = reader->line;
    if (reader->chained || reader->subshells > 0 || reader->blocks > 0)
        value->unknown_reason = "is set under a condition, or in a loop or function";
    g_hash_table_insert(reader->script->variables, g_strdup(name), value);
}

/* The value that the script would start with. Bash sets HOSTNAME without exporting it, and USER may be missing. */
static const char *inherited(const char *name)
{
    if (g_str_equal(name, "HOSTNAME"))
        return g_get_host_name();
    if (g_str_equal(name, "USER"))
        return g_getenv(name) ?: g_get_user_name();
    return g_getenv(name);
}

static void read_text(Reader *reader, Value *value, const char *ends, bool quoted);

/* Moves past the ) that matches the ( just read. */
static void skip_brackets(Reader *reader, Value *value)
{
    value->unknown_reason = "comes from a command, which is not run";
    for (int open = 1; open > 0 && !reader->fault;) {
        read_text(reader, value, "()", false);
        if (accept(reader, "(")) {
            open++;
        } else {
            close_with(reader, ")");
            open--;
        }
    }
}

/* After the $ of $NAME or ${NAME...}. */
static void read_reference(Reader *reader, Value *value, bool quoted)
{
    bool braced = accept(reader, "{");
    g_autofree char *name = read_name(reader);
    g_autoptr(Value) rest = value_new(NULL);
    bool replaces_empty = braced && (accept(reader, ":-") || accept(reader, ":="));
    bool has_default = replaces_empty || (braced && (accept(reader, "-") || accept(reader, "=")));
    bool assigns = has_default && reader->at[-1] == '=';
    if (braced) {
        read_text(reader, rest, "}", quoted);
        close_with(reader, "}");
    }
    const Value *set = find(reader->script, name);
    const char *text = set ? set->text->str : inherited(name);
    const char *unknown_reason = set ? set->unknown_reason : NULL;
    if (!*name || (!has_default && rest->text->len)) {
        append(reader, value, "", "uses a kind of $ that is not followed");
    } else if (has_default && !unknown_reason && (!text || (replaces_empty && !*text))) {
        append(reader, value, rest->text->str, rest->unknown_reason);
        if (assigns)
            assign(reader, name, g_steal_pointer(&rest));
    } else {
        append(reader, value, text ?: "", text ? unknown_reason : "uses a variable that is not set");
    }
}

/* Reads one character, escape, quoted string or expansion. */
static void read_word_part(Reader *reader, Value *value, bool quoted)
{
    char next = *reader->at++;
    if (next == '\\' && *reader->at && (!quoted || strchr("$`\"\\\n", *reader->at))) {
        if (!accept(reader, "\n"))
            g_string_append_c(value->text, *reader->at++);
    } else if (next == '`' || (next == '\'' && !quoted)) {
        const char mark[] = { next, '\0' };
        size_t length = strcspn(reader->at, mark);
        g_string_append_len(value->text, reader->at, (gssize)length);
        reader->at += length;
        close_with(reader, mark);
        if (next == '`')
            value->unknown_reason = "comes from a command, which is not run";
    } else if (next == '"') {
        read_text(reader, value, "\"", true);
        close_with(reader, "\"");
    } else if (next == '$' && accept(reader, "(")) {
        skip_brackets(reader, value);
    } else if (next == '$') {
        read_reference(reader, value, quoted);
    } else {
        g_string_append_c(value->text, next);
    }
}

static void read_text(Reader *reader, Value *value, const char *ends, bool quoted)
{
    if (++reader->depth > DEPTH_LIMIT)
        reader->fault = "quotes and expansions nest past the limit of 32";
    while (!reader->fault && *reader->at && !strchr(ends, *reader->at))
        read_word_part(reader, value, quoted);
    reader->depth--;
}

static Value *read_word(Reader *reader)
{
    Value *value = value_new(NULL);
    if (*reader->at == '~') {
        reader->at++;
        append(reader, value, g_get_home_dir(), name_length(reader->at) ? "names another user's home" : NULL);
    }
    read_text(reader, value, WORD_ENDS, false);
    return value;
}

/* ---- Commands */

static void count_lines(Reader *reader)
{
    for (; reader->lines_counted_to < reader->at; reader->lines_counted_to++)
        reader->line += *reader->lines_counted_to == '\n';
}

/* Moves to the command's next word, if it has one. */
static bool find_word(Reader *reader)
{
    while (accept(reader, " ") || accept(reader, "\t") || accept(reader, "\\\n"))
        continue;
    if (*reader->at == '#')
        reader->at += strcspn(reader->at, "\n");
    return !reader->fault && *reader->at && !strchr(WORD_ENDS, *reader->at);
}

static bool at_assignment(const Reader *reader)
{
    const char *sign = reader->at + name_length(reader->at);
    return sign > reader->at && (sign[0] == '=' || (sign[0] == '+' && sign[1] == '='));
}

static void read_assignment(Reader *reader)
{
    g_autofree char *name = read_name(reader);
    const Value *before = accept(reader, "+") ? find(reader->script, name) : NULL;
    reader->at++;
    Value *value = value_new(NULL);
    if (before)
        append(reader, value, before->text->str, before->unknown_reason);
    if (accept(reader, "(")) {
        skip_brackets(reader, value);
        value->unknown_reason = "is an array";
    }
    g_autoptr(Value) word = read_word(reader);
    append(reader, value, word->text->str, word->unknown_reason);
    assign(reader, name, value);
}

#define IS(word, ...) g_strv_contains((const char *const[]){ __VA_ARGS__, NULL }, word)

static void read_arguments(Reader *reader, const char *command)
{
    reader->script->sources_others |= IS(command, "source", ".", "eval");
    while (find_word(reader)) {
        if (IS(command, "export", "readonly", "declare", "typeset") && at_assignment(reader)) {
            read_assignment(reader);
            continue;
        }
        g_autoptr(Value) word = read_word(reader);
        if (IS(command, "unset"))
            assign(reader, word->text->str, value_new(NULL));
    }
}

/* Whether a command's name follows the assignments here, which then hold for that command alone. */
static bool assigns_for_command(Reader *reader)
{
    Reader ahead = *reader;
    while (find_word(&ahead) && at_assignment(&ahead))
        value_free(read_word(&ahead));
    reader->expanded = ahead.expanded;
    return find_word(&ahead);
}

static void read_command(Reader *reader)
{
    bool for_command = assigns_for_command(reader);
    while (find_word(reader) && at_assignment(reader)) {
        if (for_command)
            value_free(read_word(reader));
        else
            read_assignment(reader);
    }
    g_autoptr(Value) word = read_word(reader);
    const char *command = word->text->str;
    if (IS(command, "if", "case", "for", "select", "while", "until", "{"))
        reader->blocks++;
    else if (IS(command, "fi", "esac", "done", "}"))
        reader->blocks--;
    if (IS(command, "function") && find_word(reader))
        value_free(read_word(reader));
    else if (!IS(command, "if", "then", "elif", "else", "while", "until", "do", "{"))
        read_arguments(reader, command);
}

static void skip_heredoc(Reader *reader)
{
    g_autofree char *end = g_steal_pointer(&reader->heredoc_end);
    for (bool found = !end; !found && *reader->at; accept(reader, "\n")) {
        g_autofree char *line = g_strndup(reader->at, strcspn(reader->at, "\n"));
        reader->at += strlen(line);
        found = g_str_equal(g_strchug(line), end);
    }
}

static void read_commands(Reader *reader)
{
    while (!reader->fault && *reader->at) {
        count_lines(reader);
        if (find_word(reader)) {
            read_command(reader);
            reader->chained = false;
        } else if (accept(reader, "<<<")) {
            continue;
        } else if (accept(reader, "<<-") || accept(reader, "<<")) {
            g_autoptr(Value) word = find_word(reader) ? read_word(reader) : NULL;
            g_free(reader->heredoc_end);
            reader->heredoc_end = word ? g_strdup(word->text->str) : NULL;
        } else if (accept(reader, "\n")) {
            skip_heredoc(reader);
        } else if (*reader->at) {
            char mark = *reader->at++;
            reader->chained |= mark == '&' || mark == '|';
            /* The patterns of a `case` close brackets that they did not open. */
            reader->subshells = MAX(0, reader->subshells + (mark == '(') - (mark == ')'));
        }
    }
}

bool env_file_read(EnvFile *script, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, FILE_LIMIT, error);
    if (!text)
        return false;
    g_strdelimit(text, "\r", '\n');
    g_free(script->path);
    script->path = g_strdup(path);
    Reader reader = { .script = script, .at = text, .lines_counted_to = text, .line = 1 };
    read_commands(&reader);
    g_free(reader.heredoc_end);
    return !reader.fault || fail(error, ERROR_USAGE, "%s:%d: %s", path, reader.line, reader.fault);
}

bool env_file_sets(const EnvFile *script, const char *name)
{
    const Value *value = find(script, name);
    return value && (value->unknown_reason || value->text->len);
}

const char *env_file_get(const EnvFile *script, const char *name, GError **error)
{
    const Value *value = find(script, name);
    if (!value)
        return NULL;
    if (value->unknown_reason) {
        error_set(error, ERROR_USAGE, "%s:%d: %s %s; give its value with --define %s=VALUE", script->path, value->line,
                  name, value->unknown_reason, name);
        return NULL;
    }
    return value->text->len ? value->text->str : NULL;
}

bool env_file_sources_others(const EnvFile *script)
{
    return script->sources_others;
}
