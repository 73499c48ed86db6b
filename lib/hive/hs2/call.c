/* What all calls have in common: handles, statuses and error messages. */
#include "hive/hs2/internal.h"

enum { SESSION_KIND = -1, MAX_TRACE_BYTES = 1 << 20 };

ThriftWriter *hs2_call_begin(ThriftClient *client, const char *method, const Hs2Handle *handle)
{
    ThriftWriter *request = thrift_call_begin(client, method);
    thrift_begin_struct(request, 1);
    if (!handle)
        return request;
    thrift_begin_struct(request, 1);
    thrift_begin_struct(request, 1);
    thrift_write_binary(request, 1, handle->guid, handle->guid_length);
    thrift_write_binary(request, 2, handle->secret, handle->secret_length);
    thrift_end_struct(request);
    if (handle->kind != SESSION_KIND) {
        thrift_write_i32(request, 2, handle->kind);
        thrift_write_bool(request, 3, handle->has_result);
    }
    thrift_end_struct(request);
    return request;
}

bool hs2_handle_read(Hs2Handle *handle, const ThriftValue *value, GError **error)
{
    const ThriftValue *guid = thrift_field(thrift_field(value, 1), 1),
                      *secret = thrift_field(thrift_field(value, 1), 2);
    if (!guid || !secret || guid->type != THRIFT_STRING || secret->type != THRIFT_STRING || guid->count == 0 ||
        guid->count > sizeof handle->guid || secret->count > sizeof handle->secret)
        return fail(error, ERROR_PROTOCOL, "the server's reply lacks a usable handle");
    memcpy(handle->guid, guid->data, handle->guid_length = guid->count);
    memcpy(handle->secret, secret->data, handle->secret_length = secret->count);
    handle->kind = thrift_field(value, 2) ? (int)thrift_int(thrift_field(value, 2)) : SESSION_KIND;
    handle->has_result = thrift_int(thrift_field(value, 3));
    return true;
}

bool hs2_call_send(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error)
{
    thrift_end_struct(request);
    return thrift_call_send(client, wait, error);
}

/* Drops a Java stack trace, but keeps its deepest cause, which is often the only line that explains anything. */
static char *without_trace(const char *message)
{
    static const char wrapper[] = "org.apache.hive.service.cli.HiveSQLException: ", cause_mark[] = "\nCaused by: ";
    if (g_str_has_prefix(message, wrapper))
        message += strlen(wrapper);
    const char *trace = strstr(message, "\n\tat ");
    g_autofree char *head = g_strstrip(g_strndup(message, trace ? (size_t)(trace - message) : strlen(message)));
    const char *cause = trace ? g_strrstr(trace, cause_mark) : NULL;
    if (!cause)
        return g_steal_pointer(&head);
    cause += strlen(cause_mark);
    g_autofree char *line = g_strstrip(g_strndup(cause, strcspn(cause, "\n")));
    const char *words = strstr(line, ": ");
    return strstr(head, words ? words + 2 : line) ? g_steal_pointer(&head)
                                                  : g_strconcat(head, "; caused by ", line, NULL);
}

/* A line for each frame of a status's stack trace; NULL when it has none. */
static char *join_frames(const ThriftValue *frames)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0, length; i < thrift_string_count(frames) && lines->len < MAX_TRACE_BYTES; i++) {
        const char *frame = thrift_load_string(frames, i, &length);
        g_string_append_len(g_string_append(lines, i ? "\n" : ""), frame, (gssize)MIN(length, MAX_TRACE_BYTES));
    }
    return lines->len ? g_utf8_make_valid(lines->str, (gssize)lines->len) : NULL;
}

bool hs2_report_failure(const ThriftValue *failure, Hs2Fault *fault, GError **error)
{
    g_autofree char *state = thrift_excerpt(thrift_field(failure, 3), HS2_MAX_WORD);
    g_autofree char *message = thrift_excerpt(thrift_field(failure, 5), MAX_TRACE_BYTES);
    g_autofree char *frames = join_frames(thrift_field(failure, 2));
    if (!message)
        message = frames ? g_strndup(frames, strcspn(frames, "\n")) : g_strdup("the server gave no reason");
    g_autofree char *brief = without_trace(message);
    if (fault) {
        g_strlcpy(fault->state, state && strlen(state) == 5 ? state : "", sizeof fault->state);
        fault->code = (int)thrift_int(thrift_field(failure, 4));
        g_free(fault->trace);
        fault->trace = g_strdup(strstr(message, "\n\tat ") ? message : frames);
    }
    bool expired = g_str_has_prefix(brief, "Invalid SessionHandle") || g_str_has_prefix(brief, "Invalid session id");
    return expired ? fail(error, ERROR_LOST, "the server has closed the session; connect again")
                   : fail(error, ERROR_FAILED, "%s", brief);
}

const ThriftValue *hs2_response(const ThriftValue *result, Hs2Fault *fault, GError **error)
{
    if (!result)
        return NULL;
    const ThriftValue *response = thrift_field(result, 0), *status = thrift_field(response, 1);
    if (!thrift_field(status, 1)) {
        error_set(error, ERROR_PROTOCOL, "the server's reply has no status");
        return NULL;
    }
    bool ok = (uint64_t)thrift_int(thrift_field(status, 1)) <= HS2_STILL_EXECUTING;
    return ok || hs2_report_failure(status, fault, error) ? response : NULL;
}

const ThriftValue *hs2_call(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error)
{
    thrift_end_struct(request);
    return hs2_response(thrift_call(client, wait, error), NULL, error);
}

bool hs2_tell(ThriftClient *client, const char *method, const Hs2Handle *handle, NetWait wait)
{
    return client && hs2_call(client, hs2_call_begin(client, method, handle), wait, NULL);
}
