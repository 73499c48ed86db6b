/* Attributes of environments, connections and statements. */
#include "odbc/driver/driver.h"

/* An attribute with one possible value. Asking for another gives `state`. */
typedef struct {
    SQLINTEGER id;
    SQLULEN value;
    const char *state;
} Fixed;

static const Fixed fixed_of_connections[] = {
    { SQL_ATTR_AUTOCOMMIT, SQL_AUTOCOMMIT_ON, "01S02" },
    { SQL_ATTR_TXN_ISOLATION, 0, "01S02" },
    { SQL_ATTR_CONNECTION_TIMEOUT, 0, "01S02" },
    { SQL_ATTR_ACCESS_MODE, SQL_MODE_READ_WRITE, "01S02" },
    { SQL_ATTR_PACKET_SIZE, 0, "01S02" },
    { SQL_ATTR_AUTO_IPD, SQL_FALSE, "HY092" },
    { SQL_ATTR_ASYNC_ENABLE, SQL_ASYNC_ENABLE_OFF, "HYC00" },
    { SQL_ATTR_METADATA_ID, SQL_FALSE, "HYC00" },
    { 0 },
};

static const Fixed fixed_of_statements[] = {
    { SQL_ATTR_CONCURRENCY, SQL_CONCUR_READ_ONLY, "01S02" },
    { SQL_ATTR_MAX_LENGTH, 0, "01S02" },
    { SQL_ATTR_KEYSET_SIZE, 0, "01S02" },
    { SQL_ATTR_RETRIEVE_DATA, SQL_RD_ON, "01S02" },
    { SQL_ATTR_CURSOR_SENSITIVITY, SQL_UNSPECIFIED, "01S02" },
    { SQL_ATTR_USE_BOOKMARKS, SQL_UB_OFF, "HYC00" },
    { SQL_ATTR_ASYNC_ENABLE, SQL_ASYNC_ENABLE_OFF, "HYC00" },
    { SQL_ATTR_ENABLE_AUTO_IPD, SQL_FALSE, "HYC00" },
    { SQL_ATTR_METADATA_ID, SQL_FALSE, "HYC00" },
    { 0 },
};

static const Fixed *find_fixed(void *handle, const Fixed *list, SQLINTEGER id)
{
    for (; list->state; list++) {
        if (list->id == id)
            return list;
    }
    report(handle, "HY092", "attribute %d is not known", id);
    return NULL;
}

static SQLRETURN set_fixed(void *handle, const Fixed *list, SQLINTEGER id, SQLULEN value)
{
    const Fixed *fixed = find_fixed(handle, list, id);
    if (!fixed || fixed->value == value)
        return fixed ? SQL_SUCCESS : SQL_ERROR;
    return report(handle, fixed->state, "attribute %d can only be %lu", id, (unsigned long)fixed->value);
}

static SQLRETURN give(void *to, size_t size, SQLULEN value)
{
    number_write(to, size, (SQLLEN)value);
    return SQL_SUCCESS;
}

static SQLRETURN get_fixed(void *handle, const Fixed *list, SQLINTEGER id, void *to, size_t size)
{
    const Fixed *fixed = find_fixed(handle, list, id);
    if (!fixed)
        return SQL_ERROR;
    return give(to, size, fixed->value);
}

SQLRETURN SQLSetEnvAttr(SQLHENV handle, SQLINTEGER id, SQLPOINTER value, G_GNUC_UNUSED SQLINTEGER length)
{
    ENTER(Environment, environment, handle);
    if (id == SQL_ATTR_ODBC_VERSION)
        environment->version = (SQLINTEGER)(SQLLEN)value;
    return SQL_SUCCESS;
}

SQLRETURN SQLGetEnvAttr(SQLHENV handle, SQLINTEGER id, SQLPOINTER value, G_GNUC_UNUSED SQLINTEGER capacity,
                        G_GNUC_UNUSED SQLINTEGER *length)
{
    ENTER(Environment, environment, handle);
    return give(value, sizeof(SQLINTEGER),
                id == SQL_ATTR_ODBC_VERSION ? (SQLULEN)environment->version : id == SQL_ATTR_OUTPUT_NTS);
}

SQLRETURN SQLSetConnectAttr(SQLHDBC handle, SQLINTEGER id, SQLPOINTER value, G_GNUC_UNUSED SQLINTEGER length)
{
    ENTER(Connection, connection, handle);
    switch (id) {
    case SQL_ATTR_LOGIN_TIMEOUT:
        connection->login_timeout = (SQLUINTEGER)(SQLULEN)value;
        connection->has_login_timeout = true;
        return SQL_SUCCESS;
    case SQL_ATTR_CURRENT_CATALOG:
        return report(connection, "HYC00", "there are no catalogs; choose a database with Schema= or USE");
    case SQL_ATTR_QUIET_MODE:
        return SQL_SUCCESS;
    case SQL_ATTR_AUTOCOMMIT:
        connection->wants_transactions = (SQLULEN)value == SQL_AUTOCOMMIT_OFF;
        G_GNUC_FALLTHROUGH;
    default:
        return set_fixed(connection, fixed_of_connections, id, (SQLULEN)value);
    }
}

SQLRETURN SQLSetConnectAttrW(SQLHDBC handle, SQLINTEGER id, SQLPOINTER value, SQLINTEGER length)
{
    return SQLSetConnectAttr(handle, id, value, length);
}

static SQLRETURN get_of_connection(SQLHDBC handle, SQLINTEGER id, TextOut out)
{
    ENTER(Connection, connection, handle);
    switch (id) {
    case SQL_ATTR_LOGIN_TIMEOUT:
        return give(out.buffer, sizeof(SQLUINTEGER), connection->login_timeout);
    case SQL_ATTR_CONNECTION_DEAD:
        return give(out.buffer, sizeof(SQLUINTEGER), !connection->session || hs2_session_lost(connection->session));
    case SQL_ATTR_CURRENT_CATALOG:
        return text_write(connection, "", out);
    default:
        return get_fixed(connection, fixed_of_connections, id, out.buffer,
                         id == SQL_ATTR_ASYNC_ENABLE ? sizeof(SQLULEN) : sizeof(SQLUINTEGER));
    }
}

SQLRETURN SQLGetConnectAttr(SQLHDBC handle, SQLINTEGER id, SQLPOINTER value, SQLINTEGER capacity, SQLINTEGER *length)
{
    return get_of_connection(handle, id, (TextOut){ value, capacity, NARROW, .long_length = length });
}

SQLRETURN SQLGetConnectAttrW(SQLHDBC handle, SQLINTEGER id, SQLPOINTER value, SQLINTEGER capacity, SQLINTEGER *length)
{
    return get_of_connection(handle, id, (TextOut){ value, capacity, WIDE_IN_BYTES, .long_length = length });
}

typedef struct {
    SQLINTEGER id;
    int field;
    Descriptor *descriptor;
} Alias;

/* Many attributes of a statement are fields of its descriptors. For the others, the descriptor is NULL. */
static Alias find_alias(Statement *statement, SQLINTEGER id)
{
    const Alias aliases[] = {
        { SQL_ATTR_ROW_ARRAY_SIZE, SQL_DESC_ARRAY_SIZE, statement->rows },
        { SQL_ATTR_ROW_BIND_TYPE, SQL_DESC_BIND_TYPE, statement->rows },
        { SQL_ATTR_ROW_BIND_OFFSET_PTR, SQL_DESC_BIND_OFFSET_PTR, statement->rows },
        { SQL_ATTR_ROW_OPERATION_PTR, SQL_DESC_ARRAY_STATUS_PTR, statement->rows },
        { SQL_ATTR_ROW_STATUS_PTR, SQL_DESC_ARRAY_STATUS_PTR, &statement->row_types },
        { SQL_ATTR_ROWS_FETCHED_PTR, SQL_DESC_ROWS_PROCESSED_PTR, &statement->row_types },
        { SQL_ATTR_PARAMSET_SIZE, SQL_DESC_ARRAY_SIZE, statement->parameters },
        { SQL_ATTR_PARAM_BIND_TYPE, SQL_DESC_BIND_TYPE, statement->parameters },
        { SQL_ATTR_PARAM_BIND_OFFSET_PTR, SQL_DESC_BIND_OFFSET_PTR, statement->parameters },
        { SQL_ATTR_PARAM_OPERATION_PTR, SQL_DESC_ARRAY_STATUS_PTR, statement->parameters },
        { SQL_ATTR_PARAM_STATUS_PTR, SQL_DESC_ARRAY_STATUS_PTR, &statement->parameter_types },
        { SQL_ATTR_PARAMS_PROCESSED_PTR, SQL_DESC_ROWS_PROCESSED_PTR, &statement->parameter_types },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (aliases[i].id == id)
            return aliases[i];
    }
    return (Alias){ 0 };
}

static SQLRETURN use_descriptor(Statement *statement, Descriptor **slot, Descriptor *own, Descriptor *chosen)
{
    if (chosen && chosen != own && (chosen->owner || chosen->connection != statement->connection))
        return report(statement, "HY017", "that descriptor belongs to another statement or connection");
    *slot = chosen ? chosen : own;
    return SQL_SUCCESS;
}

SQLRETURN SQLSetStmtAttr(SQLHSTMT handle, SQLINTEGER id, SQLPOINTER value, G_GNUC_UNUSED SQLINTEGER length)
{
    ENTER(Statement, statement, handle);
    Alias alias = find_alias(statement, id);
    if (alias.descriptor && descriptor_set(alias.descriptor, 0, alias.field, (SQLLEN)value) != SQL_SUCCESS)
        return report(statement, "HY024", "attribute %d cannot have that value", id);
    if (alias.descriptor)
        return SQL_SUCCESS;
    switch (id) {
    case SQL_ATTR_APP_ROW_DESC:
        return use_descriptor(statement, &statement->rows, &statement->own_rows, value);
    case SQL_ATTR_APP_PARAM_DESC:
        return use_descriptor(statement, &statement->parameters, &statement->own_parameters, value);
    case SQL_ATTR_QUERY_TIMEOUT:
        statement->operation->timeout = (double)MIN((SQLULEN)value, G_MAXINT32);
        return SQL_SUCCESS;
    case SQL_ATTR_MAX_ROWS:
        statement->max_rows = (SQLULEN)value;
        return SQL_SUCCESS;
    case SQL_ATTR_NOSCAN:
        statement->sends_verbatim = (SQLULEN)value == SQL_NOSCAN_ON;
        return SQL_SUCCESS;
    case SQL_ATTR_CURSOR_SCROLLABLE:
        statement->wants_static_cursor = (SQLULEN)value == SQL_SCROLLABLE;
        return SQL_SUCCESS;
    case SQL_ATTR_CURSOR_TYPE:
        statement->wants_static_cursor = (SQLULEN)value != SQL_CURSOR_FORWARD_ONLY;
        if (statement->wants_static_cursor && (SQLULEN)value != SQL_CURSOR_STATIC)
            return report(statement, "01S02", "the cursor will be static");
        return SQL_SUCCESS;
    case SQL_ROWSET_SIZE:
        if ((SQLLEN)value < 1)
            return report(statement, "HY024", "a rowset has at least one row");
        statement->extended_rowset_size = (SQLULEN)value;
        return SQL_SUCCESS;
    case DRIVER_ATTR_BLOCK:
        statement->block = value;
        return SQL_SUCCESS;
    case DRIVER_ATTR_WATCHER:
        statement->operation->watcher = value ? *(const DriverWatcher *)value : (DriverWatcher){ 0 };
        return SQL_SUCCESS;
    default:
        return set_fixed(statement, fixed_of_statements, id, (SQLULEN)value);
    }
}

SQLRETURN SQLSetStmtAttrW(SQLHSTMT handle, SQLINTEGER id, SQLPOINTER value, SQLINTEGER length)
{
    return SQLSetStmtAttr(handle, id, value, length);
}

SQLRETURN SQLGetStmtAttr(SQLHSTMT handle, SQLINTEGER id, SQLPOINTER value, SQLINTEGER capacity,
                         G_GNUC_UNUSED SQLINTEGER *length)
{
    ENTER(Statement, statement, handle);
    const Cursor *cursor = &statement->cursor;
    Alias alias = find_alias(statement, id);
    if (alias.field == SQL_DESC_BIND_TYPE)
        return give(value, sizeof(SQLULEN), (SQLULEN)alias.descriptor->bind_type);
    if (alias.descriptor)
        return descriptor_get(alias.descriptor, 0, alias.field, (TextOut){ value });
    switch (id) {
    case SQL_ATTR_APP_ROW_DESC:
        return give(value, sizeof(void *), (SQLULEN)statement->rows);
    case SQL_ATTR_APP_PARAM_DESC:
        return give(value, sizeof(void *), (SQLULEN)statement->parameters);
    case SQL_ATTR_IMP_ROW_DESC:
        return give(value, sizeof(void *), (SQLULEN)&statement->row_types);
    case SQL_ATTR_IMP_PARAM_DESC:
        return give(value, sizeof(void *), (SQLULEN)&statement->parameter_types);
    case SQL_ATTR_QUERY_TIMEOUT:
        return give(value, sizeof(SQLULEN), (SQLULEN)statement->operation->timeout);
    case SQL_ATTR_MAX_ROWS:
        return give(value, sizeof(SQLULEN), statement->max_rows);
    case SQL_ATTR_NOSCAN:
        return give(value, sizeof(SQLULEN), statement->sends_verbatim ? SQL_NOSCAN_ON : SQL_NOSCAN_OFF);
    case SQL_ATTR_CURSOR_SCROLLABLE:
        return give(value, sizeof(SQLULEN), statement->wants_static_cursor ? SQL_SCROLLABLE : SQL_NONSCROLLABLE);
    case SQL_ATTR_CURSOR_TYPE:
        return give(value, sizeof(SQLULEN),
                    statement->wants_static_cursor ? SQL_CURSOR_STATIC : SQL_CURSOR_FORWARD_ONLY);
    case SQL_ROWSET_SIZE:
        return give(value, sizeof(SQLULEN), statement->extended_rowset_size);
    case SQL_ATTR_ROW_NUMBER:
        return give(value, sizeof(SQLULEN), cursor->rowset_size ? cursor->rows_before + cursor->position + 1 : 0);
    case DRIVER_ATTR_FACTS:
        if (!value || capacity != sizeof(DriverFacts))
            return report(statement, "HY090", "the buffer is not a DriverFacts of this version");
        *(DriverFacts *)value = *hs2_facts(statement->operation);
        return SQL_SUCCESS;
    default:
        return get_fixed(statement, fixed_of_statements, id, value, sizeof(SQLULEN));
    }
}

SQLRETURN SQLGetStmtAttrW(SQLHSTMT handle, SQLINTEGER id, SQLPOINTER value, SQLINTEGER capacity, SQLINTEGER *length)
{
    return SQLGetStmtAttr(handle, id, value, capacity, length);
}

static SQLRETURN set_cursor_name(SQLHSTMT handle, const void *text, SQLSMALLINT length, Encoding encoding)
{
    ENTER(Statement, statement, handle);
    char *name = text_dup(text, length, encoding);
    if (!name)
        return report(statement, "34000", "the cursor's name is not valid");
    g_free(statement->cursor_name);
    statement->cursor_name = name;
    return SQL_SUCCESS;
}

SQLRETURN SQLSetCursorName(SQLHSTMT handle, SQLCHAR *name, SQLSMALLINT length)
{
    return set_cursor_name(handle, name, length, NARROW);
}

SQLRETURN SQLSetCursorNameW(SQLHSTMT handle, SQLWCHAR *name, SQLSMALLINT length)
{
    return set_cursor_name(handle, name, length, WIDE);
}

SQLRETURN SQLGetCursorName(SQLHSTMT handle, SQLCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    ENTER(Statement, statement, handle);
    return text_write(statement, statement->cursor_name, (TextOut){ name, capacity, NARROW, length });
}

SQLRETURN SQLGetCursorNameW(SQLHSTMT handle, SQLWCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    ENTER(Statement, statement, handle);
    return text_write(statement, statement->cursor_name, (TextOut){ name, capacity, WIDE, length });
}
