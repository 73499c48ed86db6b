/* A server whose columns and batches the input chooses, read through ODBC's calls. A block of bound rows must hold what
 * SQLGetData gives for each, and the catalog functions must survive any rows. */
#include "tests/fuzz/fuzz.h"

#include "hive/hs2/internal.h"
#include "odbc/driver/handles.h"
#include "odbc/driver/values/types.h"

#include <sys/eventfd.h>

enum { MAX_WIDTH = 20, MAX_ROWS = 12, MAX_CELL = 48 };

typedef struct {
    NetTransport transport;
    const uint8_t *input;
    size_t left, width, taken;
    uint32_t sequence;
    GString *reply;
} Server;

/* Below `count`, and 0 once the input has run out. */
static uint8_t choose(Server *server, unsigned count)
{
    if (server->left == 0)
        return 0;
    server->left--;
    return (uint8_t)(*server->input++ % count);
}

static void write_bytes(Server *server, ThriftWriter *out, int id, unsigned longest)
{
    size_t length = choose(server, longest);
    length = MIN(length, server->left);
    thrift_write_binary(out, id, server->input, length);
    server->input += length;
    server->left -= length;
}

static void end_structs(ThriftWriter *out, int count)
{
    while (count-- > 0)
        thrift_end_struct(out);
}

static void write_schema(Server *server, ThriftWriter *out)
{
    thrift_begin_struct(out, 2);
    thrift_begin_list(out, 1, THRIFT_STRUCT, server->width = 1 + choose(server, MAX_WIDTH));
    for (size_t i = 0; i < server->width; i++) {
        thrift_begin_struct(out, THRIFT_ITEM);
        thrift_begin_struct(out, 2);
        thrift_begin_list(out, 1, THRIFT_STRUCT, 1);
        thrift_begin_struct(out, THRIFT_ITEM);
        thrift_begin_struct(out, 1);
        thrift_write_i32(out, 1, choose(server, TCLI_TYPE_ID_COUNT + 1));
        end_structs(out, 4);
    }
    thrift_end_struct(out);
}

static void write_batch(Server *server, ThriftWriter *out)
{
    static const uint8_t kinds[][2] = { { THRIFT_STRING },  { THRIFT_I32, 4 },    { THRIFT_I64, 8 },
                                        { THRIFT_BOOL, 1 }, { THRIFT_DOUBLE, 8 }, { THRIFT_I16, 2 } };
    size_t rows = choose(server, MAX_ROWS);
    thrift_begin_struct(out, 3);
    thrift_begin_list(out, 3, THRIFT_STRUCT, server->width);
    for (size_t i = 0; i < server->width; i++) {
        const uint8_t *kind = kinds[choose(server, G_N_ELEMENTS(kinds))];
        thrift_begin_struct(out, THRIFT_ITEM);
        thrift_begin_struct(out, 1);
        thrift_begin_list(out, 1, kind[0], rows);
        for (size_t row = 0; kind[0] == THRIFT_STRING && row < rows; row++)
            write_bytes(server, out, THRIFT_ITEM, MAX_CELL);
        for (size_t byte = 0; byte < rows * kind[1]; byte++)
            g_string_append_c(out->out, (char)choose(server, 256));
        write_bytes(server, out, 2, 3);
        end_structs(out, 2);
    }
    thrift_end_struct(out);
}

static bool answer(NetTransport *transport, const void *call, G_GNUC_UNUSED size_t length, G_GNUC_UNUSED NetWait wait,
                   G_GNUC_UNUSED GError **error)
{
    Server *server = (Server *)transport;
    const char *method = (const char *)call + 8;
    ThriftWriter out = { g_string_truncate(server->reply, server->taken = 0) };
    thrift_write_i64(&out, THRIFT_ITEM, (int64_t)0x8001000200000000);
    thrift_write_i32(&out, THRIFT_ITEM, (int32_t)++server->sequence);
    thrift_begin_struct(&out, THRIFT_ITEM);
    thrift_begin_struct(&out, 0);
    thrift_begin_struct(&out, 1);
    thrift_write_i32(&out, 1, 0);
    thrift_end_struct(&out);
    if (g_str_has_prefix(method, "GetResultSetMetadata")) {
        write_schema(server, &out);
    } else if (g_str_has_prefix(method, "FetchResults")) {
        write_batch(server, &out);
    } else if (g_str_has_prefix(method, "GetOperationStatus")) {
        thrift_write_i32(&out, 2, 2); /* finished */
    } else {
        thrift_begin_struct(&out, 2); /* a handle with a result */
        thrift_write_bool(&out, 3, true);
        thrift_begin_struct(&out, 1);
        thrift_write_string(&out, 1, "id");
        thrift_write_string(&out, 2, "secret");
        end_structs(&out, 2);
    }
    end_structs(&out, 2);
    return true;
}

static size_t give(NetTransport *transport, void *buffer, size_t capacity, G_GNUC_UNUSED NetWait wait,
                   G_GNUC_UNUSED GError **error)
{
    Server *server = (Server *)transport;
    size_t got = MIN(capacity, server->reply->len - server->taken);
    memcpy(buffer, server->reply->str + server->taken, got);
    server->taken += got;
    return got;
}

static void hang_up(NetTransport *transport)
{
    g_string_free(((Server *)transport)->reply, true);
}

static WireSession *open_session(Server *server)
{
    g_autoptr(HiveUrl) url = hive_url_parse("jdbc:hive2://unused", NULL);
    Hs2Session *session = g_new(Hs2Session, 1);
    *session = (Hs2Session){ .settings = hs2_settings_new(url, NULL),
                             .cookies = { .pairs = hive_pairs_new() },
                             .base.product = g_strdup("Hive"),
                             .turn = eventfd(1, EFD_NONBLOCK),
                             .client = thrift_client_new(&server->transport),
                             .cancellers = g_ptr_array_new(),
                             .closing = eventfd(0, EFD_NONBLOCK) };
    return &session->base;
}

static void check_blocks(Server *server, SQLHSTMT statement, SQLUSMALLINT column)
{
    static const SQLSMALLINT c_types[] = { SQL_C_CHAR, SQL_C_WCHAR, SQL_C_SLONG, SQL_C_SBIGINT, SQL_C_DOUBLE };
    SQLSMALLINT c_type = c_types[choose(server, G_N_ELEMENTS(c_types))];
    SQLLEN size = driver_type_c_size(c_type) ? (SQLLEN)driver_type_c_size(c_type) : 1 + choose(server, MAX_CELL);
    SQLULEN rows = 1 + choose(server, MAX_ROWS), fetched;
    g_autofree char *cells = g_malloc(rows * (size_t)size);
    SQLLEN lengths[MAX_ROWS], length;
    SQLUSMALLINT statuses[MAX_ROWS];
    SQLSetStmtAttr(statement, SQL_ATTR_ROW_ARRAY_SIZE, (void *)rows, 0);
    SQLSetStmtAttr(statement, SQL_ATTR_ROW_STATUS_PTR, statuses, 0);
    SQLSetStmtAttr(statement, SQL_ATTR_ROWS_FETCHED_PTR, &fetched, 0);
    g_assert_true(SQLBindCol(statement, column, c_type, cells, size, lengths) == SQL_SUCCESS);
    while (SQLFetch(statement) != SQL_NO_DATA) {
        for (size_t row = 0; row < fetched; row++) {
            char alone[MAX_CELL];
            SQLSetPos(statement, row + 1, SQL_POSITION, SQL_LOCK_NO_CHANGE);
            /* Asked for in this way, a value takes the general path, and not that of the block. */
            SQLRETURN status = SQLGetData(statement, column, SQL_ARD_TYPE, alone, size, &length);
            g_assert_true((status == SQL_ERROR) == (statuses[row] == SQL_ROW_ERROR));
            g_assert_true(status == SQL_ERROR || length == lengths[row]);
            if (status == SQL_SUCCESS && length > 0)
                g_assert_true(memcmp(alone, cells + row * (size_t)size, (size_t)length) == 0);
        }
    }
}

static void check_lent_rows(SQLHSTMT statement, size_t width)
{
    DriverBlock block;
    SQLSetStmtAttr(statement, DRIVER_ATTR_BLOCK, &block, SQL_IS_POINTER);
    while (SQLFetch(statement) != SQL_NO_DATA) {
        for (const DriverText *value = block.values; value < block.values + block.rows * width; value++)
            g_assert_true(!value->text || (!value->text[value->length] &&
                                           memchr(value->text + value->length, 0, DRIVER_READABLE_BYTES)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Server server = { { give, answer, hang_up }, data, size, .reply = g_string_new(NULL) };
    SQLHANDLE connection, statement;
    SQLAllocHandle(SQL_HANDLE_DBC, NULL, &connection);
    ((DriverConnection *)connection)->session = open_session(&server);
    ((DriverConnection *)connection)->engine = &sql_engine_hive;
    SQLAllocHandle(SQL_HANDLE_STMT, connection, &statement);
    SQLCHAR name[] = "t";
    uint8_t call = choose(&server, 6);
    g_assert_true((call == 0   ? SQLColumns(statement, NULL, 0, NULL, 0, NULL, 0, NULL, 0)
                   : call == 1 ? SQLTables(statement, NULL, 0, NULL, 0, NULL, 0, NULL, 0)
                   : call == 2 ? SQLPrimaryKeys(statement, NULL, 0, NULL, 0, name, SQL_NTS)
                               : SQLExecDirect(statement, name, SQL_NTS)) == SQL_SUCCESS);
    SQLSMALLINT width;
    SQLNumResultCols(statement, &width);
    if (call == 3)
        check_lent_rows(statement, (size_t)width);
    else
        check_blocks(&server, statement, 1 + choose(&server, (unsigned)width));
    SQLDisconnect(connection);
    SQLFreeHandle(SQL_HANDLE_DBC, connection);
    return 0;
}
