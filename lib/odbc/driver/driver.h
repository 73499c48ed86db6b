/* The ODBC driver's handles. The driver manager checks arguments and the order of calls, and maps ODBC 2's to these. */
#pragma once

#include "odbc/driver/value.h"

typedef struct {
    char state[6];
    int native;
    char *message;
    SQLLEN row;
    SQLINTEGER column;
} Diagnostic;

/* The first member of every handle. */
typedef struct {
    pthread_mutex_t lock;
    GArray *diagnostics;
} Handle;

typedef struct {
    Handle handle;
    SQLINTEGER version;
} Environment;

typedef struct {
    Handle handle;
    Hs2Session *session;
    char *data_source;
    GPtrArray *statements, *descriptors; /* the descriptors that the application allocated */
    SQLULEN login_timeout;
    bool has_login_timeout, wants_transactions, is_odbc_2;
    _Atomic bool changed;  /* since the last commit */
    _Atomic uint64_t runs; /* counts the statements sent */
} Connection;

/* A descriptor's record. */
typedef struct {
    SQLSMALLINT type; /* concise */
    SQLSMALLINT precision, scale, direction;
    bool has_scale;
    SQLULEN size;
    SQLLEN capacity;
    char *data;
    SQLLEN *length, *indicator;
} Binding;

typedef struct Statement Statement;

typedef struct {
    Handle handle;
    Connection *connection;
    Statement *owner; /* NULL for one that the application allocated */
    GArray *bindings; /* column or parameter 1 comes first */
    SQLULEN array_size;
    SQLINTEGER bind_type;
    SQLLEN *offset;
    SQLUSMALLINT *statuses;
    SQLULEN *processed;
} Descriptor;

/* Rows that the driver holds itself. */
typedef struct {
    NetBuffer values, texts;
} Table;

/* What is known of the lengths in columns whose type has no size. */
typedef enum {
    SIZES_UNKNOWN,
    SIZES_EXACT,     /* every row has been seen */
    SIZES_ESTIMATED, /* only the first rows have */
    SIZES_GENEROUS,  /* likewise, and the program binds whatever size it is given, or a tiny one for 0 */
} Sizes;

typedef struct {
    const Hs2Result *result; /* NULL when closed. The server's current batch, or `local` */
    Hs2Result local;         /* describes a catalog function's rows, which are in `table` */
    Table table;             /* else, the rows of the rowset that came in earlier batches */
    size_t next;             /* in the batch, the first row after the rowset */
    size_t rowset_size, held_rows, position;
    size_t rows_before;
    bool started; /* a fetch has been made */
    bool scrolls; /* it is static, and holds all its rows */
    Sizes sizes;
    bool incomplete;     /* rows were lost for want of memory */
    size_t piece_column; /* the one that SQLGetData read last, from 1 */
    Pieces pieces;
} Cursor;

static inline bool cursor_is_local(const Cursor *cursor)
{
    return cursor->result == &cursor->local;
}

typedef enum {
    PARAMETER_PLAIN,        /* nothing is known: it is described as text, and takes the type of its value */
    PARAMETER_STORED,       /* an INSERT puts it in a column, whose type it has */
    PARAMETER_ROW_COUNT,    /* it follows LIMIT or OFFSET, which take only a bare integer */
    PARAMETER_COMPARED,     /* it is compared with a column whose type has not been looked up */
    PARAMETER_EXACT_NUMBER, /* that column is a BIGINT or DECIMAL, which Hive will not compare with text */
    PARAMETER_BOOLEAN,      /* that column is a BOOLEAN, which on Hive equals no word */
} ParameterRole;

typedef struct {
    ParameterRole role;
    bool described;   /* the application has asked for its type */
    Hs2Column column; /* the type, size and scale that it is described with */
} Parameter;

struct Statement {
    Handle handle;
    Connection *connection;
    Hs2Operation *operation;
    Descriptor own_rows, own_parameters, row_types, parameter_types; /* ODBC's ARD, APD, IRD and IPD */
    Descriptor *rows, *parameters;
    SQLULEN max_rows;
    SQLULEN extended_rowset_size; /* for SQLExtendedFetch */
    bool wants_static_cursor;
    bool sends_verbatim; /* SQL_ATTR_NOSCAN */
    DriverBlock *block;  /* the application's, or NULL */
    char *cursor_name;

    GString *sql; /* NULL after a catalog function */
    size_t markers;
    Parameter *parameter_list; /* one for each marker; NULL until parameter_types_find */
    bool is_prepared;          /* by SQLPrepare, so it can run again */
    bool gave_sizes;           /* the application has asked for a column's size */
    bool described;            /* the columns are known, or known not to exist */
    bool ran_early;            /* the open result was made only to describe the prepared statement */
    uint64_t run;              /* the connection's count when that was */
    int64_t ran_at;
    SQLLEN row_count;

    GPtrArray *streamed; /* while SQLPutData is awaited: a GString, or NULL, for each parameter so far */

    Cursor cursor;
};

/* ---- handles.c */

static inline Handle *handle_enter(void *handle)
{
    Handle *entered = handle;
    pthread_mutex_lock(&entered->lock);
    if (entered->diagnostics->len > 0)
        g_array_set_size(entered->diagnostics, 0);
    return entered;
}

static inline void handle_leave(Handle **handle)
{
    pthread_mutex_unlock(&(*handle)->lock);
}

/* Starts an ODBC function: declares `name`, locks it until the function returns, and clears its diagnostics. */
#define ENTER(Type, name, raw)                                                                                         \
    if (!(raw))                                                                                                        \
        return SQL_INVALID_HANDLE;                                                                                     \
    __attribute__((cleanup(handle_leave))) Handle *entered = handle_enter(raw);                                        \
    Type *name = (Type *)entered /* NOLINT(bugprone-macro-parentheses) */

/* Frees what the connection's session leaves behind. */
void connection_free_children(Connection *connection);

/* ---- diagnostics.c */

void diagnostic_clear(void *diagnostic);

/* Adds a record. Returns SQL_SUCCESS_WITH_INFO for a state of class 01, and otherwise SQL_ERROR. */
SQLRETURN report(void *handle, const char *state, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* `row` and `column` count from 1; `noun` is "column" or "parameter". An exact outcome gives SQL_SUCCESS. */
SQLRETURN report_outcome(Statement *statement, Outcome outcome, const char *noun, size_t row, size_t column);

/* These take over the error. */
SQLRETURN report_connect_error(Connection *connection, GError *error);
SQLRETURN report_statement_error(Statement *statement, GError *error);

/* ---- text.c: narrow text is UTF-8, and wide text UTF-16 */

typedef enum { NARROW, WIDE, WIDE_IN_BYTES } Encoding;

/* NULL for a NULL text, and for wide text that is malformed. The length may be SQL_NTS. */
GString *text_read(const void *text, SQLLEN length, Encoding encoding);
char *text_dup(const void *text, SQLLEN length, Encoding encoding);

typedef struct {
    const void *text;
    SQLSMALLINT length;
} TextIn;

typedef struct {
    void *buffer;
    SQLLEN capacity;
    Encoding encoding;
    SQLSMALLINT *length;
    SQLINTEGER *long_length;
} TextOut;

/* Text that does not fit is cut, which is reported on the handle unless that is NULL. */
SQLRETURN text_write(void *handle, const char *text, TextOut out);

/* ---- descriptor.c */

/* Adds records up to that number, which counts from 1. */
Binding *descriptor_binding(Descriptor *descriptor, size_t number);

/* The bytes from one row of a binding's data to the next. */
size_t descriptor_stride(const Descriptor *descriptor, const Binding *binding, SQLSMALLINT c_type);

/* The buffers of a binding for one row of its array; `c_type` is what SQL_C_DEFAULT stands for. */
Target descriptor_target(const Descriptor *descriptor, const Binding *binding, SQLSMALLINT c_type, size_t row);

/* A number goes to out.buffer, in the size that its field has. */
SQLRETURN descriptor_get(Descriptor *descriptor, int record, int id, TextOut out);
SQLRETURN descriptor_set(Descriptor *descriptor, int record, int id, SQLLEN value);

/* Stores an SQLSMALLINT, SQLINTEGER or SQLLEN, unless `to` is NULL. */
void number_write(void *to, size_t size, SQLLEN number);

/* ---- names.c */

/* Moves the table out of each column name that Hive wrote as table.column. */
void names_split(Hs2Result *result, const Hs2Session *session, const GString *sql);

/* ---- sizes.c */

/* Reads ahead in an open result to find the sizes that its types leave open, if that is still possible. */
SQLRETURN sizes_measure(Statement *statement);

ColumnType statement_column_type(const Statement *statement, size_t index);

/* Whether the application made a bound buffer as large as the driver said that the column needs. It then has no reason
 * to look for values that were cut. */
bool sizes_were_trusted(const Statement *statement, size_t index, const Target *target);

/* ---- columns.c */

/* A field of the result's description: a text if `*text` is set, else a number. */
SQLRETURN column_field(Statement *statement, void *handle, int column, int field, const char **text, SQLLEN *number);

/* ---- execute.c, parameters.c, parameter_types.c */

/* Closes the cursor, and forgets the statement's text and what was learnt about it. */
void statement_forget(Statement *statement);

/* Fills in `parameter_list`. For an INSERT, that takes a query. */
SQLRETURN parameter_types_find(Statement *statement);

/* Gives each PARAMETER_COMPARED its final role, which takes a query. */
SQLRETURN parameter_types_find_compared(Statement *statement);

/* Makes the columns of a prepared statement known. */
SQLRETURN statement_describe(Statement *statement);

/* The statement with one set of parameters written in; for `all_null`, NULLs. NULL after a reported failure. */
GString *parameters_substitute(Statement *statement, size_t set, bool all_null);

/* The buffers of a parameter, which counts from 0. */
Target parameter_source(Statement *statement, size_t set, size_t index);

bool parameter_is_streamed(const Target *source);

/* The bytes of a value whose length is given as ODBC does; negative when that makes no sense. */
SQLLEN parameter_length(SQLSMALLINT c_type, const void *data, SQLLEN length);

/* ---- table.c: values are numbered from 0, row after row */

MUST_CHECK bool table_append(Table *table, Value value, GError **error);

/* Its text lasts until the table changes. */
Value table_get(const Table *table, size_t index);

/* `keys` are column numbers from 1, and end with 0. */
void table_sort(Table *table, size_t width, const int *keys);

/* The first keeps the memory, and the second frees it. */
void table_empty(Table *table);
void table_clear(Table *table);

/* ---- block.c */

/* Gives at most `most` rows from `first` on, and none only if there are none. They point into `memory` and the batch.
 */
MUST_CHECK bool block_lend(DriverBlock *block, NetBuffer *memory, const Hs2Result *batch, size_t first, size_t most,
                           GError **error);

/* ---- fetch.c */

/* Closes the cursor, and the statement on the server. */
void cursor_close(Statement *statement);

/* Fetches the next rowset. */
SQLRETURN cursor_fetch(Statement *statement);

static inline size_t cursor_row_limit(const Statement *statement)
{
    return statement->max_rows ? statement->max_rows : SIZE_MAX;
}

/* ---- scroll.c */

/* Reads all the rows of the result that has just been opened. After a failure, it is closed. */
SQLRETURN scroll_open(Statement *statement);
