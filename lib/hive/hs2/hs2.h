/* A client of HiveServer2's protocol, which Spark Thrift Server, Kyuubi and Impala also speak.
 *
 * Operations of one session may run on different threads, and take turns on its connection. */
#pragma once

#include "base/driver_attributes.h"
#include "hive/hs2/settings.h"
#include "net/thrift/reader.h"

typedef struct Hs2Session Hs2Session;

/* Fails with ERROR_CONNECT, ERROR_LOGIN, ERROR_USAGE, ERROR_NOT_FOUND (the database) or ERROR_FAILED (the server
 * refused the session, as for a setting). */
MUST_CHECK Hs2Session *hs2_session_open(const HiveUrl *url, GError **error);

/* Free its operations first. Takes a few seconds at most, whatever the server does. */
void hs2_session_close(Hs2Session *session);

/* Those of the server that was reached, which ZooKeeper may have chosen. */
const Hs2Settings *hs2_session_settings(const Hs2Session *session);

/* As the server gives them, such as "Apache Hive" and "4.0.1". */
const char *hs2_session_product(const Hs2Session *session);
const char *hs2_session_version(const Hs2Session *session);

bool hs2_session_is_hive(const Hs2Session *session);
bool hs2_session_lost(const Hs2Session *session);

/* The protocol's type numbers. */
typedef enum {
    HS2_BOOLEAN,
    HS2_TINYINT,
    HS2_SMALLINT,
    HS2_INT,
    HS2_BIGINT,
    HS2_FLOAT,
    HS2_DOUBLE,
    HS2_STRING,
    HS2_TIMESTAMP,
    HS2_BINARY,
    HS2_ARRAY,
    HS2_MAP,
    HS2_STRUCT,
    HS2_UNION,
    HS2_USER_DEFINED,
    HS2_DECIMAL,
    HS2_NULL,
    HS2_DATE,
    HS2_VARCHAR,
    HS2_CHAR,
    HS2_INTERVAL_YEAR_MONTH,
    HS2_INTERVAL_DAY_TIME,
    HS2_TIMESTAMP_LOCAL,
    HS2_TYPE_COUNT,
} Hs2Type;

typedef struct {
    char *name, *table; /* the table is "" unless the caller finds it in the name */
    Hs2Type type;
    int size, scale; /* a decimal's digits, or the characters of a char or varchar; else 0 */
    size_t longest;  /* the bytes of the longest string among the rows that were read ahead */

    ThriftValue values; /* the current batch: a list of numbers or of strings, whatever the type says */
    const uint8_t *nulls;
    size_t null_bytes; /* the bitmap may stop at the last NULL */
} Hs2Column;

static inline bool hs2_is_null(const Hs2Column *column, size_t row)
{
    return row / 8 < column->null_bytes && column->nulls[row / 8] >> row % 8 & 1;
}

/* The first row from `row` on that is NULL, or `end` if there is none before that. */
static inline size_t hs2_next_null(const Hs2Column *column, size_t row, size_t end)
{
    for (; row < end && row / 8 < column->null_bytes; row += 8 - row % 8) {
        unsigned bits = (unsigned)column->nulls[row / 8] >> row % 8;
        if (bits)
            return MIN(row + (size_t)__builtin_ctz(bits), end);
    }
    return end;
}

typedef struct {
    Hs2Column *columns;
    size_t width; /* 0 when the statement has no result set */
    size_t rows;  /* in the current batch */

    size_t stored_rows; /* those that were read ahead */
    bool all_stored;    /* they are all that there are, or all that were asked for */
} Hs2Result;

void hs2_result_clear(Hs2Result *result);

/* What the server said about a failure, beyond the error's message. */
typedef struct {
    char state[6]; /* its SQLSTATE, or "" */
    int code;
    char *trace; /* NULL when the message holds everything */
} Hs2Fault;

/* Names an operation or a session on the server. */
typedef struct {
    uint8_t guid[64], secret[64];
    size_t guid_length, secret_length; /* 0 when there is none */
    int kind;
    bool has_result;
} Hs2Handle;

/* Runs statements, one after another. */
typedef struct {
    /* For the caller to set. */
    double timeout; /* seconds for each call; 0 is no limit */
    DriverWatcher watcher;

    /* For the caller to read. */
    Hs2Result result;
    int64_t modified_rows; /* -1 when unknown */
    Hs2Fault fault;

    /* Private. */
    Hs2Session *session;
    int wake;
    NetWait wait;
    int64_t progress_due;
    Hs2Handle handle;
    ThriftMessage batch;
    const ThriftValue *row_set; /* inside `batch` */
    GArray *stored;             /* the batches that were read ahead, or NULL */
    size_t next_stored;
    size_t batch_limit;
    bool exhausted, fetch_failed;
    DriverFacts facts;
} Hs2Operation;

MUST_CHECK Hs2Operation *hs2_operation_new(Hs2Session *session, GError **error);
void hs2_operation_free(Hs2Operation *operation);

/* Runs one statement, sent byte for byte, until it has finished, and describes its result. A time-out or a cancel also
 * stops it on the server: at once, or, while Hive is compiling, as soon as Hive gives it a handle. */
MUST_CHECK bool hs2_execute(Hs2Operation *operation, const char *sql, size_t length, GError **error);

/* Likewise for a catalog call, such as GetColumns. The arguments are its fields from 2 on; NULL leaves one out. */
MUST_CHECK bool hs2_list(Hs2Operation *operation, const char *method, const char *const *arguments, int count,
                         GError **error);

/* Replaces the batch, which has no rows only at the end. */
MUST_CHECK bool hs2_fetch(Hs2Operation *operation, GError **error);

/* Once, and before the first hs2_fetch, stores batches until they pass either limit. hs2_fetch then gives those first.
 */
MUST_CHECK bool hs2_read_ahead(Hs2Operation *operation, size_t most_bytes, size_t most_rows, GError **error);

/* Makes the stored batch with that row the current one, and returns the row's index in it. Rows count from 0, and
 * `stored_rows` stands for the end. */
size_t hs2_seek(Hs2Operation *operation, size_t row);

/* From any thread, makes a running call fail with ERROR_INTERRUPTED. */
void hs2_cancel(Hs2Operation *operation);

/* Asks the server for what it knows of the last statement, unless that has been closed. */
const DriverFacts *hs2_facts(Hs2Operation *operation);

/* Releases the statement and its result, here and on the server. */
void hs2_close(Hs2Operation *operation);
