#include "tpcds/dataset/manifest/journal.h"

#include <pthread.h>

#include "tpcds/dataset/manifest/segment.h"

/* A segment is saved when it has this many bytes, or when an interval has passed. The interval doubles each time, so
 * that a short run saves early and a long one does not leave thousands of segments. */
enum { SEGMENT_TARGET = 4 << 20, FIRST_INTERVAL_US = 100 * 1000, LAST_INTERVAL_US = 15 * G_USEC_PER_SEC };

/* Sketches take megabytes to save, however few the records are. */
enum { FIRST_INTERVAL_WITH_SKETCHES_US = 2 * G_USEC_PER_SEC };

struct ManifestJournal {
    Storage *storage;
    const Dataset *dataset;
    DatasetShard shard;
    uint32_t run;
    DatasetSketches *sketches;
    pthread_mutex_t save_lock;  /* keeps older sketches from replacing newer ones */
    pthread_mutex_t lock;       /* for the fields below */
    GString *lines, *summaries; /* of the records that are waiting */
    int64_t due, interval;
};

ManifestJournal *manifest_journal_new(Storage *storage, const Dataset *dataset, const DatasetShard *shard)
{
    bool has_sketches = dataset_traits(dataset)->has_metadata;
    int64_t interval = has_sketches ? FIRST_INTERVAL_WITH_SKETCHES_US : FIRST_INTERVAL_US;
    ManifestJournal *journal = g_new(ManifestJournal, 1);
    *journal = (ManifestJournal){
        .storage = storage,
        .dataset = dataset,
        .shard = *shard,
        .run = g_random_int(),
        .sketches = has_sketches ? dataset_sketches_new() : NULL,
        .save_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .lines = g_string_new(NULL),
        .summaries = g_string_new(NULL),
        .due = g_get_monotonic_time() + interval,
        .interval = interval,
    };
    return journal;
}

void manifest_journal_free(ManifestJournal *journal)
{
    if (!journal)
        return;
    g_string_free(journal->lines, true);
    g_string_free(journal->summaries, true);
    dataset_sketches_free(journal->sketches);
    g_free(journal);
}

const DatasetSketches *manifest_journal_sketches(const ManifestJournal *journal)
{
    return journal->sketches;
}

/* Each version of the run's file holds all that the one before it did, so a reader may find either. */
static bool commit_sketches(const ManifestJournal *journal, const char *stem, GError **error)
{
    g_autofree char *path = manifest_segment_sketches_path(stem);
    g_autoptr(GString) bytes = dataset_sketches_encode(journal->sketches);
    return storage_commit_after(journal->storage, path, bytes->str, bytes->len, error);
}

static bool commit_summaries(const ManifestJournal *journal, const char *stem, GString *summaries, GError **error)
{
    g_autofree char *path = g_strconcat(stem, MANIFEST_SUMMARIES_SUFFIX, NULL);
    manifest_segment_append_checksum(summaries);
    return storage_commit_whole(journal->storage, path, summaries->str, summaries->len, error) &&
           (!journal->sketches || commit_sketches(journal, stem, error));
}

/* The storage makes the file of records appear only after the data files and summaries that it names. No thread waits
 * for that. */
static bool save_segment(const ManifestJournal *journal, const GString *lines, GString *summaries, GError **error)
{
    g_autofree char *stem = manifest_segment_new_stem(&journal->shard, journal->run);
    if (summaries->len && !commit_summaries(journal, stem, summaries, error))
        return false;
    g_autofree char *path = g_strconcat(stem, MANIFEST_RECORDS_SUFFIX, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s", journal->dataset->identity, lines->str);
    manifest_segment_append_checksum(text);
    return storage_commit_after(journal->storage, path, text->str, text->len, error);
}

bool manifest_journal_begin(ManifestJournal *journal, GError **error)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    return save_segment(journal, nothing, nothing, error);
}

static bool save_waiting(ManifestJournal *journal, GError **error)
{
    pthread_mutex_lock(&journal->lock);
    g_autoptr(GString) lines = journal->lines;
    g_autoptr(GString) summaries = journal->summaries;
    journal->lines = g_string_new(NULL);
    journal->summaries = g_string_new(NULL);
    journal->interval = MIN(journal->interval * 2, LAST_INTERVAL_US);
    journal->due = g_get_monotonic_time() + journal->interval;
    pthread_mutex_unlock(&journal->lock);
    if (!lines->len)
        return true;
    pthread_mutex_lock(&journal->save_lock);
    bool saved = save_segment(journal, lines, summaries, error);
    pthread_mutex_unlock(&journal->save_lock);
    return saved;
}

bool manifest_journal_flush(ManifestJournal *journal, GError **error)
{
    return save_waiting(journal, error) && storage_flush(journal->storage, error);
}

bool manifest_journal_add(ManifestJournal *journal, const ManifestRecord *record, const GString *summaries,
                          GError **error)
{
    g_autofree char *line = manifest_segment_format_record(journal->dataset, record, summaries->len);
    pthread_mutex_lock(&journal->lock);
    g_string_append(journal->lines, line);
    g_string_append_len(journal->summaries, summaries->str, (gssize)summaries->len);
    bool due =
        journal->lines->len + journal->summaries->len >= SEGMENT_TARGET || g_get_monotonic_time() >= journal->due;
    pthread_mutex_unlock(&journal->lock);
    return !due || save_waiting(journal, error);
}
