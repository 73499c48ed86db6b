/* Asks for a statement's progress over a connection of its own. Hive may hold such a call for seconds, until the
 * statement has tasks, and on the main connection that wait would be added to the statement's time. */
#include "hive/hs2/internal.h"

enum { CONNECT_SECONDS = 2, ITEM_SIZE = 24 };

/* An item of a list of strings, truncated to fit; "" when there is none. */
static const char *read_item(const ThriftValue *list, size_t index, char text[static ITEM_SIZE])
{
    size_t length = 0;
    const char *item = index < thrift_string_count(list) ? thrift_string_unchecked(list, index, &length) : "";
    *(char *)mempcpy(text, item, MIN(length, ITEM_SIZE - 1)) = '\0';
    return text;
}

/* The update is a table of text with a row for each vertex. */
static bool find_column(const ThriftValue *update, const char *heading, size_t *column)
{
    char text[ITEM_SIZE];
    const ThriftValue *headings = thrift_field(update, TCLI_PROGRESS_HEADINGS);
    for (*column = 0; *column < thrift_string_count(headings); ++*column) {
        if (g_ascii_strcasecmp(read_item(headings, *column, text), heading) == 0)
            return true;
    }
    return false;
}

/* Returns -1 when there is no such column. */
static int64_t column_sum(const ThriftValue *update, const char *heading)
{
    char text[ITEM_SIZE];
    size_t column;
    if (!find_column(update, heading, &column))
        return -1;
    int64_t sum = 0;
    THRIFT_FOREACH (row, thrift_field(update, TCLI_PROGRESS_ROWS)) {
        int64_t tasks = g_ascii_strtoll(read_item(row, column, text), NULL, 10);
        sum += CLAMP(tasks, 0, G_MAXINT32);
    }
    return sum;
}

bool hs2_progress_read(DriverProgress *progress, const ThriftValue *status)
{
    const ThriftValue *update = thrift_field(status, TCLI_POLLED_PROGRESS);
    const ThriftValue *rows = thrift_field(update, TCLI_PROGRESS_ROWS);
    if (!rows || rows->count == 0)
        return false;
    double share = thrift_double(thrift_field(update, TCLI_PROGRESS_SHARE));
    *progress = (DriverProgress){
        .share = share > 0 ? MIN(share, 1) : 0,
        .tasks = column_sum(update, "TOTAL"),
        .completed = column_sum(update, "COMPLETED"),
        .running = column_sum(update, "RUNNING"),
        .failed = column_sum(update, "FAILED"),
        .killed = column_sum(update, "KILLED"),
    };
    return true;
}

void hs2_progress_count_tasks(const ThriftValue *status, WireProfile *profile)
{
    const ThriftValue *update = thrift_field(status, TCLI_POLLED_PROGRESS);
    size_t names, totals;
    if (!find_column(update, "VERTICES", &names) || !find_column(update, "TOTAL", &totals))
        return;
    THRIFT_FOREACH (row, thrift_field(update, TCLI_PROGRESS_ROWS)) {
        char name[ITEM_SIZE], tasks[ITEM_SIZE];
        /* Dots after the name show how far the vertex is. */
        read_item(row, names, name);
        name[strcspn(name, ".")] = '\0';
        g_strstrip(name);
        size_t i;
        json_t *stage;
        json_array_foreach (profile->stages, i, stage) {
            if (g_str_equal(json_get_text(stage, "name"), name))
                wire_profile_set_figure(stage, "tasks", g_ascii_strtod(read_item(row, totals, tasks), NULL));
        }
    }
}

void hs2_progress_tick(Hs2Operation *operation)
{
    if (g_get_monotonic_time() < operation->progress_due)
        return;
    operation->progress_due = g_get_monotonic_time() + HS2_PROGRESS_MICROSECONDS;
    Hs2Session *session = operation->session;
    NetWait brief = net_wait(CONNECT_SECONDS, operation->wake);
    if (!session->progress_client && !session->progress_failed) {
        session->progress_client = hs2_connection_open(session, brief, NULL);
        session->progress_failed = !session->progress_client;
    }
    ThriftClient *client = session->progress_client;
    if (!client)
        return;
    if (thrift_client_pending(client)) {
        const NetWait no_wait = { .deadline = 0, .wake = -1 };
        const ThriftValue *status = hs2_call_response(thrift_call_receive(client, no_wait, NULL), NULL, NULL);
        if (thrift_client_pending(client))
            return;
        if (!session->progress_stale && hs2_progress_read(&operation->facts.progress, status))
            operation->base.watcher.report(&operation->facts.progress, operation->base.watcher.context);
    }
    session->progress_stale = false;
    ThriftWriter *request = hs2_call_begin(client, "GetOperationStatus", &operation->handle);
    thrift_write_bool(request, TCLI_POLL_WANTS_PROGRESS, true);
    if (!hs2_call_send(client, request, brief, NULL))
        g_clear_pointer(&session->progress_client, thrift_client_free);
}
