/* Runs statements and catalog calls, and fetches their rows.
 *
 * ExecuteStatement returns a handle once the statement is compiled. GetOperationStatus is then polled until it has
 * finished, GetResultSetMetadata describes its result, FetchResults brings each batch, and CloseOperation releases it.
 *
 * Each public function that talks to the server holds the session's turn from begin_turn to end_turn. If a cancel or a
 * time-out ends one of its waits, the turn goes to a canceller instead; see cancel.c. */
#include "hive/hs2/internal.h"

#include "base/clock.h"
#include "hive/hs2/summary.h"

#include <math.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MAX_REASON_BYTES = 4096 };

/* After the first, a batch has as many rows as fit in BATCH_BYTES, up to Hive's own limit. A larger batch would not
 * stay in the processor's cache. */
enum { FIRST_BATCH_ROWS = 1000, LARGEST_BATCH_ROWS = 10000, BATCH_BYTES = 2 << 20 };

/* Servers hold a status call for five seconds, so one that is silent for this long has hung. */
enum { STATUS_SILENCE_SECONDS = 300 };

static const DriverFacts no_facts = { .progress = {
                                          .tasks = -1, .completed = -1, .running = -1, .failed = -1, .killed = -1 } };

/* The same wait, but one that ends at the deadline if that is earlier. */
static NetWait until(NetWait wait, int64_t deadline)
{
    return (NetWait){ .deadline = MIN(wait.deadline, deadline), .wake = wait.wake };
}

WireOperation *hs2_operation_new(WireSession *session, GError **error)
{
    int wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (wake < 0) {
        error_set_errno(error, "cannot make a statement");
        return NULL;
    }
    Hs2Operation *operation = g_new(Hs2Operation, 1);
    *operation =
        (Hs2Operation){ .base.modified_rows = -1, .session = (Hs2Session *)session, .wake = wake, .facts = no_facts };
    return &operation->base;
}

void hs2_operation_free(WireOperation *base)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    if (!operation)
        return;
    hs2_operation_close(base);
    thrift_message_clear(&operation->batch);
    close(operation->wake);
    g_free(operation->base.fault.trace);
    g_free(operation);
}

void hs2_operation_cancel(WireOperation *base)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    eventfd_write(operation->wake, 1);
}

/* Forgets any earlier cancel or failure, starts a time limit of `seconds`, and waits for the turn. */
static bool begin_turn(Hs2Operation *operation, double seconds, GError **error)
{
    eventfd_read(operation->wake, &(eventfd_t){ 0 });
    operation->wait = net_wait(seconds, operation->wake);
    g_free(operation->base.fault.trace);
    operation->base.fault = (WireFault){ 0 };
    return hs2_turn_begin(operation->session, operation->wait, error);
}

/* Takes over `cause`, which is NULL after a success, and passes it on. */
static bool end_turn(Hs2Operation *operation, GError *cause, GError **error)
{
    bool cancelled = error_is(cause, ERROR_INTERRUPTED);
    if (cancelled || error_is(cause, ERROR_TIMEOUT)) {
        hs2_canceller_start(operation);
        g_error_free(cause);
        if (cancelled)
            return fail(error, ERROR_INTERRUPTED, "the statement was cancelled");
        return fail(error, ERROR_TIMEOUT, "the statement ran out of time, and was cancelled");
    }
    if (error_is(cause, ERROR_LOST))
        operation->session->expired = true;
    hs2_turn_end(operation->session);
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

/* How long the server may take over one call before it counts as lost; 0 is no limit. */
static double silence_seconds(const Hs2Settings *settings, bool is_status)
{
    if (settings->silence_ms)
        return settings->silence_ms / 1000.0;
    return is_status ? STATUS_SILENCE_SECONDS : 0;
}

/* Makes a call on the main connection. The wait for a status is broken up, so that progress is reported meanwhile. */
static const ThriftValue *exchange(Hs2Operation *operation, ThriftWriter *request, bool is_status, GError **error)
{
    ThriftClient *client = operation->session->client;
    double silence = silence_seconds(operation->session->settings, is_status);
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
            return hs2_call_response(result, &operation->base.fault, error);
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

/* Pauses between two polls. Most servers hold a call until they have news, and a pause would then only lengthen the
 * statement's time. So the interval counts from `asked`, when the last call was made, and is often over already. It is
 * 1 ms at first, 10 ms after a second, and later a thousandth of the time since `start`. This also notices a cancel or
 * a deadline when replies come so fast that nothing else has had to wait. */
static bool pause_between_polls(Hs2Operation *operation, int64_t start, int64_t asked, GError **error)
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
    g_autofree char *reason = thrift_excerpt(thrift_field(status, TCLI_FAILURE_MESSAGE), MAX_REASON_BYTES);
    bool has_reason = reason && *reason;
    return fail(error, ERROR_FAILED, "the statement was cancelled on the server%s%s", has_reason ? ": " : "",
                has_reason ? reason : "");
}

static void note_finished(Hs2Operation *operation, const ThriftValue *status)
{
    const ThriftValue *modified_rows = thrift_field(status, TCLI_POLLED_MODIFIED_ROWS);
    operation->handle.has_result |= thrift_int(thrift_field(status, TCLI_POLLED_HAS_RESULT)) != 0;
    operation->base.modified_rows = modified_rows ? MAX(thrift_int(modified_rows), -1) : -1;
}

/* A call is left unanswered only when the operation's wait has ended, and waiting again tells why it did. */
static bool pass_on_log(Hs2Operation *operation, GError **error)
{
    if (!operation->base.log_reader.read)
        return true;
    hs2_log_read(operation, false, operation->base.log_reader);
    return !thrift_client_pending(operation->session->client) || net_poll(-1, 0, operation->wait, error);
}

/* The status lasts only until the next call, so it is read before the log is. */
static bool report_failure(Hs2Operation *operation, const ThriftValue *status, GError **error)
{
    g_autoptr(GError) failure = NULL;
    hs2_failure_read(status, &operation->base.fault, &failure);
    if (pass_on_log(operation, error))
        g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static bool await_finish(Hs2Operation *operation, GError **error)
{
    int64_t start = g_get_monotonic_time();
    operation->progress_due = operation->base.watcher.report ? start + HS2_PROGRESS_MICROSECONDS : NET_FOREVER;
    operation->session->progress_stale = true;
    for (;;) {
        int64_t asked = g_get_monotonic_time();
        ThriftWriter *request = hs2_call_begin(operation->session->client, "GetOperationStatus", &operation->handle);
        const ThriftValue *status = exchange(operation, request, true, error);
        if (!status)
            return false;
        /* The state is optional. Without one, Hive's own client asks again. */
        const ThriftValue *state = thrift_field(status, TCLI_POLLED_STATE);
        switch (state ? thrift_int(state) : TCLI_STATE_RUNNING) {
        case TCLI_STATE_FINISHED:
            note_finished(operation, status);
            return pass_on_log(operation, error);
        case TCLI_STATE_ERROR:
            return report_failure(operation, status, error);
        case TCLI_STATE_TIMED_OUT:
            return fail(error, ERROR_TIMEOUT, "the server's time limit passed");
        case TCLI_STATE_CANCELLED:
        case TCLI_STATE_CLOSED:
            return report_cancel(status, error);
        case TCLI_STATE_UNKNOWN:
            return fail(error, ERROR_FAILED, "the server does not know what became of the statement");
        default:
            if (!pass_on_log(operation, error) || !pause_between_polls(operation, start, asked, error))
                return false;
        }
    }
}

static bool describe_result(Hs2Operation *operation, GError **error)
{
    const Hs2Session *session = operation->session;
    ThriftWriter *request = hs2_call_begin(session->client, "GetResultSetMetadata", &operation->handle);
    const ThriftValue *response = exchange(operation, request, false, error);
    return response &&
           hs2_result_describe(&operation->base.result, thrift_field(response, TCLI_METADATA_SCHEMA), error);
}

/* Sends a request that starts an operation, waits for that, describes its result, and ends the turn. */
static bool run(Hs2Operation *operation, ThriftWriter *request, GError **error)
{
    GError *cause = NULL;
    int64_t start = g_get_monotonic_time();
    const ThriftValue *response = exchange(operation, request, false, &cause);
    operation->facts.compile_seconds = clock_seconds_since(start);
    if (response && hs2_handle_read(&operation->handle, thrift_field(response, TCLI_RESPONSE_OPERATION), &cause)) {
        if (await_finish(operation, &cause) && operation->handle.has_result)
            describe_result(operation, &cause);
        operation->facts.execute_seconds = clock_seconds_since(start) - operation->facts.compile_seconds;
    }
    return end_turn(operation, cause, error);
}

/* Closes the last statement, and begins the turn for another. */
static bool begin_statement(Hs2Operation *operation, GError **error)
{
    hs2_operation_close(&operation->base);
    operation->facts = no_facts;
    operation->base.modified_rows = -1;
    operation->exhausted = operation->fetch_failed = false;
    operation->batch_limit = FIRST_BATCH_ROWS;
    return begin_turn(operation, operation->base.timeout, error);
}

bool hs2_operation_execute(WireOperation *base, const char *sql, size_t length, GError **error)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    if (!begin_statement(operation, error))
        return false;
    ThriftWriter *request = hs2_call_begin(operation->session->client, "ExecuteStatement", &operation->session->handle);
    thrift_write_binary(request, TCLI_EXECUTE_STATEMENT, sql, length);
    thrift_write_bool(request, TCLI_EXECUTE_RUN_ASYNC, true);
    /* The server's own limit stops the statement even if this process dies. */
    thrift_write_i64(request, TCLI_EXECUTE_TIMEOUT, (int64_t)ceil(operation->base.timeout));
    return run(operation, request, error);
}

bool hs2_operation_list(WireOperation *base, WireListing listing, const char *const arguments[WIRE_LISTING_ARGUMENTS],
                        GError **error)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    static const char *const methods[] = {
        [WIRE_LIST_SCHEMAS] = "GetSchemas",
        [WIRE_LIST_TABLES] = "GetTables",
        [WIRE_LIST_COLUMNS] = "GetColumns",
        [WIRE_LIST_PRIMARY_KEYS] = "GetPrimaryKeys",
        [WIRE_LIST_FOREIGN_KEYS] = "GetCrossReference",
    };
    if (!begin_statement(operation, error))
        return false;
    ThriftWriter *request = hs2_call_begin(operation->session->client, methods[listing], &operation->session->handle);
    for (int i = 0; i < WIRE_LISTING_ARGUMENTS; i++)
        thrift_write_string(request, TCLI_LISTING_FIRST_ARGUMENT + i, arguments[i]);
    return run(operation, request, error);
}

bool hs2_operation_await(WireOperation *base, const Hs2Handle *handle, GError **error)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    if (!begin_statement(operation, error))
        return false;
    operation->handle = *handle;
    GError *cause = NULL;
    await_finish(operation, &cause);
    return end_turn(operation, cause, error);
}

static bool promises_more_rows(const ThriftValue *response)
{
    const ThriftValue *status = thrift_field(response, TCLI_RESPONSE_STATUS);
    return thrift_int(thrift_field(response, TCLI_FETCHED_HAS_MORE)) ||
           thrift_int(thrift_field(status, TCLI_STATUS_CODE)) == TCLI_CODE_STILL_EXECUTING;
}

/* Hive always says that it has no more rows, and may send fewer than were asked for. Impala sends empty batches before
 * the end. So the end is only a batch that is empty and promises no more. */
static bool fetch_batch(Hs2Operation *operation, int64_t start, GError **error)
{
    const Hs2Session *session = operation->session;
    WireResult *result = &operation->base.result;
    /* The last batch is done with. Its memory is still in the processor's cache, so the next one goes there. */
    thrift_client_swap_reply(session->client, &operation->batch);
    for (;;) {
        int64_t asked = g_get_monotonic_time(), wanted = session->settings->fetch_rows;
        ThriftWriter *request = hs2_call_begin(session->client, "FetchResults", &operation->handle);
        thrift_write_i32(request, TCLI_FETCH_ORIENTATION, TCLI_ORIENTATION_NEXT);
        thrift_write_i64(request, TCLI_FETCH_MAX_ROWS, wanted ? wanted : (int64_t)operation->batch_limit);
        const ThriftValue *response = exchange(operation, request, false, error);
        const ThriftValue *row_set = thrift_field(response, TCLI_FETCHED_ROW_SET);
        if (!response || !hs2_result_load(result, row_set, error))
            return false;
        if (result->rows > 0) {
            thrift_client_swap_reply(session->client, &operation->batch);
            size_t fitting = BATCH_BYTES * result->rows / operation->batch.bytes.length;
            operation->batch_limit = CLAMP(fitting, 1, LARGEST_BATCH_ROWS);
            return true;
        }
        if (!promises_more_rows(response)) {
            if (!row_set)
                return fail(error, ERROR_PROTOCOL, "the reply has no rowset, so rows may be missing");
            operation->exhausted = true;
            return true;
        }
        if (!pause_between_polls(operation, start, asked, error))
            return false;
    }
}

bool hs2_operation_fetch(WireOperation *base, GError **error)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    operation->base.result.rows = 0;
    if (operation->exhausted)
        return true;
    /* Fetching on after a failure would silently skip the rows that the failed fetch should have brought. */
    if (!hs2_handle_is_set(&operation->handle) || operation->fetch_failed)
        return fail(error, ERROR_FAILED, "the rest of the result was lost in an earlier failure");
    operation->fetch_failed = true;
    if (!begin_turn(operation, operation->base.timeout, error))
        return false;
    int64_t start = g_get_monotonic_time();
    GError *cause = NULL;
    operation->fetch_failed = !fetch_batch(operation, start, &cause);
    operation->facts.fetch_seconds += clock_seconds_since(start);
    return end_turn(operation, cause, error);
}

static void free_batch(void *batch)
{
    thrift_message_clear(batch);
    g_free(batch);
}

WireBatchMemory hs2_operation_steal_batch(WireOperation *base)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    ThriftMessage *batch = g_memdup2(&operation->batch, sizeof *batch);
    operation->batch = (ThriftMessage){ 0 };
    return (WireBatchMemory){
        .memory = batch,
        .free = free_batch,
        .bytes = batch->bytes.capacity + batch->values.capacity + batch->starts.capacity,
    };
}

/* Ends a turn of calls whose failure changes no result. If the last is unanswered, a canceller waits for it. */
static void end_cleanup_turn(Hs2Operation *operation)
{
    if (thrift_client_pending(operation->session->client))
        hs2_canceller_start(operation);
    else
        hs2_turn_end(operation->session);
}

/* This is the only call whose response has no status. */
static void ask_query_id(Hs2Operation *operation)
{
    ThriftClient *client = operation->session->client;
    thrift_end_struct(hs2_call_begin(client, "GetQueryId", &operation->handle));
    const ThriftValue *response = thrift_field(thrift_call(client, operation->wait, NULL), THRIFT_RETURN_VALUE);
    g_autofree char *id = thrift_excerpt(thrift_field(response, TCLI_QUERY_ID), HS2_MAX_WORD);
    g_strlcpy(operation->facts.query_id, id ? id : "", sizeof operation->facts.query_id);
}

/* NULL when the server does not say, or still owes the answer to another call. */
static const ThriftValue *ask_progress(Hs2Operation *operation)
{
    ThriftClient *client = operation->session->client;
    if (thrift_client_pending(client))
        return NULL;
    ThriftWriter *request = hs2_call_begin(client, "GetOperationStatus", &operation->handle);
    thrift_write_bool(request, TCLI_POLL_WANTS_PROGRESS, true);
    return hs2_call(client, request, operation->wait, NULL);
}

const DriverFacts *hs2_operation_facts(WireOperation *base)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    if (!hs2_handle_is_set(&operation->handle) || !begin_turn(operation, HS2_CLEANUP_SECONDS, NULL))
        return &operation->facts;
    ask_query_id(operation);
    hs2_progress_read(&operation->facts.progress, ask_progress(operation));
    end_cleanup_turn(operation);
    return &operation->facts;
}

void hs2_operation_profile(WireOperation *base, bool is_quick G_GNUC_UNUSED, WireProfile *profile)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    if (!hs2_handle_is_set(&operation->handle) || !begin_turn(operation, HS2_CLEANUP_SECONDS, NULL))
        return;
    Hs2Summary summary = { .profile = profile };
    hs2_log_read(operation, true, (DriverLogReader){ .read = hs2_summary_read, .context = &summary });
    hs2_summary_finish(&summary);
    if (json_array_size(profile->stages) > 0)
        hs2_progress_count_tasks(ask_progress(operation), profile);
    end_cleanup_turn(operation);
}

void hs2_operation_close(WireOperation *base)
{
    Hs2Operation *operation = (Hs2Operation *)base;
    /* This waits its turn however long another statement runs, since an operation left open may hold locks. */
    if (hs2_handle_is_set(&operation->handle) && begin_turn(operation, 0, NULL)) {
        hs2_call_quietly(operation->session->client, "CloseOperation", &operation->handle,
                         net_wait(HS2_CLEANUP_SECONDS, operation->wake));
        end_cleanup_turn(operation);
    }
    operation->handle.guid_length = 0;
    wire_result_clear(&operation->base.result);
}
