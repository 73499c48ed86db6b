#include "kube/logs.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/interrupt.h"
#include "kube/process.h"

static GStrv log_arguments(const KubeLog *log, int64_t lines, bool follow)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *container = g_strconcat("--container=", log->container, NULL);
    g_autofree char *tail = g_strdup_printf("--tail=%" G_GINT64_FORMAT, lines ?: -1);
    g_strv_builder_add_many(builder, "logs", log->pod, container, tail, NULL);
    if (log->previous)
        g_strv_builder_add(builder, "--previous");
    if (log->since) {
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(log->since);
        g_autofree char *flag = g_date_time_format(time, "--since-time=%FT%TZ");
        g_strv_builder_add(builder, flag);
    }
    if (follow)
        g_strv_builder_add(builder, "--follow");
    return g_strv_builder_end(builder);
}

char *kubectl_log_fetch(const Kubectl *kubectl, const KubeLog *log, int64_t lines, GError **error)
{
    g_auto(GStrv) arguments = log_arguments(log, lines, false);
    return kubectl_run(kubectl, (const char *const *)arguments, NULL, error);
}

/* ---- Following */

enum { CHUNK_BYTES = 64 * 1024 };

/* One kubectl that follows a log. */
typedef struct {
    const KubeLog *log;
    KubectlProcess process;
    bool runs;
    off_t offset;     /* how much of its output has been read */
    GString *pending; /* the start of a line whose end has not come */
} Follower;

static void follower_free(void *data)
{
    Follower *follower = data;
    if (follower->runs)
        child_stop(follower->process.pid);
    kubectl_process_clear(&follower->process);
    g_string_free(follower->pending, true);
    g_free(follower);
}

/* Hands on the whole lines that have come. Returns false when the reader wants no more. */
static bool follower_drain(Follower *follower, KubeLogReader reader, void *context)
{
    int output = follower->process.streams[STDOUT_FILENO];
    GString *pending = follower->pending;
    char chunk[CHUNK_BYTES];
    ssize_t length;
    while (!interrupt_requested() && (length = pread(output, chunk, sizeof chunk, follower->offset)) > 0) {
        follower->offset += length;
        g_string_append_len(pending, chunk, length);
    }
    /* The output is a file in memory, so what has been read is given back. */
    fallocate(output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, follower->offset);
    if (!follower->runs && pending->len > 0 && pending->str[pending->len - 1] != '\n')
        g_string_append_c(pending, '\n');
    size_t done = 0;
    for (const char *end; (end = memchr(pending->str + done, '\n', pending->len - done));) {
        g_autofree char *line = g_utf8_make_valid(pending->str + done, end - pending->str - (ssize_t)done);
        done = (size_t)(end + 1 - pending->str);
        if (!reader(follower->log, line, context))
            return false;
    }
    g_string_erase(pending, 0, (gssize)done);
    return true;
}

/* Notices whether kubectl has ended. `status` becomes what child_wait would return, and is 0 while it runs. */
static void follower_poll(Follower *follower, int *status)
{
    int outcome = -1;
    *status = 0;
    if (!follower->runs || waitpid(follower->process.pid, &outcome, WNOHANG) == 0)
        return;
    follower->runs = false;
    *status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : CHILD_KILLED;
}

bool kubectl_logs_follow(const Kubectl *kubectl, const GArray *logs, int64_t lines, KubeLogReader reader, void *context,
                         GError **error)
{
    g_autoptr(GPtrArray) followers = g_ptr_array_new_with_free_func(follower_free);
    for (guint i = 0; i < logs->len; i++) {
        Follower *follower = g_new(Follower, 1);
        *follower = (Follower){ .log = &g_array_index(logs, KubeLog, i), .pending = g_string_new(NULL) };
        g_ptr_array_add(followers, follower);
        g_auto(GStrv) arguments = log_arguments(follower->log, lines, true);
        if (!kubectl_process_start(&follower->process, kubectl, (const char *const *)arguments, NULL, false, error))
            return false;
        follower->runs = true;
    }
    for (bool any_runs = true; any_runs;) {
        if (!interrupt_sleep(0.1, error))
            return false;
        any_runs = false;
        for (guint i = 0; i < followers->len; i++) {
            Follower *follower = followers->pdata[i];
            int status;
            follower_poll(follower, &status);
            if (!follower_drain(follower, reader, context))
                return true;
            if (status != 0)
                return interrupt_check(error) &&
                       kubectl_process_fail(&follower->process, kubectl, "logs", status, error);
            any_runs |= follower->runs;
        }
    }
    return true;
}

/* ---- Excerpts */

enum { FIRST_ERRORS = 3, LAST_ERRORS = 4, LAST_LINES = 3, LINE_CHARACTERS = 400 };

/* The lines that say something, each once. Lines that differ only in their digits, such as a time, count as one. */
static GPtrArray *list_distinct(char **lines)
{
    g_autoptr(GRegex) noise = g_regex_new("^\\s*($|at \\S+\\(.*\\)|\\.\\.\\. \\d+ more)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *distinct = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        if (!g_regex_match(noise, g_strchomp(*line), 0, NULL) &&
            g_hash_table_add(seen, g_strdelimit(g_strdup(*line), G_CSET_DIGITS, '0')))
            g_ptr_array_add(distinct, *line);
    }
    return distinct;
}

static void append_cut(GString *excerpt, const char *line)
{
    bool is_long = g_utf8_strlen(line, -1) > LINE_CHARACTERS;
    g_string_append_len(excerpt, line, is_long ? g_utf8_offset_to_pointer(line, LINE_CHARACTERS) - line : -1);
    g_string_append(excerpt, is_long ? "...\n" : "\n");
}

char *kube_log_excerpt(const char *text)
{
    g_autoptr(GRegex) failure =
        g_regex_new("Exception\\b|Error\\b|\\b(ERROR|FATAL|SEVERE)\\b|(?i:\\berror:|\\bdenied\\b|no such file)",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) all = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) lines = list_distinct(all);
    int errors = 0, passed = 0;
    for (guint i = 0; i < lines->len; i++)
        errors += g_regex_match(failure, lines->pdata[i], 0, NULL);
    GString *excerpt = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        bool is_error = g_regex_match(failure, lines->pdata[i], 0, NULL);
        passed += is_error;
        if (i + LAST_LINES >= lines->len || (is_error && (passed <= FIRST_ERRORS || passed > errors - LAST_ERRORS)))
            append_cut(excerpt, lines->pdata[i]);
    }
    return g_string_free(excerpt, false);
}
