#include "results/execution.h"

typedef enum { FIELD_TEXT, FIELD_COUNT, FIELD_SECONDS, FIELD_FLAG } FieldType;

typedef struct {
    const char *key;
    size_t offset;
    FieldType type;
    const char *heading; /* in run-times.csv; NULL when it is not there */
} Field;

#define FIELD(member, type, heading)                                                                                   \
    {                                                                                                                  \
#member, offsetof(Execution, member), FIELD_##type, heading                                                    \
    }
#define VALUE(Type, execution, field) G_STRUCT_MEMBER(Type, execution, (field)->offset)

static const Field fields[] = {
    FIELD(file, TEXT, "filename"),        FIELD(status, TEXT, "status"),
    FIELD(seconds, SECONDS, "time"),      FIELD(rows, COUNT, "rows"),
    FIELD(statement, COUNT, "statement"), FIELD(run, COUNT, "run"),
    FIELD(repeat, COUNT, "repeat"),       FIELD(stream, COUNT, "stream"),
    FIELD(variant, TEXT, "variant"),      FIELD(connect, SECONDS, "connect"),
    FIELD(compile, SECONDS, "compile"),   FIELD(execute, SECONDS, "execute"),
    FIELD(fetch, SECONDS, "fetch"),       FIELD(digest, TEXT, "digest"),
    FIELD(query_id, TEXT, "query_id"),    FIELD(validation, TEXT, "validation"),
    FIELD(error, TEXT, "error"),          FIELD(name, TEXT, NULL),
    FIELD(start, SECONDS, NULL),          FIELD(tasks, COUNT, NULL),
    FIELD(retries, COUNT, NULL),          FIELD(difference, TEXT, NULL),
    FIELD(baseline, FLAG, NULL),          FIELD(empty, FLAG, NULL),
    FIELD(nulls_low, FLAG, NULL),
};
static const Field *const fields_end = fields + G_N_ELEMENTS(fields);

const char *const execution_statuses[] = { "success", "failed", "timeout", NULL };

/* A double holds every count up to this. */
static const double most_count = 1e15;

Execution execution_blank(void)
{
    Execution execution = { 0 };
    for (const Field *field = fields; field < fields_end; field++) {
        if (field->type == FIELD_COUNT)
            VALUE(int64_t, &execution, field) = -1;
        else if (field->type == FIELD_SECONDS)
            VALUE(double, &execution, field) = -1;
    }
    return execution;
}

bool execution_succeeded(const Execution *execution)
{
    return g_str_equal(execution->status, "success");
}

const char *execution_outcome(const Execution *execution)
{
    return execution_succeeded(execution) && g_strcmp0(execution->validation, "wrong") == 0 ? "wrong"
                                                                                            : execution->status;
}

bool execution_is_faulty(const Execution *execution)
{
    return !g_str_equal(execution_outcome(execution), "success");
}

void execution_keep_texts(Execution *execution, GStringChunk *strings)
{
    for (const Field *field = fields; field < fields_end; field++) {
        if (field->type == FIELD_TEXT && VALUE(const char *, execution, field)) {
            g_autofree char *valid = g_utf8_make_valid(VALUE(const char *, execution, field), -1);
            VALUE(const char *, execution, field) = g_string_chunk_insert(strings, valid);
        }
    }
}

typedef struct {
    Execution *execution;
    GStringChunk *strings;
    size_t next; /* the search for a key starts after the last one, since we write them in order */
} Reading;

static const Field *find_field(Reading *reading, const char *key)
{
    for (size_t tried = 0; tried < G_N_ELEMENTS(fields); tried++) {
        const Field *field = &fields[reading->next++ % G_N_ELEMENTS(fields)];
        if (g_str_equal(field->key, key))
            return field;
    }
    return NULL;
}

static bool read_number(Scan *scan, const Field *field, Execution *execution)
{
    double number;
    if (!scan_number(scan, &number) || number > (field->type == FIELD_COUNT ? most_count : EXECUTION_MAX_SECONDS))
        return false;
    if (field->type == FIELD_COUNT)
        VALUE(int64_t, execution, field) = (int64_t)number;
    else
        VALUE(double, execution, field) = number;
    return true;
}

static bool read_member(Scan *scan, GString *text, void *context)
{
    Reading *reading = context;
    const Field *field = find_field(reading, text->str);
    if (!field) {
        g_autoptr(json_t) unknown = scan_value(scan);
        return unknown != NULL;
    }
    if (field->type == FIELD_FLAG)
        return (VALUE(bool, reading->execution, field) = scan_take(scan, "true")) || scan_take(scan, "false");
    if (field->type != FIELD_TEXT)
        return read_number(scan, field, reading->execution);
    if (!scan_text(scan, text))
        return false;
    VALUE(const char *, reading->execution, field) = g_string_chunk_insert(reading->strings, text->str);
    return true;
}

bool execution_read(Execution *execution, Scan *scan, GStringChunk *strings)
{
    *execution = execution_blank();
    return scan_object(scan, read_member, &(Reading){ execution, strings }) && execution->file &&
           execution->seconds >= 0 && execution->status && g_strv_contains(execution_statuses, execution->status);
}

static bool is_known(const Execution *execution, const Field *field)
{
    switch (field->type) {
    case FIELD_TEXT:
        return VALUE(const char *, execution, field) != NULL;
    case FIELD_COUNT:
        return VALUE(int64_t, execution, field) >= 0;
    case FIELD_SECONDS:
        return VALUE(double, execution, field) >= 0;
    default:
        return VALUE(bool, execution, field);
    }
}

static void append_value(GString *text, const Execution *execution, const Field *field,
                         void (*append_text)(GString *, const char *))
{
    if (field->type == FIELD_TEXT)
        append_text(text, VALUE(const char *, execution, field));
    else if (field->type == FIELD_COUNT)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, VALUE(int64_t, execution, field));
    else if (field->type == FIELD_SECONDS)
        g_string_append_printf(text, "%.6f", VALUE(double, execution, field));
    else
        g_string_append(text, "true");
}

static void append_json_text(GString *json, const char *text)
{
    g_autoptr(json_t) value = json_string(text);
    g_autofree char *quoted = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(json, quoted);
}

void execution_append_json(GString *json, const Execution *execution)
{
    for (const Field *field = fields; field < fields_end; field++) {
        if (!is_known(execution, field))
            continue;
        g_string_append(json, field == fields ? "{\"" : ",\"");
        g_string_append(json, field->key);
        g_string_append(json, "\":");
        append_value(json, execution, field, append_json_text);
    }
    g_string_append_c(json, '}');
}

/* A row stays on one line, for the sake of grep and awk. */
static void append_csv_text(GString *csv, const char *text)
{
    g_autoptr(GString) cell = g_string_new_len(text, (gssize)strcspn(text, "\r\n"));
    char *end;
    g_ascii_strtod(cell->str, &end);
    /* A spreadsheet would run it as a formula. */
    if (*end && strchr("=+-@\t", cell->str[strspn(cell->str, " ")]))
        g_string_prepend_c(cell, '\'');
    bool quoted = strpbrk(cell->str, ",;\t\"") != NULL;
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, quoted ? "\"%s\"" : "%s", cell->str);
}

void execution_append_csv(GString *csv, const Execution *execution)
{
    for (const Field *field = fields; field->heading; field++) {
        if (is_known(execution, field))
            append_value(csv, execution, field, append_csv_text);
        g_string_append_c(csv, field[1].heading ? ',' : '\n');
    }
}

void execution_append_headings(GString *csv)
{
    for (const Field *field = fields; field->heading; field++)
        g_string_append_printf(csv, "%s%c", field->heading, field[1].heading ? ',' : '\n');
}
