#include "results/execution.h"

typedef enum { FIELD_TEXT, FIELD_COUNT, FIELD_SECONDS, FIELD_FLAG, FIELD_STATUS, FIELD_VALIDATION } FieldType;

typedef struct {
    const char *key; /* in run.json */
    size_t offset;
    FieldType type;
    const char *heading; /* in run-times.csv; NULL when it is not there */
} Field;

#define AT(name) .key = #name, .offset = offsetof(RunExecution, name)
#define VALUE(Type, execution, field) G_STRUCT_MEMBER(Type, execution, (field)->offset)

/* In the order in which they are written. Those with headings come first, and scripts rely on their order. */
static const Field fields[] = {
    { AT(file), .type = FIELD_TEXT, .heading = "filename" },
    { AT(status), .type = FIELD_STATUS, .heading = "status" },
    { AT(seconds), .type = FIELD_SECONDS, .heading = "time" },
    { AT(rows), .type = FIELD_COUNT, .heading = "rows" },
    { AT(statement), .type = FIELD_COUNT, .heading = "statement" },
    { AT(run), .type = FIELD_COUNT, .heading = "run" },
    { AT(repeat), .type = FIELD_COUNT, .heading = "repeat" },
    { AT(stream), .type = FIELD_COUNT, .heading = "stream" },
    { AT(variant), .type = FIELD_TEXT, .heading = "variant" },
    { AT(connect), .type = FIELD_SECONDS, .heading = "connect" },
    { AT(compile), .type = FIELD_SECONDS, .heading = "compile" },
    { AT(execute), .type = FIELD_SECONDS, .heading = "execute" },
    { AT(fetch), .type = FIELD_SECONDS, .heading = "fetch" },
    { AT(digest), .type = FIELD_TEXT, .heading = "digest" },
    { AT(query_id), .type = FIELD_TEXT, .heading = "query_id" },
    { AT(validation), .type = FIELD_VALIDATION, .heading = "validation" },
    { AT(error), .type = FIELD_TEXT, .heading = "error" },
    { AT(name), .type = FIELD_TEXT },
    { AT(start), .type = FIELD_SECONDS },
    { AT(tasks), .type = FIELD_COUNT },
    { AT(retries), .type = FIELD_COUNT },
    { AT(difference), .type = FIELD_TEXT },
    { AT(baseline), .type = FIELD_FLAG },
    { AT(empty), .type = FIELD_FLAG },
    { AT(nulls_low), .type = FIELD_FLAG },
};
static const Field *const fields_end = fields + G_N_ELEMENTS(fields);

/* A double holds every count up to this. */
static const double max_count = 1e15;

RunExecution run_execution_blank(void)
{
    RunExecution execution = { 0 };
    for (const Field *field = fields; field < fields_end; field++) {
        if (field->type == FIELD_COUNT)
            VALUE(int64_t, &execution, field) = -1;
        else if (field->type == FIELD_SECONDS)
            VALUE(double, &execution, field) = -1;
    }
    return execution;
}

bool run_execution_succeeded(const RunExecution *execution)
{
    return execution->status == RUN_STATUS_SUCCEEDED;
}

RunStatus run_execution_outcome(const RunExecution *execution)
{
    if (run_execution_succeeded(execution) && execution->validation == RUN_VALIDATION_WRONG)
        return RUN_STATUS_WRONG;
    return execution->status;
}

bool run_execution_is_faulty(const RunExecution *execution)
{
    return run_execution_outcome(execution) != RUN_STATUS_SUCCEEDED;
}

void run_execution_copy_texts(RunExecution *execution, GStringChunk *texts)
{
    for (const Field *field = fields; field < fields_end; field++) {
        if (field->type == FIELD_TEXT && VALUE(const char *, execution, field)) {
            g_autofree char *valid = g_utf8_make_valid(VALUE(const char *, execution, field), -1);
            VALUE(const char *, execution, field) = g_string_chunk_insert(texts, valid);
        }
    }
}

/* ---- Reading */

static bool is_number_up_to(const json_t *value, double max)
{
    return json_is_number(value) && json_number_value(value) >= 0 && json_number_value(value) <= max;
}

/* False when the value is of the wrong type, or out of range. */
static bool read_field(RunExecution *execution, const Field *field, const json_t *value, GStringChunk *texts)
{
    const char *text = json_string_value(value);
    switch (field->type) {
    case FIELD_TEXT:
        VALUE(const char *, execution, field) = text ? g_string_chunk_insert(texts, text) : NULL;
        return text != NULL;
    case FIELD_COUNT:
        if (!is_number_up_to(value, max_count))
            return false;
        VALUE(int64_t, execution, field) = (int64_t)json_number_value(value);
        return true;
    case FIELD_SECONDS:
        VALUE(double, execution, field) = json_number_value(value);
        return is_number_up_to(value, RUN_EXECUTION_MAX_SECONDS);
    case FIELD_FLAG:
        VALUE(bool, execution, field) = json_is_true(value);
        return json_is_boolean(value);
    case FIELD_STATUS:
        return text && run_status_parse(text, &VALUE(RunStatus, execution, field));
    case FIELD_VALIDATION:
        VALUE(RunValidation, execution, field) = text ? run_validation_parse(text) : RUN_VALIDATION_NONE;
        return text != NULL;
    }
    return false;
}

bool run_execution_from_json(RunExecution *execution, json_t *object, GStringChunk *texts)
{
    *execution = run_execution_blank();
    for (const Field *field = fields; field < fields_end; field++) {
        const json_t *value = json_object_get(object, field->key);
        if (value && !read_field(execution, field, value, texts))
            return false;
    }
    return execution->file && execution->seconds >= 0 && execution->status != RUN_STATUS_NOT_RUN;
}

/* ---- Writing */

/* The value of a field that is written as text. NULL when it is unknown, or the field is of another type. */
static const char *field_text(const RunExecution *execution, const Field *field)
{
    if (field->type == FIELD_STATUS)
        return run_status_name(VALUE(RunStatus, execution, field));
    if (field->type == FIELD_VALIDATION)
        return run_validation_name(VALUE(RunValidation, execution, field));
    return field->type == FIELD_TEXT ? VALUE(const char *, execution, field) : NULL;
}

/* What is unknown is left out, and so is a flag that is false. */
static bool is_written(const RunExecution *execution, const Field *field)
{
    switch (field->type) {
    case FIELD_COUNT:
        return VALUE(int64_t, execution, field) >= 0;
    case FIELD_SECONDS:
        return VALUE(double, execution, field) >= 0;
    case FIELD_FLAG:
        return VALUE(bool, execution, field);
    default:
        return field_text(execution, field) != NULL;
    }
}

static void append_value(GString *output, const RunExecution *execution, const Field *field,
                         void (*append_text)(GString *, const char *))
{
    if (field->type == FIELD_COUNT)
        g_string_append_printf(output, "%" G_GINT64_FORMAT, VALUE(int64_t, execution, field));
    else if (field->type == FIELD_SECONDS)
        g_string_append_printf(output, "%.6f", VALUE(double, execution, field));
    else if (field->type == FIELD_FLAG)
        g_string_append(output, "true");
    else
        append_text(output, field_text(execution, field));
}

static void append_json_text(GString *json, const char *text)
{
    g_autoptr(json_t) value = json_string(text);
    g_autofree char *quoted = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(json, quoted);
}

void run_execution_append_json(GString *json, const RunExecution *execution)
{
    for (const Field *field = fields; field < fields_end; field++) {
        if (!is_written(execution, field))
            continue;
        g_string_append(json, field == fields ? "{\"" : ",\"");
        g_string_append(json, field->key);
        g_string_append(json, "\":");
        append_value(json, execution, field, append_json_text);
    }
    g_string_append_c(json, '}');
}

/* Only the text's first line is written, so that a row stays on one line for grep and awk. */
static void append_csv_text(GString *csv, const char *text)
{
    g_autoptr(GString) cell = g_string_new_len(text, (gssize)strcspn(text, "\r\n"));
    char *after_number;
    g_ascii_strtod(cell->str, &after_number);
    bool is_number = *after_number == '\0';
    /* A spreadsheet would run it as a formula. */
    if (!is_number && strchr("=+-@\t", cell->str[strspn(cell->str, " ")]))
        g_string_prepend_c(cell, '\'');
    bool quoted = strpbrk(cell->str, ",;\t\"") != NULL;
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, quoted ? "\"%s\"" : "%s", cell->str);
}

void run_execution_append_csv(GString *csv, const RunExecution *execution)
{
    for (const Field *field = fields; field->heading; field++) {
        if (is_written(execution, field))
            append_value(csv, execution, field, append_csv_text);
        g_string_append_c(csv, field[1].heading ? ',' : '\n');
    }
}

void run_execution_append_csv_headings(GString *csv)
{
    for (const Field *field = fields; field->heading; field++)
        g_string_append_printf(csv, "%s%c", field->heading, field[1].heading ? ',' : '\n');
}
