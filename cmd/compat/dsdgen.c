/* mr3ctl tpcds dsdgen */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/global.h"
#include "cmd/compat/dsdgen_flags.h"
#include "storage/storage.h"
#include "tpcds/dataset/dsdgen/ordered_text.h"
#include "tpcds/dataset/threads.h"

/* dsdgen's exit statuses. Where it reports a failure and exits 0, we exit 1. */
enum { STATUS_FAILED = 1, STATUS_RETURNS_TABLE = 216, STATUS_BAD_SCALE = 220, STATUS_FILE_EXISTS = 255 };

enum { SMALLEST_SPLIT = 1000000, VERSION_TABLE = TPCDS_TABLE_COUNT, ALL_TABLES };

/* In the order of tpcds_tables. */
static const char *const abbreviations[] = { "cc", "cp",  "cr", "cs", "cu", "ca",  "cd", "da", "hd",
                                             "ib", "inv", "it", "pr", "re", "sm",  "st", "sr", "ss",
                                             "ti", "wa",  "wp", "wr", "ws", "web", "dv" };

typedef struct {
    const DsdgenOptions *options;
    const Tpcds *tpcds;
    char **argv;
    int threads;
    int status; /* for a failure */
} Run;

static const char *table_name(size_t table)
{
    return table == VERSION_TABLE ? "dbgen_version" : tpcds_tables[table].name;
}

static bool is_returns(size_t table)
{
    return g_str_has_suffix(table_name(table), "_returns");
}

/* As in dsdgen, the first table that starts with the name; "store" comes before "store_sales". */
static bool find_table(const DsdgenOptions *options, size_t *table, GError **error)
{
    bool named = g_ascii_strcasecmp(options->table, "ALL") != 0;
    const char *name = named ? options->table : options->abbreviation;
    for (*table = 0; *table < ALL_TABLES; ++*table) {
        if (named ? g_ascii_strncasecmp(table_name(*table), name, strlen(name)) == 0
                  : name && g_ascii_strcasecmp(abbreviations[*table], name) == 0)
            return true;
    }
    return !name || fail(error, ERROR_USAGE, "there is no table \"%s\"", name);
}

/* A returns table stands just before its sales table. */
static bool is_wanted(const DsdgenOptions *options, size_t chosen, size_t table)
{
    return chosen == ALL_TABLES || table == chosen || (table + 1 == chosen && is_returns(table) && !options->filter);
}

/* A small table goes whole to the first part. */
static OrderedText part_of(const Run *run, size_t table)
{
    const DsdgenOptions *options = run->options;
    int64_t total = table == VERSION_TABLE ? 1 : tpcds_source_rows(run->tpcds, &tpcds_tables[table]);
    int64_t parts = total < SMALLEST_SPLIT ? 1 : MAX(options->parallel, 1), part = options->child - 1;
    return (OrderedText){
        .tpcds = run->tpcds,
        .table = &tpcds_tables[table],
        .first = part * (total / parts) + MIN(part, total % parts),
        .count = part < parts ? total / parts + (part < total % parts) : 0,
        .delimiter = *options->delimiter,
        .terminate = options->terminate,
        .threads = run->threads,
    };
}

static bool write_table(const Run *run, size_t table, int descriptor, const char *name, GError **error)
{
    OrderedText part = part_of(run, table);
    if (table != VERSION_TABLE)
        return ordered_text_write(&part, descriptor, name, error);

    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%F"), *time = g_date_time_format(now, "%T");
    g_autofree char *words = g_strjoinv(" ", run->argv + 1);
    g_autofree char *line = g_strdup_printf("4.0.0%c%s%c%s%c%s %s\n", part.delimiter, date, part.delimiter, time,
                                            part.delimiter, words, part.terminate ? run->options->delimiter : "");
    return file_write_all(descriptor, line, strlen(line), name, error);
}

static char *path_of(const DsdgenOptions *options, size_t table)
{
    if (!options->parallel)
        return g_strdup_printf("%s/%s%s", options->folder, table_name(table), options->suffix);
    return g_strdup_printf("%s/%s_%" G_GINT64_FORMAT "_%" G_GINT64_FORMAT "%s", options->folder, table_name(table),
                           options->child, options->parallel, options->suffix);
}

typedef struct {
    size_t table;
    char *path;
    bool in_place;    /* it is a named pipe or a link, which harnesses put there */
    AtomicFile *file; /* once it has been begun, unless it is written in place */
} Output;

static void output_clear(void *pointer)
{
    Output *output = pointer;
    atomic_file_free(output->file);
    g_free(output->path);
}

static bool plan_outputs(Run *run, size_t chosen, GArray *outputs, GError **error)
{
    for (size_t table = 0; table < ALL_TABLES; table++) {
        if (!is_wanted(run->options, chosen, table) || part_of(run, table).count == 0)
            continue;
        Output output = { .table = table, .path = path_of(run->options, table) };
        struct stat existing;
        bool exists = lstat(output.path, &existing) == 0;
        output.in_place = exists && !S_ISREG(existing.st_mode);
        g_array_append_val(outputs, output);
        if (exists && !run->options->force) {
            run->status = STATUS_FILE_EXISTS;
            return fail(error, ERROR_FAILED, "%s exists; remove it, or give -force Y to replace it", output.path);
        }
    }
    return true;
}

/* A killed run's hidden files can be huge, so they go first. Of two copies at once, this lets the later one win. */
static void remove_leftovers(const char *folder, const GArray *outputs)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_strconcat(folder, "/", name, NULL), *target = atomic_file_final_path(path);
        for (guint i = 0; target && i < outputs->len; i++) {
            if (g_str_equal(target, g_array_index(outputs, Output, i).path))
                unlink(path);
        }
    }
}

static bool write_in_place(const Run *run, const Output *output, GError **error)
{
    int descriptor = open(output->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail_errno(error, "cannot create %s", output->path);
    bool written = write_table(run, output->table, descriptor, output->path, error);
    if (close(descriptor) != 0 && written)
        return fail_errno(error, "cannot write %s", output->path);
    return written;
}

static bool write_file(const Run *run, Output *output, GError **error)
{
    log_debug("Writing %s", output->path);
    if (output->in_place)
        return write_in_place(run, output, error);
    g_autofree char *hidden_path = atomic_file_hidden_path(output->path);
    output->file = atomic_file_create(output->path, hidden_path, 0666, error);
    if (!output->file || !write_table(run, output->table, output->file->descriptor, output->path, error))
        return false;
    return atomic_file_close(output->file, false, error);
}

/* The files get their names together, at the end, so that a run which was cut short is not in the way of the next. */
static bool write_files(Run *run, size_t chosen, GError **error)
{
    g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(Output));
    g_array_set_clear_func(outputs, output_clear);
    if (!plan_outputs(run, chosen, outputs, error))
        return false;
    remove_leftovers(run->options->folder, outputs);
    interrupt_catch();
    for (guint i = 0; i < outputs->len; i++) {
        if (!write_file(run, &g_array_index(outputs, Output, i), error))
            return false;
    }
    for (guint i = 0; i < outputs->len; i++) {
        const Output *output = &g_array_index(outputs, Output, i);
        if (output->file && !atomic_file_commit(output->file, error))
            return false;
    }
    return true;
}

static bool generate(Run *run, GError **error)
{
    const DsdgenOptions *options = run->options;
    size_t chosen;
    if (!find_table(options, &chosen, error))
        return false;
    g_autoptr(Tpcds) tpcds = tpcds_new_seeded(options->scale, (uint32_t)options->seed, error);
    if (!tpcds) {
        run->status = STATUS_BAD_SCALE;
        return false;
    }
    run->tpcds = tpcds;
    run->threads = threads_choose(options->threads);
    if (options->filter && chosen == ALL_TABLES)
        return fail(error, ERROR_USAGE, "-_filter writes one table; name it with -table");
    if (options->filter)
        return part_of(run, chosen).count == 0 || write_table(run, chosen, STDOUT_FILENO, "the output", error);
    if (chosen != ALL_TABLES && is_returns(chosen)) {
        run->status = STATUS_RETURNS_TABLE;
        return fail(error, ERROR_USAGE, "%s is written along with its sales; use -table %s", table_name(chosen),
                    table_name(chosen + 1));
    }
    return write_files(run, chosen, error);
}

static int imitate(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(Options) own = options_new(COMMAND_GROUPS(&dsdgen_group)),
                       common = options_new(COMMAND_GROUPS(&global_group));
    Run run = { .options = options_get(own, &dsdgen_group), .argv = argv, .status = STATUS_FAILED };
    g_autoptr(GError) error = NULL;
    options_read_environment(common);
    if (options_check(common, &error) && dsdgen_read_flags(own, argv, &error)) {
        global_apply(options_get(common, &global_group));
        log_set_level(run.options->verbose && !run.options->quiet ? LOG_VERBOSE : LOG_NORMAL);
        if (run.options->help)
            dsdgen_print_help();
        else if (run.options->release)
            puts("mr3ctl " MR3CTL_VERSION ", which writes the data of dsdgen 4.0.0");
        if (run.options->help || run.options->release || generate(&run, &error))
            return 0;
    }
    log_error("%s", error->message);
    return error_is(error, ERROR_INTERRUPTED) ? error_exit_status(error) : run.status;
}

const Command command_tpcds_dsdgen = {
    .name = "dsdgen",
    .summary = "Write text files with dsdgen's flags, file names and bytes",
    .imitate = imitate,
    .link_name = "dsdgen",
};
