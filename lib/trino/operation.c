/* Running a statement. The next page is asked for as soon as one has been read, so the server works on it while the
 * application uses the rows. */
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json_scan.h"
#include "trino/internal.h"
#include "trino/profile.h"

G_STATIC_ASSERT((int)JSON_SCAN_PADDING * 2 <= (int)HTTP_CHANNEL_PADDING);

#define CANCEL_SECONDS 1.0
#define PROFILE_SECONDS 10.0
#define REPORT_SECONDS 0.25

typedef struct {
    WireOperation base;
    int wake; /* an eventfd, which a cancel makes readable */
    NetWait wait;
    TrinoExchange exchange;
    TrinoPages pages;
    size_t held_rows; /* of the page that ended the execution, which the first fetch gives */
    GError *failure;  /* that ended the rows early, which each later fetch repeats */
    DriverFacts facts;
    int64_t reported_at;
} Operation;

WireOperation *trino_operation_new(WireSession *session, GError **error)
{
    int wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (wake < 0) {
        error_set_errno(error, "cannot make a statement");
        return NULL;
    }
    Operation *operation = g_new(Operation, 1);
    *operation = (Operation){ .base.modified_rows = -1, .wake = wake, .exchange.session = (TrinoSession *)session };
    return &operation->base;
}

void trino_operation_free(WireOperation *base)
{
    Operation *operation = (Operation *)base;
    if (!operation)
        return;
    trino_operation_close(base);
    close(operation->wake);
    g_free(base->fault.trace);
    g_free(operation);
}

void trino_operation_cancel(WireOperation *base)
{
    eventfd_write(((Operation *)base)->wake, 1);
}

/* ---- Pages */

/* Stops the statement on the server, unless it has ended. If that fails, the server abandons it after five minutes. */
static void stop(Operation *operation)
{
    g_autofree char *uri = g_steal_pointer(&operation->pages.next_uri);
    if (uri && trino_exchange_start(&operation->exchange, "DELETE", uri, NULL, 0, NULL)) {
        G_GNUC_UNUSED const void *reply =
            trino_exchange_finish(&operation->exchange, net_wait(CANCEL_SECONDS, -1), NULL);
    }
    trino_exchange_end(&operation->exchange);
}

static bool read_page(Operation *operation, GError **error)
{
    TrinoPages *pages = &operation->pages;
    TrinoSession *session = operation->exchange.session;
    const HttpChannelReply *reply = trino_exchange_finish(&operation->exchange, operation->wait, error);
    if (!reply ||
        !trino_pages_read(pages, (const char *)reply->body.data, reply->body.length, &operation->base.result, error))
        return false;
    pthread_mutex_lock(&session->lock);
    trino_state_update(&session->state, reply->headers);
    pthread_mutex_unlock(&session->lock);
    if (pages->error)
        return trino_pages_report_failure(pages, &operation->base.fault, error);
    if (!pages->next_uri) {
        trino_exchange_end(&operation->exchange);
        return true;
    }
    /* A server that always answers at once would never let a wait notice its limits. */
    if (g_get_monotonic_time() >= operation->wait.deadline)
        return fail(error, ERROR_TIMEOUT, "out of time");
    if (eventfd_read(operation->wake, &(eventfd_t){ 0 }) == 0)
        return fail(error, ERROR_INTERRUPTED, "interrupted");
    return trino_exchange_start(&operation->exchange, "GET", pages->next_uri, NULL, 0, error);
}

/* Forgets any earlier cancel, and starts the time limit. */
static void begin_call(Operation *operation)
{
    eventfd_read(operation->wake, &(eventfd_t){ 0 });
    operation->wait = net_wait(operation->base.timeout, operation->wake);
}

/* Takes over `cause`, stops the statement, and returns false. */
static bool fail_call(Operation *operation, GError *cause, GError **error)
{
    stop(operation);
    operation->base.result.rows = 0;
    if (error_is(cause, ERROR_INTERRUPTED))
        error_set(&operation->failure, ERROR_INTERRUPTED, "the statement was cancelled");
    else if (error_is(cause, ERROR_TIMEOUT))
        error_set(&operation->failure, ERROR_TIMEOUT, "the statement ran out of time, and was cancelled");
    else
        operation->failure = g_error_copy(cause);
    g_error_free(cause);
    g_propagate_error(error, g_error_copy(operation->failure));
    return false;
}

/* ---- Executing */

static void report_progress(Operation *operation)
{
    const DriverWatcher *watcher = &operation->base.watcher;
    if (!watcher->report || clock_seconds_since(operation->reported_at) < REPORT_SECONDS)
        return;
    operation->reported_at = g_get_monotonic_time();
    DriverProgress progress = trino_pages_progress(&operation->pages);
    if (progress.tasks > 0)
        watcher->report(&progress, watcher->context);
}

/* A statement that changes something is followed to its end, since it commits only there. */
static bool await_result(Operation *operation, int64_t start, GError **error)
{
    const TrinoPages *pages = &operation->pages;
    do {
        bool was_described = pages->is_described;
        if (!read_page(operation, error))
            return false;
        if (!was_described)
            operation->facts.compile_seconds = clock_seconds_since(start);
        report_progress(operation);
    } while (pages->next_uri && (pages->is_update || operation->base.result.rows == 0));
    return true;
}

bool trino_operation_execute(WireOperation *base, const char *sql, size_t length, GError **error)
{
    Operation *operation = (Operation *)base;
    trino_operation_close(base);
    begin_call(operation);
    g_free(base->fault.trace);
    base->fault = (WireFault){ 0 };
    base->modified_rows = -1;
    operation->facts = (DriverFacts){ .progress = trino_pages_progress(&operation->pages) };
    int64_t start = operation->reported_at = g_get_monotonic_time();

    GError *cause = NULL;
    g_autofree char *url = g_strconcat(operation->exchange.session->settings->origin, "/v1/statement", NULL);
    bool has_result = trino_exchange_start(&operation->exchange, "POST", url, sql, length, &cause) &&
                      await_result(operation, start, &cause);
    operation->facts.execute_seconds = clock_seconds_since(start) - operation->facts.compile_seconds;
    if (!has_result || operation->pages.is_update)
        wire_result_clear(&base->result);
    if (!has_result)
        return fail_call(operation, cause, error);
    if (json_is_integer(operation->pages.update_count))
        base->modified_rows = MAX(json_integer_value(operation->pages.update_count), -1);
    operation->held_rows = base->result.rows;
    base->result.rows = 0;
    return true;
}

bool trino_operation_list(WireOperation *base, WireListing listing, const char *const arguments[WIRE_LISTING_ARGUMENTS],
                          GError **error)
{
    g_autofree char *query = trino_listing_query(listing, arguments);
    if (!query)
        return fail(error, ERROR_NOT_FOUND, "the server has no such catalog call");
    return trino_operation_execute(base, query, strlen(query), error);
}

/* ---- Fetching */

bool trino_operation_fetch(WireOperation *base, GError **error)
{
    Operation *operation = (Operation *)base;
    base->result.rows = operation->held_rows;
    operation->held_rows = 0;
    if (operation->failure) {
        g_propagate_error(error, g_error_copy(operation->failure));
        return false;
    }
    begin_call(operation);
    int64_t start = g_get_monotonic_time();
    GError *cause = NULL;
    while (base->result.rows == 0 && operation->pages.next_uri) {
        if (!read_page(operation, &cause))
            return fail_call(operation, cause, error);
    }
    operation->facts.fetch_seconds += clock_seconds_since(start);
    return true;
}

WireBatchMemory trino_operation_steal_batch(WireOperation *base)
{
    return trino_rows_hand_over(g_steal_pointer(&((Operation *)base)->pages.rows));
}

const DriverFacts *trino_operation_facts(WireOperation *base)
{
    Operation *operation = (Operation *)base;
    if (operation->pages.id) {
        g_strlcpy(operation->facts.query_id, operation->pages.id, sizeof operation->facts.query_id);
        operation->facts.progress = trino_pages_progress(&operation->pages);
    }
    return &operation->facts;
}

/* A gateway or the server's access rules may refuse the request, which leaves what the pages have told. */
void trino_operation_profile(WireOperation *base, bool is_quick, WireProfile *profile)
{
    Operation *operation = (Operation *)base;
    const TrinoPages *pages = &operation->pages;
    if (!pages->id || !pages->statistics || pages->next_uri || operation->failure)
        return;
    trino_profile_read_statistics(profile, pages->statistics);
    g_autofree char *id = g_uri_escape_string(pages->id, NULL, false);
    g_autofree char *path = g_strconcat("/v1/query/", id, is_quick ? "?pruned=true" : NULL, NULL);
    g_autofree char *reply = trino_exchange_ask(operation->exchange.session, path, PROFILE_SECONDS);
    if (reply)
        trino_profile_read_query(profile, reply);
}

void trino_operation_close(WireOperation *base)
{
    Operation *operation = (Operation *)base;
    stop(operation);
    trino_pages_clear(&operation->pages);
    wire_result_clear(&base->result);
    g_clear_error(&operation->failure);
    operation->held_rows = 0;
}
