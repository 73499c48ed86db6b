#include "kube/process.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "base/log.h"

enum { OUTPUT_LIMIT = 1024 * 1024 * 1024 };

void kubectl_process_clear(KubectlProcess *process)
{
    for (size_t i = 0; i < G_N_ELEMENTS(process->streams); i++)
        close(process->streams[i]);
}

static bool open_streams(KubectlProcess *process, const json_t *objects, GError **error)
{
    bool made = true;
    for (size_t i = 0; i < G_N_ELEMENTS(process->streams); i++)
        made &= (process->streams[i] = memfd_create("kubectl", MFD_CLOEXEC)) >= 0;
    if (!made)
        return fail_errno(error, "cannot make room for kubectl's output");
    g_autofree char *input = kube_to_yaml(objects);
    int descriptor = process->streams[STDIN_FILENO];
    return file_write_all(descriptor, input, strlen(input), "kubectl's input", error) &&
           lseek(descriptor, 0, SEEK_SET) == 0;
}

char *kubectl_process_read(const KubectlProcess *process, int stream, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", process->streams[stream]);
    g_autoptr(GString) bytes = file_read(path, OUTPUT_LIMIT, error);
    return bytes ? g_utf8_make_valid(bytes->str, (gssize)bytes->len) : NULL;
}

static void add_flag(GStrvBuilder *builder, const char *flag, const char *value)
{
    g_autofree char *word = value ? g_strconcat(flag, "=", value, NULL) : NULL;
    if (word)
        g_strv_builder_add(builder, word);
}

static GStrv command_line(const Kubectl *kubectl, const char *const *arguments, bool has_input)
{
    static const char *const streaming_verbs[] = { "port-forward", "logs", "exec", NULL };
    bool streams = g_strv_contains(streaming_verbs, arguments[0]);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "kubectl");
    /* What follows -- is a command for a Pod, so our own flags go before it. */
    while (*arguments && !g_str_equal(*arguments, "--"))
        g_strv_builder_add(builder, *arguments++);
    add_flag(builder, "--filename", has_input ? "-" : NULL);
    add_flag(builder, "--kubeconfig", kubectl->kubeconfig);
    add_flag(builder, "--context", kubectl->context);
    add_flag(builder, "--namespace", kubectl->namespace);
    add_flag(builder, "--request-timeout", streams ? NULL : "30s");
    g_strv_builder_addv(builder, (const char **)arguments);
    return g_strv_builder_end(builder);
}

bool kubectl_process_start(KubectlProcess *process, const Kubectl *kubectl, const char *const *arguments,
                           const json_t *objects, bool own_session, GError **error)
{
    if (!open_streams(process, objects, error))
        return false;
    g_auto(GStrv) argv = command_line(kubectl, arguments, objects != NULL);
    g_autofree char *shown = g_strjoinv(" ", argv);
    log_debug("%s", shown);
    /* The user's own diff program might print when nothing differs, or stay silent when something does. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "KUBECTL_EXTERNAL_DIFF");
    ChildOptions options = {
        .argv = (const char *const *)argv,
        .environment = environment,
        .input = process->streams[STDIN_FILENO],
        .output = process->streams[STDOUT_FILENO],
        .errors = process->streams[STDERR_FILENO],
        .own_session = own_session,
    };
    g_autoptr(GError) cause = NULL;
    if (!child_spawn(&options, &process->pid, &cause))
        return fail(error, ERROR_USAGE, "%s; install kubectl and put it on PATH", cause->message);
    return true;
}
