#include "tpcds/launch/shards.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "tpcds/dataset/manifest/listing.h"

#define NO_SHARDS "none"

/* Kubernetes keeps no more of a container's termination message. */
enum { REPORT_LIMIT = 4096 };

GArray *launch_shards_all(int count)
{
    GArray *shards = g_array_new(false, false, sizeof(int));
    for (int shard = 0; shard < count; shard++)
        g_array_append_val(shards, shard);
    return shards;
}

GArray *launch_shards_unfinished(const Dataset *dataset, Storage *storage, TableSet tables, int count,
                                 DatasetTotals present[TPCDS_TABLE_COUNT], GError **error)
{
    g_autoptr(Manifest) manifest = manifest_read(storage, dataset, NULL, error);
    g_autoptr(DatasetListing) listing =
        manifest ? dataset_listing_read(storage, dataset, manifest, tables, error) : NULL;
    if (!listing)
        return NULL;
    if (present)
        manifest_records_sum(listing->records, present);

    g_autofree bool *unfinished = g_new0(bool, (size_t)count);
    g_autoptr(GArray) ranges = dataset_plan_all(dataset, tables, count);
    g_autoptr(GArray) gaps = dataset_listing_find_gaps(listing, ranges);
    for (guint i = 0; i < gaps->len; i++)
        unfinished[g_array_index(gaps, FileRange, i).shard] = true;
    /* An invalid file is removed by the shard whose rows it overlaps. */
    for (guint i = 0, at; i < listing->invalid->len; i++) {
        if (g_array_binary_search(ranges, &g_array_index(listing->invalid, FileRange, i), file_range_compare_overlap,
                                  &at))
            unfinished[g_array_index(ranges, FileRange, at).shard] = true;
    }

    GArray *shards = g_array_new(false, false, sizeof(int));
    for (int shard = 0; shard < count; shard++) {
        if (unfinished[shard])
            g_array_append_val(shards, shard);
    }
    return shards;
}

char *launch_shards_text(const GArray *shards)
{
    GString *text = g_string_new(shards->len ? "" : NO_SHARDS);
    const int *list = (const int *)shards->data;
    for (guint first = 0, last = 0; first < shards->len; first = ++last) {
        while (last + 1 < shards->len && list[last + 1] == list[last] + 1)
            last++;
        g_string_append_printf(text, "%s%d", first ? "," : "", list[first]);
        if (last > first)
            g_string_append_printf(text, "-%d", list[last]);
    }
    return g_string_free(text, false);
}

GArray *launch_shards_parse(const char *text, int count)
{
    g_autoptr(GArray) shards = launch_shards_all(0);
    if (g_str_equal(text, NO_SHARDS))
        return g_steal_pointer(&shards);
    g_auto(GStrv) runs = g_strsplit(text, ",", -1);
    gint64 first, last = -1;
    for (char **run = runs; *run; run++) {
        g_auto(GStrv) ends = g_strsplit(*run, "-", 2);
        if (!ends[0] || last + 1 >= count)
            return NULL;
        if (!g_ascii_string_to_signed(ends[0], 10, last + 1, count - 1, &first, NULL) ||
            !g_ascii_string_to_signed(ends[1] ?: ends[0], 10, first, count - 1, &last, NULL))
            return NULL;
        for (int shard = (int)first; shard <= last; shard++)
            g_array_append_val(shards, shard);
    }
    return shards->len ? g_steal_pointer(&shards) : NULL;
}

static bool write_if_empty(int file, const char *text, const char *path, GError **error)
{
    if (lseek(file, 0, SEEK_END) > 0)
        return fail(error, ERROR_USAGE, "%s is not empty; remove it", path);
    return file_write_all(file, text, strlen(text), path, error);
}

bool launch_shards_report(const GArray *shards, int count, const char *path, GError **error)
{
    g_autofree char *list = launch_shards_text(shards);
    g_autofree char *everything = g_strdup_printf("0-%d", count - 1);
    log_info("Unfinished, of %d shards: %s", count, list);

    /* In a Pod the file is a mount point, so it cannot be replaced by renaming another. */
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0)
        return fail_errno(error, "cannot write %s", path);
    bool written = write_if_empty(file, strlen(list) < REPORT_LIMIT ? list : everything, path, error);
    close(file);
    return written;
}
