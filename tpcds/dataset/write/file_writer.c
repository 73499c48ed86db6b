#include "tpcds/dataset/write/file_writer.h"

#include "base/interrupt.h"
#include "base/pool.h"
#include "tpcds/dataset/manifest/checksum.h"
#include "tpcds/dataset/manifest/summaries.h"
#include "tpcds/dataset/progress.h"
#include "tpcds/dataset/write/index_cache.h"

enum { BATCHES_PER_REPORT = 64 };

typedef struct {
    ManifestRecord *record;
    IndexCacheEntry *index_entry; /* NULL unless the range is of a date */
    double cost;
} Job;

/* A thread's tools for the table that it is working on. */
typedef struct {
    const TpcdsTable *table;
    GArray *fields;
    TpcdsCursor *cursor;
    FormatWriter *writer;
    IcebergMetrics *metrics; /* NULL unless the table has metadata */
} Worker;

typedef struct {
    const Dataset *dataset;
    Storage *storage;
    ManifestJournal *journal;
    FileWriterMode mode;
    GArray *jobs;
    Worker *workers;
    Progress progress;
} FileWriter;

/* ---- Scheduling */

/* Long jobs go first, so that all threads end together. Dates are short, and go last in the order that the index cache
 * requires. */
static int compare_jobs(const void *a, const void *b)
{
    const Job *one = a, *other = b;
    if (one->index_entry || other->index_entry)
        return (one->index_entry != NULL) - (other->index_entry != NULL);
    return (one->cost < other->cost) - (one->cost > other->cost);
}

/* Returns the cost of all the jobs. */
static double schedule(FileWriter *writing, GArray *records, IndexCache *indexes)
{
    double total = 0;
    for (guint i = 0; i < records->len; i++) {
        ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        Job job = { .record = record, .cost = file_range_cost(writing->dataset, &record->range) };
        if (record->range.partition > DATASET_PARTITION_NULL)
            job.index_entry = index_cache_reserve(indexes, &record->range);
        g_array_append_val(writing->jobs, job);
        total += job.cost;
    }
    g_array_sort(writing->jobs, compare_jobs); /* The sort is stable, so the dates keep their order. */
    return total;
}

/* ---- One file */

static void worker_clear(Worker *worker)
{
    g_clear_pointer(&worker->writer, format_writer_free);
    g_clear_pointer(&worker->metrics, iceberg_metrics_free);
    g_clear_pointer(&worker->cursor, tpcds_cursor_free);
    g_clear_pointer(&worker->fields, g_array_unref);
}

static FormatSummaries choose_summaries(const FileWriter *writing)
{
    if (writing->mode == FILE_WRITER_FILES)
        return FORMAT_SUMMARIES_NONE;
    return manifest_journal_sketches(writing->journal) ? FORMAT_SUMMARIES_WITHOUT_SKETCHES : FORMAT_SUMMARIES_FULL;
}

static void worker_use_table(Worker *worker, const FileWriter *writing, const TpcdsTable *table)
{
    if (worker->table == table)
        return;
    const Dataset *dataset = writing->dataset;
    worker_clear(worker);
    worker->table = table;
    worker->fields = dataset_file_fields(dataset, table);
    worker->cursor = tpcds_cursor_new(dataset->tpcds, table);
    const FormatField *fields = &g_array_index(worker->fields, FormatField, 0);
    worker->writer = format_writer_new(dataset->spec.format, dataset->spec.compression, fields, worker->fields->len,
                                       choose_summaries(writing));
    const DatasetSketches *sketches = manifest_journal_sketches(writing->journal);
    if (sketches) {
        worker->metrics = iceberg_metrics_new(fields, worker->fields->len, dataset_sketches_of(sketches, table));
        format_writer_observe(worker->writer, iceberg_metrics_observe, worker->metrics);
    }
}

static bool seek(const Job *job, TpcdsCursor *cursor, GError **error)
{
    const FileRange *range = &job->record->range;
    if (range->partition == DATASET_PARTITION_NONE) {
        tpcds_cursor_seek(cursor, range->first, range->end - range->first);
        return true;
    }
    if (range->partition == DATASET_PARTITION_NULL) {
        tpcds_cursor_seek_undated(cursor, range->first, range->end - range->first);
        return true;
    }
    const TpcdsIndex *index = index_cache_acquire(job->index_entry, error);
    if (index)
        tpcds_cursor_seek_date(cursor, index, range->partition, (int)range->first, (int)range->extent);
    return index != NULL;
}

typedef struct {
    StorageSink *sink; /* NULL when only summaries are wanted */
    Checksum *checksum;
    int64_t rows, bytes;
    int64_t reported_work, reported_bytes;
} Output;

static bool write_bytes(void *context, const void *bytes, size_t length, GError **error)
{
    Output *output = context;
    output->bytes += (int64_t)length;
    checksum_add(output->checksum, bytes, length);
    return !output->sink || storage_sink_write(output->sink, bytes, length, error);
}

static void report_progress(FileWriter *writing, const Job *job, Output *output, double fraction)
{
    int64_t work = (int64_t)(job->cost * MIN(fraction, 1));
    progress_add(&writing->progress, work - output->reported_work, output->bytes - output->reported_bytes);
    output->reported_work = work;
    output->reported_bytes = output->bytes;
}

/* `batch` is the first. A partition's key is in the name of its folder, so that column is left out of the file. */
static bool write_rows(FileWriter *writing, const Job *job, Worker *worker, const FormatBatch *batch, Output *output,
                       GError **error)
{
    double expected_rows = file_range_expected_rows(writing->dataset, &job->record->range);
    format_writer_begin(worker->writer, write_bytes, output);
    for (int count = 1; batch; batch = tpcds_cursor_next(worker->cursor), count++) {
        size_t keys = batch->column_count - worker->fields->len;
        FormatBatch without_key = { .rows = batch->rows,
                                    .column_count = worker->fields->len,
                                    .columns = batch->columns + keys };
        if (!interrupt_check(error) || !format_writer_write(worker->writer, &without_key, error))
            return false;
        output->rows += (int64_t)batch->rows;
        if (count % BATCHES_PER_REPORT == 0)
            report_progress(writing, job, output, (double)output->rows / expected_rows);
    }
    return format_writer_finish(worker->writer, error);
}

static bool write_file(FileWriter *writing, const Job *job, Worker *worker, const FormatBatch *first, GError **error)
{
    g_autofree char *path = file_range_path(writing->dataset, &job->record->range);
    g_autoptr(StorageSink) sink = NULL;
    if (writing->mode != FILE_WRITER_SUMMARIES && !(sink = storage_create(writing->storage, path, error)))
        return false;
    Output output = { .sink = sink, .checksum = checksum_begin() };
    bool written = write_rows(writing, job, worker, first, &output, error);
    uint64_t checksum = checksum_end(output.checksum);
    report_progress(writing, job, &output, 1);
    if (!written || !sink)
        return written;
    job->record->rows = output.rows;
    job->record->bytes = output.bytes;
    job->record->checksum = checksum;
    return storage_sink_commit(sink, error);
}

static bool run_job(void *context, size_t task, int thread, GError **error)
{
    FileWriter *writing = context;
    const Job *job = &g_array_index(writing->jobs, Job, task);
    Worker *worker = &writing->workers[thread];
    worker_use_table(worker, writing, job->record->range.table);
    bool done = seek(job, worker->cursor, error);
    const FormatBatch *first = done ? tpcds_cursor_next(worker->cursor) : NULL;
    if (first) /* A range without rows gets a record, but no file. */
        done = write_file(writing, job, worker, first, error);
    if (job->index_entry)
        index_cache_release(job->index_entry);
    if (!done)
        return false;

    g_autoptr(GString) summaries = g_string_new(NULL);
    if (first && writing->mode != FILE_WRITER_FILES)
        dataset_summary_pack(worker->writer, worker->fields->len, worker->metrics, summaries);
    return manifest_journal_add(writing->journal, job->record, summaries, error);
}

bool file_writer_run(const Dataset *dataset, Storage *storage, ManifestJournal *journal, GArray *records,
                     FileWriterMode mode, int threads, GError **error)
{
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    g_autoptr(IndexCache) indexes = index_cache_new(dataset->tpcds, threads);
    g_autofree Worker *workers = g_new0(Worker, (size_t)threads);
    FileWriter writing = {
        .dataset = dataset,
        .storage = storage,
        .journal = journal,
        .mode = mode,
        .jobs = jobs,
        .workers = workers,
    };
    double total_cost = schedule(&writing, records, indexes);
    progress_start(&writing.progress, mode == FILE_WRITER_SUMMARIES ? "Gathering statistics" : "Writing", total_cost);
    bool written = pool_run(threads, jobs->len, run_job, &writing, error);
    for (int i = 0; i < threads; i++)
        worker_clear(&workers[i]);
    bool flushed = manifest_journal_flush(journal, written ? error : NULL);
    return written && flushed;
}
