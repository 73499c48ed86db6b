#include "hive/hs2/internal.h"

#include <math.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"

enum {
    STATE_RUNNING = 1,
    STATE_FINISHED,
    STATE_CANCELLED,
    STATE_CLOSED,
    STATE_ERROR,
    STATE_UNKNOWN,
    STATE_TIMED_OUT = 8
};
enum { FETCH_NEXT = 0, MAX_REASON_BYTES = 4096 };

/* Batches grow to Hive's own limit, as far as the length of the rows allows. Longer ones leave the processor's cache.
 */
enum { FIRST_BATCH_ROWS = 1000, LARGEST_BATCH_ROWS = 10000, BATCH_BYTES = 2 << 20 };

/* Servers hold a status call for five seconds, so one that is silent for this long has hung. */
enum { STATUS_SILENCE_SECONDS = 300 };

static const DriverFacts no_facts = { .progress = { 0, -1, -1, -1, -1, -1 } };

static NetWait until(NetWait wait, int64_t deadline)
{
    return (NetWait){ MIN(wait.deadline, deadline), wait.wake };
}

Hs2Operation *hs2_operation_new(Hs2Session *session, GError **error)
{
    int wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (wake < 0) {
        error_set_errno(error, "cannot make a statement");
        return NULL;
    }
    Hs2Operation *operation = g_new(Hs2Operation, 1);
    *operation = (Hs2Operation){ .session = session, .wake = wake, .modified_rows = -1, .facts = no_facts };
    return operation;
}

void hs2_operation_free(Hs2Operation *operation)
{
    if (!operation)
        return;
    hs2_close(operation);
    thrift_message_clear(&operation->batch);
    close(operation->wake);
    g_free(operation->fault.trace);
    g_free(operation);
}

void hs2_cancel(Hs2Operation *operation)
{
    eventfd_write(operation->wake, 1);
}

/* Starts the clock and the turn of a public call, and forgets any cancel or failure that came before it. */
static bool begin(Hs2Operation *operation, double seconds, GError **error)
{
    eventfd_read(operation->wake, &(eventfd_t){ 0 });
    operation->wait = net_wait(seconds, operation->wake);
    g_free(operation->fault.trace);
    operation->fault = (Hs2Fault){ 0 };
    return hs2_take_turn(operation->session, operation->wait, error);
}

/* Ends the turn of a public call, and passes on its failure, if any. */
static bool conclude(Hs2Operation *operation, GError *cause, GError **error)
{
    bool timed_out = error_is(cause, ERROR_TIMEOUT), cancelled = error_is(cause, ERROR_INTERRUPTED);
    if (timed_out || cancelled) {
        hs2_abandon(operation);
        g_error_free(cause);
        return cancelled ? fail(error, ERROR_INTERRUPTED, "the statement was cancelled")
                         : fail(error, ERROR_TIMEOUT, "the statement ran out of time, and was cancelled");
    }
    if (error_is(cause, ERROR_LOST))
        operation->session->expired = true;
    hs2_end_turn(operation->session);
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

/* Makes a call on the main connection. During a status call, progress is reported. */
static const ThriftValue *exchange(Hs2Operation *operation, ThriftWriter *request, bool is_status, GError **error)
{
    ThriftClient *client = operation->session->client;
    int silence_ms = operation->session->settings->silence_ms;
    double silence = silence_ms ? silence_ms / 1000.0 : is_status ? STATUS_SILENCE_SECONDS : 0;
    NetWait wait = until(operation->wait, net_wait(silence, -1).deadline);
    if (!hs2_call_send(client, request, wait, error))
        return NULL;
    for (;;) {
        g_autoptr(GError) cause = NULL;
        if (is_status)
            hs2_progress_tick(operation);
        const ThriftValue *result =
            thrift_call_receive(client, is_status ? until(wait, operation->progress_due) : wait, &cause);
        if (result)
            return hs2_response(result, &operation->fault, error);
        int64_t now = g_get_monotonic_time();
        if (!error_is(cause, ERROR_TIMEOUT) || now >= operation->wait.deadline) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        if (now >= wait.deadline) {
            thrift_client_break(client);
            error_set(error, ERROR_LOST, "the server was silent for %g s; socketTimeout sets this limit", silence);
            return NULL;
        }
    }
}

/* Most servers hold a call until they have news, and then any pause would be added to a timing. This pauses only when
 * the call at `asked` came straight back: for 1 ms at first, for 10 ms after a second, and later for a thousandth of
 * the time since `start`. It also notices a cancel or a deadline that no wait has. */
static bool pace(Hs2Operation *operation, int64_t start, int64_t asked, GError **error)
{
    int64_t age = asked - start, interval = MAX(CLAMP(age / 100, 1000, 10000), age / 1000);
    g_autoptr(GError) cause = NULL;
    if (net_poll(-1, 0, until(operation->wait, asked + interval), &cause) ||
        (error_is(cause, ERROR_TIMEOUT) && g_get_monotonic_time() < operation->wait.deadline))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool report_cancel(const ThriftValue *status, GError **error)
{
    g_autofree char *reason = thrift_excerpt(thrift_field(status, 5), MAX_REASON_BYTES);
    bool has_reason = reason && *reason;
    return fail(error, ERROR_FAILED, "the statement was cancelled on the server%s%s", has_reason ? ": " : "",
                has_reason ? reason : "");
}

static bool await_finish(Hs2Operation *operation, GError **error)
{
    int64_t start = g_get_monotonic_time();
    operation->progress_due = operation->watcher.report ? start + HS2_PROGRESS_MICROSECONDS : NET_FOREVER;
    operation->session->progress_stale = true;
    for (;;) {
        int64_t asked = g_get_monotonic_time();
        ThriftWriter *request = hs2_call_begin(operation->session->client, "GetOperationStatus", &operation->handle);
        const ThriftValue *status = exchange(operation, request, true, error);
        if (!status)
            return false;
        /* The state is optional, and Hive's own client then asks again. */
        switch (thrift_field(status, 2) ? thrift_int(thrift_field(status, 2)) : STATE_RUNNING) {
        case STATE_FINISHED:
            operation->handle.has_result |= thrift_int(thrift_field(status, 9)) != 0;
            operation->modified_rows = thrift_field(status, 11) ? MAX(thrift_int(thrift_field(status, 11)), -1) : -1;
            return true;
        case STATE_ERROR:
            return hs2_report_failure(status, &operation->fault, error);
        case STATE_TIMED_OUT:
            return fail(error, ERROR_TIMEOUT, "the server's time limit passed");
        case STATE_CANCELLED:
        case STATE_CLOSED:
            return report_cancel(status, error);
        case STATE_UNKNOWN:
            return fail(error, ERROR_FAILED, "the server does not know what became of the statement");
        default:
            if (!pace(operation, start, asked, error))
                return false;
        }
    }
}

static bool describe(Hs2Operation *operation, GError **error)
{
    const Hs2Session *session = operation->session;
    ThriftWriter *request = hs2_call_begin(session->client, "GetResultSetMetadata", &operation->handle);
    const ThriftValue *response = exchange(operation, request, false, error);
    return response && hs2_result_describe(&operation->result, thrift_field(response, 2), error);
}

static bool run(Hs2Operation *operation, ThriftWriter *request, GError **error)
{
    GError *cause = NULL;
    int64_t start = g_get_monotonic_time();
    const ThriftValue *response = exchange(operation, request, false, &cause);
    operation->facts.compile_seconds = seconds_since(start);
    if (response && hs2_handle_read(&operation->handle, thrift_field(response, 2), &cause)) {
        if (await_finish(operation, &cause) && operation->handle.has_result)
            describe(operation, &cause);
        operation->facts.execute_seconds = seconds_since(start) - operation->facts.compile_seconds;
    }
    return conclude(operation, cause, error);
}

static bool prepare(Hs2Operation *operation, GError **error)
{
    hs2_close(operation);
    operation->facts = no_facts;
    operation->modified_rows = -1;
    operation->exhausted = operation->fetch_failed = false;
    operation->batch_limit = FIRST_BATCH_ROWS;
    return begin(operation, operation->timeout, error);
}

bool hs2_execute(Hs2Operation *operation, const char *sql, size_t length, GError **error)
{
    if (!prepare(operation, error))
        return false;
    ThriftWriter *request = hs2_call_begin(operation->session->client, "ExecuteStatement", &operation->session->handle);
    thrift_write_binary(request, 2, sql, length);
    thrift_write_bool(request, 4, true);
    /* The server's own limit stops the statement even if this process dies. */
    thrift_write_i64(request, 5, (int64_t)ceil(operation->timeout));
    return run(operation, request, error);
}

bool hs2_list(Hs2Operation *operation, const char *method, const char *const *arguments, int count, GError **error)
{
    if (!prepare(operation, error))
        return false;
    ThriftWriter *request = hs2_call_begin(operation->session->client, method, &operation->session->handle);
    for (int i = 0; i < count; i++)
        thrift_write_string(request, 2 + i, arguments[i]);
    return run(operation, request, error);
}

bool hs2_await(Hs2Operation *operation, const Hs2Handle *handle, GError **error)
{
    if (!prepare(operation, error))
        return false;
    operation->handle = *handle;
    GError *cause = NULL;
    await_finish(operation, &cause);
    return conclude(operation, cause, error);
}

/* Hive always denies having more rows and caps batches silently, while Impala sends empty batches before the end. So
 * only an empty batch that promises no more is the end. */
static bool fetch_batch(Hs2Operation *operation, int64_t start, GError **error)
{
    const Hs2Session *session = operation->session;
    Hs2Result *result = &operation->result;
    /* The last batch is done with. Its memory is still in the processor's cache, so the next one goes there. */
    thrift_client_keep_result(session->client, &operation->batch);
    for (;;) {
        int64_t asked = g_get_monotonic_time(), wanted = session->settings->fetch_rows;
        ThriftWriter *request = hs2_call_begin(session->client, "FetchResults", &operation->handle);
        thrift_write_i32(request, 2, FETCH_NEXT);
        thrift_write_i64(request, 3, wanted ? wanted : (int64_t)operation->batch_limit);
        const ThriftValue *response = exchange(operation, request, false, error);
        if (!response || !hs2_result_load(result, thrift_field(response, 3), error))
            return false;
        if (result->rows > 0) {
            thrift_client_keep_result(session->client, &operation->batch);
            operation->row_set = thrift_field(response, 3);
            size_t fitting = BATCH_BYTES * result->rows / operation->batch.bytes.length;
            operation->batch_limit = CLAMP(fitting, 1, LARGEST_BATCH_ROWS);
            return true;
        }
        bool is_last = !thrift_int(thrift_field(response, 2)) &&
                       thrift_int(thrift_field(thrift_field(response, 1), 1)) != HS2_STILL_EXECUTING;
        if (is_last) {
            operation->exhausted = thrift_field(response, 3) != NULL;
            return operation->exhausted ||
                   fail(error, ERROR_PROTOCOL, "the reply has no rowset, so rows may be missing");
        }
        if (!pace(operation, start, asked, error))
            return false;
    }
}

bool hs2_fetch_from_server(Hs2Operation *operation, GError **error)
{
    operation->result.rows = 0;
    if (operation->exhausted)
        return true;
    /* A fetch cannot be repeated: the rows of the one that failed, or that the caller held, would be skipped. */
    if (!operation->handle.guid_length || operation->fetch_failed)
        return fail(error, ERROR_FAILED, "the rest of the result was lost in an earlier failure");
    operation->fetch_failed = true;
    if (!begin(operation, operation->timeout, error))
        return false;
    int64_t start = g_get_monotonic_time();
    GError *cause = NULL;
    operation->fetch_failed = !fetch_batch(operation, start, &cause);
    operation->facts.fetch_seconds += seconds_since(start);
    return conclude(operation, cause, error);
}

/* Ends a turn of calls whose failure changes no result. */
static void end_tidying(Hs2Operation *operation)
{
    if (thrift_client_pending(operation->session->client))
        hs2_abandon(operation);
    else
        hs2_end_turn(operation->session);
}

const DriverFacts *hs2_facts(Hs2Operation *operation)
{
    if (!operation->handle.guid_length || !begin(operation, HS2_TIDY_SECONDS, NULL))
        return &operation->facts;
    ThriftClient *client = operation->session->client;
    thrift_end_struct(hs2_call_begin(client, "GetQueryId", &operation->handle));
    g_autofree char *id =
        thrift_excerpt(thrift_field(thrift_field(thrift_call(client, operation->wait, NULL), 0), 1), HS2_MAX_WORD);
    g_strlcpy(operation->facts.query_id, id ? id : "", sizeof operation->facts.query_id);
    if (!thrift_client_pending(client)) {
        ThriftWriter *request = hs2_call_begin(client, "GetOperationStatus", &operation->handle);
        thrift_write_bool(request, 2, true);
        hs2_progress_read(&operation->facts.progress, hs2_call(client, request, operation->wait, NULL));
    }
    end_tidying(operation);
    return &operation->facts;
}

void hs2_close(Hs2Operation *operation)
{
    /* This waits its turn however long another statement runs, since an operation left open may hold locks. */
    if (operation->handle.guid_length && begin(operation, 0, NULL)) {
        hs2_tell(operation->session->client, "CloseOperation", &operation->handle,
                 net_wait(HS2_TIDY_SECONDS, operation->wake));
        end_tidying(operation);
    }
    operation->handle.guid_length = 0;
    g_clear_pointer(&operation->stored, g_array_unref);
    hs2_result_clear(&operation->result);
}
