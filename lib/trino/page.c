#include "trino/page.h"

#include "base/json_scan.h"
#include "trino/types.h"

/* A tree takes many times the memory of its text, so no member but the rows may be larger than this. */
enum { LARGEST_MEMBER = 64 << 20, LONGEST_NAME = 4000 };

void trino_pages_clear(TrinoPages *pages)
{
    g_free(pages->id);
    g_free(pages->next_uri);
    g_free(pages->statistics);
    json_decref(pages->error);
    json_decref(pages->update_count);
    trino_rows_free(pages->rows);
    *pages = (TrinoPages){ 0 };
}

/* ---- The members */

typedef struct {
    const char *start, *end;
} Span;

/* NULL when it is not JSON. */
static json_t *parse(Span value)
{
    return json_loadb(value.start, (size_t)(value.end - value.start), JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

static bool read_text(Span value, char **field)
{
    g_autoptr(json_t) text = parse(value);
    g_free(*field);
    *field = g_strdup(json_string_value(text));
    return *field != NULL;
}

static bool read_tree(Span value, json_t **field)
{
    json_decref(*field);
    return (*field = parse(value)) != NULL;
}

static char *cut_name(const char *name)
{
    if (g_utf8_strlen(name, -1) <= LONGEST_NAME)
        return g_strdup(name);
    return g_strdup_printf("%.*s...", (int)(g_utf8_offset_to_pointer(name, LONGEST_NAME - 3) - name), name);
}

static bool describe(Span value, WireResult *result)
{
    g_autoptr(json_t) columns = parse(value);
    if (!json_is_array(columns) || json_array_size(columns) > G_MAXINT16)
        return false;
    result->width = json_array_size(columns);
    result->columns = g_new(WireColumn, result->width);
    for (size_t i = 0; i < result->width; i++) {
        const json_t *column = json_array_get(columns, i);
        result->columns[i] = trino_type_parse(json_get_text(column, "type"));
        result->columns[i].name = cut_name(json_get_text(column, "name"));
        result->columns[i].table = g_strdup("");
        if (!wire_type_is_primitive(result->columns[i].type))
            result->columns[i].type_name = cut_name(json_get_text(column, "type"));
    }
    return true;
}

static bool read_member(TrinoPages *pages, const JsonCursor *member, Span value, WireResult *result)
{
    if (*value.start == 'n' || json_cursor_has_key(member, "data"))
        return true;
    if (value.end - value.start > LARGEST_MEMBER)
        return false;
    if (json_cursor_has_key(member, "id"))
        return read_text(value, &pages->id);
    if (json_cursor_has_key(member, "nextUri"))
        return read_text(value, &pages->next_uri);
    if (json_cursor_has_key(member, "error"))
        return read_tree(value, &pages->error);
    if (json_cursor_has_key(member, "updateCount"))
        return read_tree(value, &pages->update_count);
    if (json_cursor_has_key(member, "columns") && !pages->is_described)
        return pages->is_described = describe(value, result);
    if (json_cursor_has_key(member, "stats")) {
        g_free(pages->statistics);
        pages->statistics = g_strndup(value.start, (size_t)(value.end - value.start));
    }
    pages->is_update |= json_cursor_has_key(member, "updateType");
    return true;
}

/* ---- The page */

static const char *read_rows(TrinoPages *pages, const char *at, WireResult *result, GError **error)
{
    if (!pages->rows)
        pages->rows = trino_rows_new(result);
    return trino_rows_decode(pages->rows, at, result, error);
}

static bool refuse(GError **error)
{
    return fail(error, ERROR_PROTOCOL, "the server's reply is no page of Trino's protocol; check the address");
}

/* Rows are decoded where they stand if the columns are known by then. Otherwise *late_rows is set to them. */
static bool read_members(TrinoPages *pages, Span page, WireResult *result, const char **late_rows, GError **error)
{
    JsonCursor cursor = { .at = page.start };
    bool has_rows = false;
    while (json_cursor_next_member(&cursor)) {
        Span value = { .start = cursor.at };
        bool is_rows = json_cursor_has_key(&cursor, "data") && *value.start != 'n';
        if (is_rows && has_rows)
            return refuse(error);
        has_rows |= is_rows;
        if (is_rows && result->width > 0) {
            if (!(value.end = read_rows(pages, value.start, result, error)))
                return false;
        } else {
            if (!(value.end = json_scan_value(value.start)) || !read_member(pages, &cursor, value, result))
                return refuse(error);
            *late_rows = is_rows ? value.start : *late_rows;
        }
        cursor.at = value.end;
    }
    return (cursor.at && json_scan_blanks(cursor.at) == page.end) || refuse(error);
}

bool trino_pages_read(TrinoPages *pages, const char *text, size_t length, WireResult *result, GError **error)
{
    g_autofree char *earlier_uri = g_steal_pointer(&pages->next_uri);
    g_clear_pointer(&pages->id, g_free);
    result->rows = 0;
    const char *late_rows = NULL;
    bool is_read = read_members(pages, (Span){ text, text + length }, result, &late_rows, error);
    /* Any other object, such as a proxy's, must not pass for the last page. Nor may rows be dropped for want of
     * columns. */
    if (is_read && (!pages->id || (late_rows && !pages->is_described)))
        is_read = refuse(error);
    if (is_read && late_rows && result->width > 0)
        is_read = read_rows(pages, late_rows, result, error) != NULL;
    if (is_read)
        return true;
    /* The statement can still be cancelled at an address that was good. */
    g_free(pages->next_uri);
    pages->next_uri = g_steal_pointer(&earlier_uri);
    result->rows = 0;
    return false;
}

DriverProgress trino_pages_progress(const TrinoPages *pages)
{
    g_autoptr(json_t) statistics = pages->statistics ? json_loads(pages->statistics, 0, NULL) : NULL;
    DriverProgress progress = { .tasks = -1, .completed = -1, .running = -1, .failed = -1, .killed = -1 };
    if (json_get_int(statistics, "totalSplits") <= 0)
        return progress;
    progress.tasks = json_get_int(statistics, "totalSplits");
    progress.completed = json_get_int(statistics, "completedSplits");
    progress.running = json_get_int(statistics, "runningSplits");
    progress.share = CLAMP((double)progress.completed / (double)progress.tasks, 0, 1);
    return progress;
}
