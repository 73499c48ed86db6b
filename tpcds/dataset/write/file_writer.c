#include "tpcds/dataset/write/file_writer.h"

#include "base/interrupt.h"
#include "base/pool.h"
#include "tpcds/dataset/manifest/checksum.h"
#include "tpcds/dataset/progress.h"
#include "tpcds/dataset/write/index_cache.h"

enum { BATCHES_PER_REPORT = 64 };

typedef struct {
    ManifestRecord *record;
    Window *window; /* NULL unless the piece is of a date */
    double cost;
} Job;

/* A thread's tools for the table that it is working on. */
typedef struct {
    const TpcdsTable *table;
    GArray *fields;
    TpcdsCursor *cursor;
    FormatWriter *writer;
} Worker;

typedef struct {
    const Dataset *dataset;
    Storage *storage;
    ManifestJournal *journal;
    Product product;
    GArray *jobs;
    Worker *workers;
    Progress progress;
} Production;

/* ---- Scheduling */

/* The longest jobs go first and the dates last, in their order, so that all threads end together. */
static int compare_jobs(const void *a, const void *b)
{
    const Job *one = a, *other = b;
    if (one->window || other->window)
        return (one->window != NULL) - (other->window != NULL);
    return (one->cost < other->cost) - (one->cost > other->cost);
}

/* Returns the cost of all the jobs. */
static double schedule(Production *production, GArray *records, Windows *windows)
{
    double total = 0;
    for (guint i = 0; i < records->len; i++) {
        ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        Job job = { .record = record, .cost = file_range_cost(production->dataset, &record->range) };
        if (record->range.partition > DATASET_PARTITION_NULL)
            job.window = windows_book(windows, &record->range);
        g_array_append_val(production->jobs, job);
        total += job.cost;
    }
    g_array_sort(production->jobs, compare_jobs); /* stable */
    return total;
}

/* ---- One file */

static void worker_clear(Worker *worker)
{
    g_clear_pointer(&worker->writer, format_writer_free);
    g_clear_pointer(&worker->cursor, tpcds_cursor_free);
    g_clear_pointer(&worker->fields, g_array_unref);
}

static void worker_turn_to(Worker *worker, const Production *production, const TpcdsTable *table)
{
    if (worker->table == table)
        return;
    const Dataset *dataset = production->dataset;
    worker_clear(worker);
    worker->table = table;
    worker->fields = dataset_file_fields(dataset, table);
    worker->cursor = tpcds_cursor_new(dataset->tpcds, table);
    worker->writer =
        format_writer_new(dataset->format, dataset->spec.compression, &g_array_index(worker->fields, Field, 0),
                          worker->fields->len, production->product != PRODUCE_FILES);
}

static bool seek(const Job *job, TpcdsCursor *cursor, GError **error)
{
    const FileRange *range = &job->record->range;
    if (!job->window) {
        (range->partition == DATASET_PARTITION_NULL ? tpcds_cursor_seek_undated : tpcds_cursor_seek)(
            cursor, range->first, range->end - range->first);
        return true;
    }
    const TpcdsIndex *index = window_enter(job->window, error);
    if (index)
        tpcds_cursor_seek_date(cursor, index, range->partition, (int)range->first, (int)range->extent);
    return index != NULL;
}

typedef struct {
    Sink *sink; /* NULL when only summaries are wanted */
    Checksum *checksum;
    int64_t rows, bytes;
    int64_t reported_work, reported_bytes;
} Output;

static bool emit(void *context, const void *bytes, size_t length, GError **error)
{
    Output *output = context;
    output->bytes += (int64_t)length;
    checksum_add(output->checksum, bytes, length);
    return !output->sink || sink_write(output->sink, bytes, length, error);
}

static void report(Production *production, const Job *job, Output *output, double fraction)
{
    int64_t work = (int64_t)(job->cost * MIN(fraction, 1));
    progress_add(&production->progress, work - output->reported_work, output->bytes - output->reported_bytes);
    output->reported_work = work;
    output->reported_bytes = output->bytes;
}

static bool write_rows(Production *production, const Job *job, Worker *worker, const Batch *batch, Output *output,
                       GError **error)
{
    double expected_rows = file_range_expected_rows(production->dataset, &job->record->range);
    format_writer_begin(worker->writer, emit, output);
    for (int count = 1; batch; batch = tpcds_cursor_next(worker->cursor), count++) {
        size_t keys = batch->column_count - worker->fields->len;
        Batch stored = { .rows = batch->rows, .column_count = worker->fields->len, .columns = batch->columns + keys };
        if (!interrupt_check(error) || !format_writer_write(worker->writer, &stored, error))
            return false;
        output->rows += (int64_t)batch->rows;
        if (count % BATCHES_PER_REPORT == 0)
            report(production, job, output, (double)output->rows / expected_rows);
    }
    return format_writer_finish(worker->writer, error);
}

static bool write_file(Production *production, const Job *job, Worker *worker, const Batch *first, GError **error)
{
    g_autofree char *path = file_range_path(production->dataset, &job->record->range);
    g_autoptr(Sink) sink = NULL;
    if (production->product != PRODUCE_SUMMARIES && !(sink = storage_create(production->storage, path, error)))
        return false;
    Output output = { .sink = sink, .checksum = checksum_begin() };
    bool written = write_rows(production, job, worker, first, &output, error);
    uint64_t checksum = checksum_end(output.checksum);
    report(production, job, &output, 1);
    if (!written || !sink)
        return written;
    job->record->rows = output.rows;
    job->record->bytes = output.bytes;
    job->record->checksum = checksum;
    return sink_commit(sink, error);
}

static bool run_job(void *context, size_t task, int thread, GError **error)
{
    Production *production = context;
    const Job *job = &g_array_index(production->jobs, Job, task);
    Worker *worker = &production->workers[thread];
    worker_turn_to(worker, production, job->record->range.table);
    bool done = seek(job, worker->cursor, error);
    const Batch *first = done ? tpcds_cursor_next(worker->cursor) : NULL;
    if (first)
        done = write_file(production, job, worker, first, error);
    if (job->window)
        window_leave(job->window);
    if (!done)
        return false;

    g_autoptr(GString) summaries = g_string_new(NULL);
    for (guint i = 0; first && production->product != PRODUCE_FILES && i < worker->fields->len; i++)
        summary_pack(&format_writer_summaries(worker->writer)[i], summaries);
    return manifest_journal_add(production->journal, job->record, summaries, error);
}

bool produce(const Dataset *dataset, Storage *storage, ManifestJournal *journal, GArray *records, Product product,
             int threads, GError **error)
{
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    g_autoptr(Windows) windows = windows_new(dataset->tpcds, threads);
    g_autofree Worker *workers = g_new0(Worker, (size_t)threads);
    Production production = { dataset, storage, journal, product, jobs, workers };
    progress_start(&production.progress, product == PRODUCE_SUMMARIES ? "Gathering statistics" : "Writing",
                   schedule(&production, records, windows));
    bool produced = pool_run(threads, jobs->len, run_job, &production, error);
    for (int i = 0; i < threads; i++)
        worker_clear(&workers[i]);
    return manifest_journal_flush(journal, produced ? error : NULL) && produced;
}
