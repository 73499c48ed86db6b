/* What the client of a wire protocol, such as HiveServer2's, offers: sessions, and operations that run statements in
 * them. A client makes a WireSession and a WireOperation the first members of its own structures.
 *
 * The operations of one session may be used on different threads, but each by one thread at a time. */
#pragma once

#include "base/error.h"
#include "wire/profile.h"
#include "wire/result.h"

/* What is known once a session is open. It does not change, and the client owns the strings. */
typedef struct {
    char *product, *version; /* as the server gives them, such as "Apache Hive" and "4.0.1"; "" if it does not */
    const char *host;        /* the one that was reached, which service discovery may have chosen */
    const char *user;        /* whom statements run as; "" when the URL names nobody */
    const char *database;    /* the one that the session started in */
    int string_length;       /* the size to claim for text of unknown length, or 0 */
    bool keeps_column_names; /* the URL says how the server is to name columns, so the names are not to be changed */
} WireSession;

/* What the server said about a failure, beyond the error's message. */
typedef struct {
    char state[6]; /* its SQLSTATE, or "" */
    int code;
    char *trace; /* NULL when the message holds everything */
} WireFault;

/* Runs statements, one after another. */
typedef struct {
    /* For the caller to set. */
    double timeout; /* seconds for each call; 0 is no limit */
    DriverWatcher watcher;
    DriverLogReader log_reader;

    /* For the caller to read. */
    WireResult result;
    int64_t modified_rows; /* -1 when unknown */
    WireFault fault;
} WireOperation;

/* The catalog calls. Each has the arguments and the columns of the JDBC method that is named, with rows in any order.
 */
typedef enum {
    WIRE_LIST_CATALOGS,     /* getCatalogs; only for a server that has catalogs */
    WIRE_LIST_SCHEMAS,      /* getSchemas */
    WIRE_LIST_TABLES,       /* getTables, without its list of types */
    WIRE_LIST_COLUMNS,      /* getColumns */
    WIRE_LIST_PRIMARY_KEYS, /* getPrimaryKeys */
    WIRE_LIST_FOREIGN_KEYS, /* getCrossReference */
} WireListing;

enum { WIRE_LISTING_ARGUMENTS = 6 };

typedef enum { WIRE_CURRENT_CATALOG, WIRE_CURRENT_SCHEMA } WireName;

/* The memory that the vectors of one batch point into. */
typedef struct {
    void *memory;
    void (*free)(void *memory);
    size_t bytes;
} WireBatchMemory;

/* The calls are made for a statement or for a batch, and never for a row. */
typedef struct {
    /* The session may be NULL. Free its operations first. It takes a few seconds at most, whatever the server does. */
    void (*session_close)(WireSession *session);

    /* Whether the connection has failed, or the server has forgotten the session. It does not ask the server. */
    bool (*session_is_lost)(const WireSession *session);

    /* A copy of the name, or NULL when the session has none. The call is NULL where only the server knows. */
    char *(*current_name)(WireSession *session, WireName which);

    WireOperation *(*operation_new)(WireSession *session, GError **error);
    void (*operation_free)(WireOperation *operation);

    /* Closes any earlier statement, sends this one byte for byte, and polls until the result is described and can be
     * fetched. The watcher hears of progress meanwhile. A time-out or a cancel also stops it on the server. */
    bool (*execute)(WireOperation *operation, const char *sql, size_t length, GError **error);

    /* Likewise for a catalog call. An argument is NULL where none is given. A server that lacks the call gives
     * ERROR_NOT_FOUND. */
    bool (*list)(WireOperation *operation, WireListing listing, const char *const arguments[WIRE_LISTING_ARGUMENTS],
                 GError **error);

    /* Replaces the result's batch with the next, which has no rows only at the end. */
    bool (*fetch)(WireOperation *operation, GError **error);

    /* Hands over the current batch's memory, so that its vectors stay valid after the next fetch. */
    WireBatchMemory (*steal_batch)(WireOperation *operation);

    /* Makes a running call fail with ERROR_INTERRUPTED. It may be called from any thread, and does not wait. */
    void (*cancel)(WireOperation *operation);

    /* The timings of the last statement, and what the server knows of it unless it has been closed. */
    const DriverFacts *(*facts)(WireOperation *operation);

    /* Adds what the server says of the last statement's work, if anything. See DRIVER_ATTR_QUICK_PROFILE. */
    void (*profile)(WireOperation *operation, bool is_quick, WireProfile *profile);

    /* Releases the statement and its result, here and on the server. */
    void (*close)(WireOperation *operation);
} WireProtocol;
