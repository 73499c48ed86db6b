/* What all calls have in common: handles, statuses and error messages. */
#include "hive/hs2/internal.h"

enum { MAX_TRACE_BYTES = 1 << 20 };

/* In place of a TOperationType, for the handle of a session. */
enum { SESSION_KIND = -1 };

static void write_handle(ThriftWriter *request, const Hs2Handle *handle)
{
    thrift_begin_struct(request, TCLI_REQUEST_HANDLE);
    thrift_begin_struct(request, TCLI_HANDLE_IDENTIFIER);
    thrift_write_binary(request, TCLI_IDENTIFIER_GUID, handle->guid, handle->guid_length);
    thrift_write_binary(request, TCLI_IDENTIFIER_SECRET, handle->secret, handle->secret_length);
    thrift_end_struct(request);
    if (handle->kind != SESSION_KIND) {
        thrift_write_i32(request, TCLI_HANDLE_OPERATION_TYPE, handle->kind);
        thrift_write_bool(request, TCLI_HANDLE_HAS_RESULT, handle->has_result);
    }
    thrift_end_struct(request);
}

ThriftWriter *hs2_call_begin(ThriftClient *client, const char *method, const Hs2Handle *handle)
{
    ThriftWriter *request = thrift_call_begin(client, method);
    thrift_begin_struct(request, TCLI_ARGUMENT_REQUEST);
    if (handle)
        write_handle(request, handle);
    return request;
}

static bool is_string_within(const ThriftValue *value, size_t capacity)
{
    return value && value->type == THRIFT_STRING && value->count <= capacity;
}

bool hs2_handle_read(Hs2Handle *handle, const ThriftValue *value, GError **error)
{
    const ThriftValue *identifier = thrift_field(value, TCLI_HANDLE_IDENTIFIER);
    const ThriftValue *guid = thrift_field(identifier, TCLI_IDENTIFIER_GUID);
    const ThriftValue *secret = thrift_field(identifier, TCLI_IDENTIFIER_SECRET);
    if (!is_string_within(guid, sizeof handle->guid) || !is_string_within(secret, sizeof handle->secret) ||
        guid->count == 0)
        return fail(error, ERROR_PROTOCOL, "the server's reply lacks a usable handle");
    handle->guid_length = guid->count;
    memcpy(handle->guid, guid->data, guid->count);
    handle->secret_length = secret->count;
    memcpy(handle->secret, secret->data, secret->count);

    const ThriftValue *kind = thrift_field(value, TCLI_HANDLE_OPERATION_TYPE);
    handle->kind = kind ? (int)thrift_int(kind) : SESSION_KIND;
    handle->has_result = thrift_int(thrift_field(value, TCLI_HANDLE_HAS_RESULT));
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
    if (strstr(head, words ? words + strlen(": ") : line))
        return g_steal_pointer(&head);
    return g_strconcat(head, "; caused by ", line, NULL);
}

/* A line for each frame of a status's stack trace; NULL when it has none. */
static char *join_frames(const ThriftValue *frames)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0, length; i < thrift_string_count(frames) && lines->len < MAX_TRACE_BYTES; i++) {
        const char *frame = thrift_string_unchecked(frames, i, &length);
        g_string_append_len(g_string_append(lines, i ? "\n" : ""), frame, (gssize)MIN(length, MAX_TRACE_BYTES));
    }
    return lines->len ? g_utf8_make_valid(lines->str, (gssize)lines->len) : NULL;
}

bool hs2_failure_read(const ThriftValue *failure, WireFault *fault, GError **error)
{
    g_autofree char *state = thrift_excerpt(thrift_field(failure, TCLI_FAILURE_SQL_STATE), HS2_MAX_WORD);
    g_autofree char *message = thrift_excerpt(thrift_field(failure, TCLI_FAILURE_MESSAGE), MAX_TRACE_BYTES);
    g_autofree char *frames = join_frames(thrift_field(failure, TCLI_STATUS_INFO_MESSAGES));
    if (!message)
        message = frames ? g_strndup(frames, strcspn(frames, "\n")) : g_strdup("the server gave no reason");
    g_autofree char *brief = without_trace(message);
    if (fault) {
        g_strlcpy(fault->state, state && strlen(state) == 5 ? state : "", sizeof fault->state);
        fault->code = (int)thrift_int(thrift_field(failure, TCLI_FAILURE_CODE));
        g_free(fault->trace);
        fault->trace = g_strdup(strstr(message, "\n\tat ") ? message : frames);
    }
    if (g_str_has_prefix(brief, "Invalid SessionHandle") || g_str_has_prefix(brief, "Invalid session id"))
        return fail(error, ERROR_LOST, "the server has closed the session; connect again");
    return fail(error, ERROR_FAILED, "%s", brief);
}

const ThriftValue *hs2_call_response(const ThriftValue *result, WireFault *fault, GError **error)
{
    if (!result)
        return NULL;
    const ThriftValue *response = thrift_field(result, THRIFT_RETURN_VALUE);
    const ThriftValue *status = thrift_field(response, TCLI_RESPONSE_STATUS);
    const ThriftValue *code = thrift_field(status, TCLI_STATUS_CODE);
    if (!code) {
        error_set(error, ERROR_PROTOCOL, "the server's reply has no status");
        return NULL;
    }
    if ((uint64_t)thrift_int(code) > TCLI_CODE_STILL_EXECUTING) {
        hs2_failure_read(status, fault, error);
        return NULL;
    }
    return response;
}

const ThriftValue *hs2_call(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error)
{
    thrift_end_struct(request);
    return hs2_call_response(thrift_call(client, wait, error), NULL, error);
}

bool hs2_call_quietly(ThriftClient *client, const char *method, const Hs2Handle *handle, NetWait wait)
{
    return client && hs2_call(client, hs2_call_begin(client, method, handle), wait, NULL);
}
