#include "tpcds/launch/yarn.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/process.h"
#include "kube/template.h"
#include "options/options.h"
#include "storage/location.h"
#include "tpcds/launch/bundle.h"
#include "tpcds/launch/shards.h"

#define BUNDLE "mr3ctl-job"
#define MAPPER "shard.sh"
#define CA_FILE "storage-ca.pem"
#define CANNOT_RUN 86 /* the mapper's exit status when the program does not start on its node */

/* Hadoop reads these in a path as a list, a pattern or a variable. */
#define SPECIAL_CHARACTERS ",*?[]{}\\:"

enum { POLL_US = 5 * G_USEC_PER_SEC };

bool launch_yarn_check(const char *location, bool will_submit, GError **error)
{
    const char *path = storage_location_on_hdfs(location) ? strstr(location, "//") + 2 : NULL;
    if (!path)
        return fail(error, ERROR_USAGE, "--on yarn writes to HDFS, not to %s; give --location hdfs:///FOLDER",
                    location);
    if (strpbrk(path + strcspn(path, "/"), SPECIAL_CHARACTERS))
        return fail(error, ERROR_USAGE,
                    "a Hadoop job cannot use a folder with any of %s in its name; choose another "
                    "--location",
                    SPECIAL_CHARACTERS);
    g_autofree char *mapred = g_find_program_in_path("mapred");
    return mapred || !will_submit ||
           fail(error, ERROR_USAGE, "--on yarn submits through Hadoop's mapred command; put it on PATH");
}

/* ---- What is submitted */

/* Holds the jobs' inputs and outputs, relative to the location. */
static char *jobs_folder(const LaunchYarn *yarn)
{
    g_autofree char *tables = table_set_encode(yarn->tables);
    return g_strconcat("_mr3ctl_jobs/", tables, NULL);
}

static char *mapper_script(const Launch *launch)
{
    json_t *flags = json_array();
    char **lists[] = { launch->flags, launch->storage_flags, launch->gen_flags };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (char **flag = lists[i]; *flag; flag++)
            json_array_append_new(flags, json_string(*flag));
    }
    if (launch->ca_file)
        json_array_append_new(flags, json_string("--storage-ca-file=" BUNDLE "/" CA_FILE));
    g_autoptr(json_t) values =
        json_pack("{ss si si so}", "bundle", BUNDLE, "cannotRun", CANNOT_RUN, "shards", launch->shards, "flags", flags);
    return template_fill("tpcds/launch/data/" MAPPER, values);
}

G_GNUC_PRINTF(3, 4) static void add_option(GStrvBuilder *words, const char *option, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(words, option, value, NULL);
}

static GStrv command_line(const LaunchYarn *yarn, const char *mapred, const char *archive, const char *folder)
{
    const Launch *launch = yarn->launch;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, mapred, "streaming", NULL);
    add_option(words, "-D", "mapreduce.job.name=mr3ctl tpcds gen %s", strrchr(launch->location, '/') + 1);
    add_option(words, "-D", "mapreduce.map.cpu.vcores=%d", launch->threads);
    add_option(words, "-D", "mapreduce.map.memory.mb=%d", launch_memory_mb(launch->threads));
    add_option(words, "-D", "mapreduce.map.java.opts=-Xmx256m");
    add_option(words, "-D", "mapreduce.input.lineinputformat.linespermap=1");
    /* Hadoop judges a task's progress by the input that it has read, and ours read their one line at once. So it must
     * neither duplicate them nor give up on them early. Storage has its own time limits. */
    add_option(words, "-D", "mapreduce.map.speculative=false");
    add_option(words, "-D", "mapreduce.task.timeout=3600000");
    /* Each task's empty output then appears as it ends, which is what the progress counts. */
    add_option(words, "-D", "mapreduce.fileoutputcommitter.algorithm.version=2");
    if (launch->parallelism)
        add_option(words, "-D", "mapreduce.job.running.map.limit=%d", launch->parallelism);
    if (yarn->queue)
        add_option(words, "-D", "mapreduce.job.queuename=%s", yarn->queue);
    for (guint i = 0; i < yarn->settings->len; i++) {
        const OptionPair *pair = yarn->settings->pdata[i];
        add_option(words, "-D", "%s=%s", pair->key, pair->value);
    }
    add_option(words, "-archives", "%s#" BUNDLE, archive);
    add_option(words, "-input", "%s/%s/shards.txt", launch->location, folder);
    add_option(words, "-output", "%s/%s/done", launch->location, folder);
    g_strv_builder_add_many(words, "-inputformat", "org.apache.hadoop.mapred.lib.NLineInputFormat", "-mapper",
                            "/bin/sh " BUNDLE "/" MAPPER, "-numReduceTasks", "0", NULL);
    return g_strv_builder_end(words);
}

json_t *launch_yarn_describe(const LaunchYarn *launch)
{
    g_autofree char *parent = jobs_folder(launch), *folder = g_strconcat(parent, "/ID", NULL);
    g_autofree char *mapper = mapper_script(launch->launch);
    g_auto(GStrv) words = command_line(launch, "mapred", BUNDLE ".tar", folder);
    json_t *command = json_array();
    for (char **word = words; *word; word++)
        json_array_append_new(command, json_string(*word));
    return json_pack("{so ss}", "command", command, "mapper", mapper);
}

/* ---- Running */

typedef struct {
    const LaunchYarn *launch;
    Storage *storage;
    const GArray *shards;
    char *folder;  /* this job's, in the storage */
    char *scratch; /* on this machine */
    char *log;     /* mapred's */
    char *id;      /* what follows job_ and application_; NULL until mapred has said */
    int64_t next_poll;
} Job;

static void job_clear(Job *job)
{
    g_free(job->folder);
    g_free(job->scratch);
    g_free(job->log);
    g_free(job->id);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* The first group of the pattern's first match in mapred's log, or NULL. */
static char *find_in_log(const Job *job, const char *pattern)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found = g_file_get_contents(job->log, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match);
    return found ? g_match_info_fetch(match, 1) : NULL;
}

static void learn_id(Job *job)
{
    if (!job->id &&
        (job->id = find_in_log(job, "(?:Submitted application application|Running job: job)_(\\d+_\\d+)\\s")))
        log_info("Started job_%s, with %u of the %d shards", job->id, job->shards->len, job->launch->launch->shards);
}

static void show_progress(void *context)
{
    Job *job = context;
    learn_id(job);
    if (!job->id || g_get_monotonic_time() < job->next_poll)
        return;
    g_autoptr(GPtrArray) entries = storage_list(job->storage, job->folder, NULL);
    guint done = 0;
    for (guint i = 0; entries && i < entries->len; i++)
        done += strstr(((const StorageEntry *)entries->pdata[i])->path, "/done/part-") != NULL;
    if (entries)
        log_progress("Writing: %u of %u shards done", done, job->shards->len);
    job->next_poll = g_get_monotonic_time() + POLL_US;
}

/* One line for each shard to run. Each line becomes a task. */
static bool write_input(const Job *job, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < job->shards->len; i++)
        g_string_append_printf(lines, "%d\n", g_array_index(job->shards, int, i));
    g_autofree char *path = g_strconcat(job->folder, "/shards.txt", NULL);
    return storage_write_whole(job->storage, path, lines->str, lines->len, error);
}

static bool pack(const Job *job, const char *root, GError **error)
{
    const Launch *launch = job->launch->launch;
    g_autofree char *script = mapper_script(launch), *script_path = g_build_filename(root, MAPPER, NULL);
    g_autofree char *trusted = NULL, *trusted_path = g_build_filename(root, CA_FILE, NULL);
    if (g_mkdir_with_parents(root, 0755) != 0)
        return fail_errno(error, "cannot make %s", root);
    if (!g_file_set_contents(script_path, script, -1, error))
        return false;
    if (launch->ca_file && !g_file_get_contents(launch->ca_file, &trusted, NULL, error))
        return false;
    if (trusted && !g_file_set_contents(trusted_path, trusted, -1, error))
        return false;
    return launch_bundle_pack(job->scratch, BUNDLE, error);
}

static void explain_failure(const Job *job, GError **error)
{
    g_autofree char *cannot_run = find_in_log(job, "failed with code (" G_STRINGIFY(CANNOT_RUN) ")\\b");
    g_autofree char *refused = find_in_log(job, "(GSSException|Client cannot authenticate)");
    if (interrupt_requested() && job->id) {
        log_warning("the job goes on in the cluster. When it has ended, the same command does the rest.\n"
                    "  To look:  mapred job -status job_%s\n  To stop:  mapred job -kill job_%s",
                    job->id, job->id);
    } else if (interrupt_requested()) {
        log_warning("mapred had named no job yet; `mapred job -list` shows whether one started");
    } else if (cannot_run) {
        g_prefix_error(error, "this build of mr3ctl does not start on the cluster's nodes, whose glibc may be older; "
                              "use the one from `make portable`\n");
    } else if (job->id) {
        log_info("For the shards' own messages: yarn logs -applicationId application_%s -log_files stderr", job->id);
    } else if (refused && error && *error) {
        (*error)->code = ERROR_LOGIN;
        g_prefix_error(error, "mapred could not log in; run kinit, since it reads no keytab of ours\n");
    }
}

static bool submit_and_wait(Job *job, GError **error)
{
    g_autofree char *root = g_build_filename(job->scratch, BUNDLE, NULL), *archive = g_strconcat(root, ".tar", NULL);
    g_autofree char *uri = g_filename_to_uri(archive, NULL, NULL), *mapred = g_find_program_in_path("mapred");
    g_auto(GStrv) argv = command_line(job->launch, mapred, uri, job->folder);
    g_auto(GStrv) environment = g_get_environ();
    if (job->launch->hadoop_conf)
        environment = g_environ_setenv(environment, "HADOOP_CONF_DIR", job->launch->hadoop_conf, true);
    Process process = { .name = "mapred streaming",
                        .argv = (const char *const *)argv,
                        .environment = environment,
                        .log = job->log,
                        .on_wait = show_progress,
                        .context = job };
    log_info("Submitting a job through %s, which logs to %s", mapred, job->log);
    bool packed = pack(job, root, error) && write_input(job, error);
    bool succeeded = packed && process_run(&process, error);
    learn_id(job);
    if (packed && !succeeded)
        explain_failure(job, error);
    remove(archive);
    /* After a failure only the bundle goes, and the log stays for the user to read. */
    bool removed = file_remove_folder(succeeded ? job->scratch : root, succeeded ? error : NULL);
    return succeeded && removed;
}

static bool run_job(const LaunchYarn *launch, Storage *storage, const GArray *shards, GError **error)
{
    g_auto(Job) job = {
        .launch = launch, .storage = storage, .shards = shards, .scratch = g_dir_make_tmp("mr3ctl-yarn-XXXXXX", error)
    };
    if (!job.scratch)
        return false;
    g_autofree char *parent = jobs_folder(launch), *name = g_uuid_string_random();
    job.folder = g_build_filename(parent, name, NULL);
    job.log = g_build_filename(job.scratch, "mapred.log", NULL);
    return submit_and_wait(&job, error);
}

bool launch_yarn_run(const LaunchYarn *launch, const Dataset *dataset, Storage *storage,
                     DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    int count = launch->launch->shards;
    DatasetTotals before[TPCDS_TABLE_COUNT];
    g_autoptr(GArray) shards = launch_shards_unfinished(dataset, storage, launch->tables, count, before, error);
    if (!shards || (shards->len && !run_job(launch, storage, shards, error)))
        return false;
    g_autoptr(GArray) left = launch_shards_unfinished(dataset, storage, launch->tables, count, written, error);
    if (!left)
        return false;
    if (left->len) {
        g_autofree char *list = launch_shards_text(left);
        return fail(error, ERROR_FAILED, "the job has ended, but these of the %d shards are unfinished: %s", count,
                    list);
    }
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        dataset_totals_subtract(&written[i], &before[i]);
    /* Once the tables are whole, no job has any use for its input, not even one that is still running. */
    g_autofree char *folder = jobs_folder(launch);
    return storage_remove_folder(storage, folder, error);
}
