#include "tpcds/launch/launch.h"

#include <math.h>

#include "tpcds/dataset/manifest/listing.h"

#define NO_SHARDS "none"

/* A shard then takes a minute or two: long beside a container's start, and little to lose. */
enum { SCALE_PER_SHARD = 25, FEWEST_DEFAULT_SHARDS = 2, MOST_DEFAULT_SHARDS = 1000 };

/* A thread has its share of the date index, a file being encoded, and its queue of uploads. */
enum { BASE_MEMORY_MB = 1024, THREAD_MEMORY_MB = 512 };

int launch_default_shards(double scale)
{
    int shards = (int)ceil(scale / SCALE_PER_SHARD);
    return CLAMP(shards, FEWEST_DEFAULT_SHARDS, MOST_DEFAULT_SHARDS);
}

int launch_memory_mb(const Launch *launch)
{
    return BASE_MEMORY_MB + THREAD_MEMORY_MB * launch->threads;
}

GArray *shards_all(int count)
{
    GArray *shards = g_array_new(false, false, sizeof(int));
    for (int shard = 0; shard < count; shard++)
        g_array_append_val(shards, shard);
    return shards;
}

GArray *shards_unfinished(const Dataset *dataset, Storage *storage, TableSet tables, int count,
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

char *shards_text(const GArray *shards)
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

GArray *shards_parse(const char *text, int count)
{
    g_autoptr(GArray) shards = shards_all(0);
    if (g_str_equal(text, NO_SHARDS))
        return g_steal_pointer(&shards);
    g_auto(GStrv) runs = g_strsplit(text, ",", -1);
    gint64 first, last = -1;
    for (char **run = runs; *run; run++) {
        g_auto(GStrv) ends = g_strsplit(*run, "-", 2);
        if (!ends[0] || last + 1 >= count ||
            !g_ascii_string_to_signed(ends[0], 10, last + 1, count - 1, &first, NULL) ||
            !g_ascii_string_to_signed(ends[1] ?: ends[0], 10, first, count - 1, &last, NULL))
            return NULL;
        for (int shard = (int)first; shard <= last; shard++)
            g_array_append_val(shards, shard);
    }
    return shards->len ? g_steal_pointer(&shards) : NULL;
}
