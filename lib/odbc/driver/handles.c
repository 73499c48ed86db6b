/* Allocating and freeing handles. */
#include "odbc/driver/handles.h"

#include "odbc/driver/diagnostics.h"
#include "odbc/driver/execute.h"
#include "odbc/driver/fetch.h"

static void handle_init(DriverHandle *handle)
{
    pthread_mutex_init(&handle->lock, NULL);
    handle->diagnostics = g_array_new(false, false, sizeof(DriverDiagnostic));
    g_array_set_clear_func(handle->diagnostics, driver_diagnostic_clear);
}

static void handle_clear(DriverHandle *handle)
{
    pthread_mutex_destroy(&handle->lock);
    g_array_unref(handle->diagnostics);
}

static void *handle_new(size_t size)
{
    DriverHandle *handle = g_malloc0(size);
    handle_init(handle);
    return handle;
}

static void descriptor_init(DriverDescriptor *descriptor, DriverConnection *connection, DriverStatement *owner)
{
    *descriptor = (DriverDescriptor){ .connection = connection,
                                      .owner = owner,
                                      .bindings = g_array_new(false, false, sizeof(DriverBinding)),
                                      .array_size = 1 };
    handle_init(&descriptor->handle);
}

static void descriptor_clear(DriverDescriptor *descriptor)
{
    handle_clear(&descriptor->handle);
    g_array_unref(descriptor->bindings);
}

static SQLRETURN statement_new(SQLHANDLE parent, SQLHANDLE *result)
{
    DRIVER_ENTER(DriverConnection, connection, parent);
    g_autoptr(GError) error = NULL;
    const WireProtocol *wire = connection->protocol->wire;
    WireOperation *operation = wire->operation_new(connection->session, &error);
    if (!operation)
        return driver_report(connection, "HY014", "%s", error->message);
    DriverStatement *statement = *result = handle_new(sizeof(DriverStatement));
    statement->connection = connection;
    statement->wire = wire;
    statement->dialect = connection->protocol->dialect;
    statement->operation = operation;
    statement->row_count = -1;
    statement->extended_rowset_size = 1;
    statement->cursor_name = g_strdup_printf("SQL_CUR%x", (unsigned)(uintptr_t)statement);
    statement->rows = &statement->own_rows;
    statement->parameters = &statement->own_parameters;
    descriptor_init(&statement->own_rows, connection, statement);
    descriptor_init(&statement->own_parameters, connection, statement);
    descriptor_init(&statement->row_types, connection, statement);
    descriptor_init(&statement->parameter_types, connection, statement);
    g_ptr_array_add(connection->statements, statement);
    return SQL_SUCCESS;
}

static void statement_free(DriverStatement *statement)
{
    driver_statement_reset(statement);
    statement->wire->operation_free(statement->operation);
    descriptor_clear(&statement->own_rows);
    descriptor_clear(&statement->own_parameters);
    descriptor_clear(&statement->row_types);
    descriptor_clear(&statement->parameter_types);
    driver_row_store_clear(&statement->cursor.store);
    g_clear_pointer(&statement->streamed, g_ptr_array_unref);
    g_free(statement->cursor.transfer.scratch.data);
    g_free(statement->cursor_name);
    g_free(statement->stages);
    handle_clear(&statement->handle);
    g_free(statement);
}

/* Takes the statement off its connection's list, and frees it. */
static SQLRETURN statement_drop(DriverStatement *statement)
{
    DriverConnection *connection = statement->connection;
    pthread_mutex_lock(&connection->handle.lock);
    g_ptr_array_remove_fast(connection->statements, statement);
    pthread_mutex_unlock(&connection->handle.lock);
    statement_free(statement);
    return SQL_SUCCESS;
}

static SQLRETURN descriptor_new(SQLHANDLE parent, SQLHANDLE *result)
{
    DRIVER_ENTER(DriverConnection, connection, parent);
    *result = g_new(DriverDescriptor, 1);
    descriptor_init(*result, connection, NULL);
    g_ptr_array_add(connection->descriptors, *result);
    return SQL_SUCCESS;
}

/* The connection must be locked. Statements that use the descriptor go back to their own. */
static void descriptor_free(DriverDescriptor *descriptor)
{
    const GPtrArray *statements = descriptor->connection->statements;
    for (unsigned i = 0; i < statements->len; i++) {
        DriverStatement *statement = statements->pdata[i];
        if (statement->rows == descriptor)
            statement->rows = &statement->own_rows;
        if (statement->parameters == descriptor)
            statement->parameters = &statement->own_parameters;
    }
    g_ptr_array_remove_fast(descriptor->connection->descriptors, descriptor);
    descriptor_clear(descriptor);
    g_free(descriptor);
}

static SQLRETURN descriptor_drop(DriverDescriptor *descriptor)
{
    if (descriptor->owner)
        return driver_report(descriptor, "HY017", "a statement's own descriptor cannot be freed");
    DriverHandle *connection = &descriptor->connection->handle;
    pthread_mutex_lock(&connection->lock);
    descriptor_free(descriptor);
    pthread_mutex_unlock(&connection->lock);
    return SQL_SUCCESS;
}

void driver_connection_free_children(DriverConnection *connection)
{
    while (connection->statements->len > 0)
        statement_free(g_ptr_array_steal_index_fast(connection->statements, 0));
    while (connection->descriptors->len > 0)
        descriptor_free(connection->descriptors->pdata[0]);
}

SQLRETURN SQLAllocHandle(SQLSMALLINT kind, SQLHANDLE parent, SQLHANDLE *result)
{
    DriverConnection *connection;
    switch (kind) {
    case SQL_HANDLE_ENV:
        *result = handle_new(sizeof(DriverEnvironment));
        return SQL_SUCCESS;
    case SQL_HANDLE_DBC:
        *result = connection = handle_new(sizeof(DriverConnection));
        connection->is_odbc_2 = parent && ((DriverEnvironment *)parent)->version == SQL_OV_ODBC2;
        connection->protocol = driver_protocol_find(NULL);
        connection->statements = g_ptr_array_new();
        connection->descriptors = g_ptr_array_new();
        return SQL_SUCCESS;
    case SQL_HANDLE_STMT:
        return statement_new(parent, result);
    case SQL_HANDLE_DESC:
        return descriptor_new(parent, result);
    default:
        return SQL_ERROR;
    }
}

SQLRETURN SQLFreeHandle(SQLSMALLINT kind, SQLHANDLE handle)
{
    if (!handle)
        return SQL_INVALID_HANDLE;
    if (kind == SQL_HANDLE_STMT)
        return statement_drop(handle);
    if (kind == SQL_HANDLE_DESC)
        return descriptor_drop(handle);
    if (kind == SQL_HANDLE_DBC) {
        DriverConnection *connection = handle;
        g_ptr_array_unref(connection->statements);
        g_ptr_array_unref(connection->descriptors);
        g_free(connection->data_source);
    }
    handle_clear(handle);
    g_free(handle);
    return SQL_SUCCESS;
}

SQLRETURN SQLFreeStmt(SQLHSTMT handle, SQLUSMALLINT option)
{
    if (handle && option == SQL_DROP)
        return statement_drop(handle);
    DRIVER_ENTER(DriverStatement, statement, handle);
    if (option == SQL_CLOSE) {
        driver_cursor_close(statement);
    } else if (option == SQL_UNBIND) {
        g_array_set_size(statement->rows->bindings, 0);
    } else {
        g_array_set_size(statement->parameters->bindings, 0);
        g_array_set_size(statement->parameter_types.bindings, 0);
    }
    return SQL_SUCCESS;
}
