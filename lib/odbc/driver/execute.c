/* Preparing, executing and cancelling statements. */
#include "odbc/driver/driver.h"

#include "base/clock.h"
#include "odbc/driver/escape.h"

enum { FRESH_SECONDS = 5 };

static SQLRETURN run(Statement *statement, const GString *sql)
{
    GError *error = NULL;
    Hs2Operation *operation = statement->operation;
    cursor_close(statement);
    if (statement->connection->wants_transactions && !sql_only_reads(sql))
        statement->connection->changed = true;
    statement->run = ++statement->connection->runs;
    if (!hs2_execute(operation, sql->str, sql->len, &error))
        return report_statement_error(statement, error);
    statement->described = true;
    statement->cursor.result = operation->result.width ? &operation->result : NULL;
    if (!statement->cursor.result)
        return SQL_SUCCESS;
    names_split(&operation->result, statement->connection->session, sql);
    if (statement->wants_static_cursor)
        return scroll_open(statement);
    return SQL_SUCCESS;
}

static SQLRETURN run_with_parameters(Statement *statement, size_t set, bool all_null)
{
    if (statement->markers == 0)
        return run(statement, statement->sql);
    if (parameter_types_find(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    g_autoptr(GString) sql = parameters_substitute(statement, set, all_null);
    if (!sql)
        return SQL_ERROR;
    return run(statement, sql);
}

/* The protocol describes a statement only by running it, so that is done for those that change nothing. */
SQLRETURN statement_describe(Statement *statement)
{
    if (statement->described || !statement->sql || !sql_only_reads(statement->sql))
        return SQL_SUCCESS;
    SQLRETURN status = run_with_parameters(statement, 0, true);
    statement->ran_early = status == SQL_SUCCESS;
    statement->ran_at = g_get_monotonic_time();
    return status;
}

/* Programs describe and then execute at once, and need not pay twice. After any other statement, or a pause, the rows
 * may be out of date. */
static bool has_fresh_result(const Statement *statement)
{
    return statement->ran_early && statement->markers == 0 && statement->run == statement->connection->runs &&
           seconds_since(statement->ran_at) < FRESH_SECONDS;
}

static size_t set_count(const Statement *statement)
{
    return statement->markers ? statement->parameters->array_size : 1;
}

static bool is_ignored(const Statement *statement, size_t set)
{
    return statement->markers && statement->parameters->statuses &&
           statement->parameters->statuses[set] == SQL_PARAM_IGNORE;
}

/* Perl's quote and many other libraries double a quote. The literal is the user's, and is sent as it is. */
static SQLRETURN warn_of_doubled_quote(Statement *statement)
{
    if (statement->sends_verbatim || !hs2_session_is_hive(statement->connection->session) ||
        !escape_has_doubled_quote(statement->sql))
        return SQL_SUCCESS;
    return report(statement, "01000",
                  "Hive reads a doubled quote, as in 'O''Brien', as no quote at all; write \\' or use a parameter");
}

/* Each set is a statement of its own, and the first that fails ends the array. */
static SQLRETURN run_sets(Statement *statement)
{
    const Descriptor *outcomes = &statement->parameter_types;
    SQLRETURN status = SQL_SUCCESS;
    statement->row_count = -1;
    for (size_t set = 0; set < set_count(statement); set++) {
        SQLUSMALLINT outcome = SQL_PARAM_UNUSED;
        if (status == SQL_SUCCESS && !is_ignored(statement, set)) {
            status = run_with_parameters(statement, set, false);
            outcome = status == SQL_SUCCESS ? SQL_PARAM_SUCCESS : SQL_PARAM_ERROR;
            if (status == SQL_SUCCESS && !statement->cursor.result && statement->operation->modified_rows >= 0)
                statement->row_count = MAX(statement->row_count, 0) + statement->operation->modified_rows;
            if (outcomes->processed)
                *outcomes->processed = set + 1;
        }
        if (outcomes->statuses)
            outcomes->statuses[set] = outcome;
    }
    g_clear_pointer(&statement->streamed, g_ptr_array_unref);
    bool found_none = status == SQL_SUCCESS && statement->row_count == 0 && sql_updates_or_deletes(statement->sql);
    if (found_none && !statement->connection->is_odbc_2)
        return SQL_NO_DATA;
    if (status == SQL_SUCCESS)
        return warn_of_doubled_quote(statement);
    return status;
}

/* The first parameter from `slot` on whose value comes through SQLPutData, counting through all the sets. */
static bool find_streamed(Statement *statement, size_t *slot, Target *source)
{
    for (; *slot < set_count(statement) * statement->markers; ++*slot) {
        *source = parameter_source(statement, *slot / statement->markers, *slot % statement->markers);
        if (parameter_is_streamed(source) && !is_ignored(statement, *slot / statement->markers))
            return true;
    }
    return false;
}

static void string_free(void *bytes)
{
    if (bytes)
        g_string_free(bytes, true);
}

static SQLRETURN execute(Statement *statement)
{
    if (!statement->sql)
        return report(statement, "HY010", "no statement is prepared");
    if (has_fresh_result(statement)) {
        statement->ran_early = false;
        return warn_of_doubled_quote(statement);
    }
    for (size_t i = 0; i < statement->markers; i++) {
        Target source = parameter_source(statement, 0, i);
        if (!source.data && !source.indicator && !source.length)
            return report(statement, "07002", "parameter %zu of %zu is not bound", i + 1, statement->markers);
    }
    if (set_count(statement) > 1 && sql_only_reads(statement->sql))
        return report(statement, "HYC00", "a query takes one set of parameters at a time");
    g_clear_pointer(&statement->streamed, g_ptr_array_unref);
    if (!find_streamed(statement, &(size_t){ 0 }, &(Target){ 0 }))
        return run_sets(statement);
    statement->streamed = g_ptr_array_new_with_free_func(string_free);
    return SQL_NEED_DATA;
}

void statement_forget(Statement *statement)
{
    cursor_close(statement);
    g_clear_pointer(&statement->sql, string_free);
    g_clear_pointer(&statement->parameter_list, g_free);
    statement->markers = 0;
    statement->is_prepared = statement->gave_sizes = false;
}

static SQLRETURN set_text(Statement *statement, const void *text, SQLINTEGER length, Encoding encoding,
                          bool has_markers)
{
    statement_forget(statement);
    g_autoptr(GString) given = text_read(text, length, encoding);
    if (!given)
        return report(statement, "22018", "the statement is not valid UTF-16");
    g_autoptr(GError) error = NULL;
    statement->sql = statement->sends_verbatim ? g_steal_pointer(&given) : escape_translate(given, &error);
    const GString *sql = statement->sql;
    if (!sql)
        return report(statement, "42000", "%s", error->message);
    for (size_t at = 0; has_markers && (at = marker_find(sql, at)) < sql->len; at++)
        statement->markers++;
    return SQL_SUCCESS;
}

static SQLRETURN prepare(SQLHSTMT handle, const void *text, SQLINTEGER length, Encoding encoding)
{
    ENTER(Statement, statement, handle);
    if (set_text(statement, text, length, encoding, true) != SQL_SUCCESS)
        return SQL_ERROR;
    statement->is_prepared = true;
    /* pyodbc holds Python's lock during SQLDescribeParam. Asking the server only then would hang a program whose
     * tunnel to that server runs on another of its threads. */
    return parameter_types_find(statement);
}

SQLRETURN SQLPrepare(SQLHSTMT handle, SQLCHAR *text, SQLINTEGER length)
{
    return prepare(handle, text, length, NARROW);
}

SQLRETURN SQLPrepareW(SQLHSTMT handle, SQLWCHAR *text, SQLINTEGER length)
{
    return prepare(handle, text, length, WIDE);
}

SQLRETURN SQLExecute(SQLHSTMT handle)
{
    ENTER(Statement, statement, handle);
    return execute(statement);
}

/* With no parameter bound, even a bare question mark is the server's business. */
static SQLRETURN execute_direct(SQLHSTMT handle, const void *text, SQLINTEGER length, Encoding encoding)
{
    ENTER(Statement, statement, handle);
    if (set_text(statement, text, length, encoding, statement->parameters->bindings->len > 0) != SQL_SUCCESS)
        return SQL_ERROR;
    return execute(statement);
}

SQLRETURN SQLExecDirect(SQLHSTMT handle, SQLCHAR *text, SQLINTEGER length)
{
    return execute_direct(handle, text, length, NARROW);
}

SQLRETURN SQLExecDirectW(SQLHSTMT handle, SQLWCHAR *text, SQLINTEGER length)
{
    return execute_direct(handle, text, length, WIDE);
}

SQLRETURN SQLParamData(SQLHSTMT handle, SQLPOINTER *token)
{
    ENTER(Statement, statement, handle);
    if (!statement->streamed)
        return report(statement, "HY010", "no parameter is awaited");
    size_t slot = statement->streamed->len;
    Target source;
    if (!find_streamed(statement, &slot, &source))
        return run_sets(statement);
    g_ptr_array_set_size(statement->streamed, (int)slot);
    g_ptr_array_add(statement->streamed, g_string_new(NULL));
    if (statement->parameter_types.processed)
        *statement->parameter_types.processed = slot / statement->markers + 1;
    if (token)
        *token = source.data;
    return SQL_NEED_DATA;
}

SQLRETURN SQLPutData(SQLHSTMT handle, SQLPOINTER data, SQLLEN length)
{
    ENTER(Statement, statement, handle);
    if (!statement->streamed || statement->streamed->len == 0)
        return report(statement, "HY010", "no parameter is awaited");
    size_t slot = statement->streamed->len - 1;
    GString **bytes = (GString **)&statement->streamed->pdata[slot];
    if (!*bytes || (length == SQL_NULL_DATA && (*bytes)->len > 0))
        return report(statement, "HY020", "a NULL cannot be one piece among several");
    if (length == SQL_NULL_DATA) {
        g_clear_pointer(bytes, string_free);
        return SQL_SUCCESS;
    }
    Target source = parameter_source(statement, slot / statement->markers, slot % statement->markers);
    length = parameter_length(source.c_type, data, length);
    if (length < 0)
        return report(statement, "HY090", "the length of the data makes no sense");
    g_string_append_len(*bytes, data, length);
    return SQL_SUCCESS;
}

/* A running call holds the statement's lock, so this must not wait for it. */
SQLRETURN SQLCancel(SQLHSTMT handle)
{
    Statement *statement = handle;
    if (!statement)
        return SQL_INVALID_HANDLE;
    hs2_cancel(statement->operation);
    return SQL_SUCCESS;
}

SQLRETURN SQLCancelHandle(SQLSMALLINT kind, SQLHANDLE handle)
{
    if (kind == SQL_HANDLE_STMT)
        return SQLCancel(handle);
    return SQL_SUCCESS;
}

SQLRETURN SQLNumParams(SQLHSTMT handle, SQLSMALLINT *count)
{
    ENTER(Statement, statement, handle);
    if (statement->markers > G_MAXINT16)
        return report(statement, "HY000", "the statement has more than %d parameters", G_MAXINT16);
    if (count)
        *count = (SQLSMALLINT)statement->markers;
    return SQL_SUCCESS;
}

SQLRETURN SQLRowCount(SQLHSTMT handle, SQLLEN *count)
{
    ENTER(Statement, statement, handle);
    if (count)
        *count = statement->row_count;
    return SQL_SUCCESS;
}
