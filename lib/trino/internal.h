/* What the files behind trino.h share. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "trino/page.h"
#include "trino/state.h"
#include "trino/trino.h"

typedef struct {
    WireSession base;
    TrinoSettings *settings;
    atomic_bool is_lost;  /* the latest request got no answer */
    pthread_mutex_t lock; /* for the fields below */
    TrinoState state;
    HttpChannel *spare; /* with its connection open, for the next statement; may be NULL */
} TrinoSession;

/* ---- exchange.c: one request, and its repeats */

typedef struct {
    TrinoSession *session;
    HttpChannel *channel; /* NULL until the first request */
    const char *method;   /* of the request under way; NULL when there is none */
    char *url;
    const char *body; /* borrowed */
    size_t length;
} TrinoExchange;

/* Abandons any earlier request, and starts this one. A `url` from a page is checked first. Only a POST has a body. */
MUST_CHECK bool trino_exchange_start(TrinoExchange *exchange, const char *method, const char *url, const char *body,
                                     size_t length, GError **error);

/* Waits for a reply of success, and makes the request again where the protocol asks for that. The reply lasts until
 * the next request. */
MUST_CHECK const HttpChannelReply *trino_exchange_finish(TrinoExchange *exchange, NetWait wait, GError **error);

/* Gives the channel back to the session. */
void trino_exchange_end(TrinoExchange *exchange);

/* The reply to a GET of something that the session can do without, or NULL. */
char *trino_exchange_ask(TrinoSession *session, const char *path, double seconds);

/* ---- operation.c */

WireOperation *trino_operation_new(WireSession *session, GError **error);
void trino_operation_free(WireOperation *base);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WireOperation, trino_operation_free)
bool trino_operation_execute(WireOperation *base, const char *sql, size_t length, GError **error);
bool trino_operation_list(WireOperation *base, WireListing listing, const char *const arguments[WIRE_LISTING_ARGUMENTS],
                          GError **error);
bool trino_operation_fetch(WireOperation *base, GError **error);
WireBatchMemory trino_operation_steal_batch(WireOperation *base);
void trino_operation_cancel(WireOperation *base);
const DriverFacts *trino_operation_facts(WireOperation *base);
void trino_operation_profile(WireOperation *base, bool is_quick, WireProfile *profile);
void trino_operation_close(WireOperation *base);

/* ---- listing.c */

/* The query for a catalog call, or NULL when the servers have none for it. */
char *trino_listing_query(WireListing call, const char *const arguments[WIRE_LISTING_ARGUMENTS]);
