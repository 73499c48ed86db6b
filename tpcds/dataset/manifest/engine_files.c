#include "tpcds/dataset/manifest/engine_files.h"

/* ---- Iceberg. Every commit writes a metadata file. Any other file is read only if one of those names it. */

static bool holds_metadata(const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        if (iceberg_is_metadata_path(dataset_path_in_table(paths->pdata[i])))
            return true;
    }
    return false;
}

static bool append_within_limit(void *context, const void *data, size_t length, GError **error)
{
    GString *text = context;
    g_string_append_len(text, data, (gssize)length);
    return text->len <= ICEBERG_UNCHANGED_METADATA_LIMIT || fail(error, ERROR_FAILED, "the file is too large");
}

static bool judge_metadata(Storage *storage, const TpcdsTable *table, const char *path, DatasetListing *listing,
                           GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    bool is_read = storage_read(storage, path, append_within_limit, text, &failure);
    if (!is_read && text->len <= ICEBERG_UNCHANGED_METADATA_LIMIT) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    g_autofree char *location = dataset_table_location(storage_uri(storage), table);
    DatasetListedTable *listed = &listing->tables[tpcds_table_index(table)];
    IcebergIdentity identity;
    if (!is_read || !iceberg_metadata_is_unchanged(text, location, &identity)) {
        listing->changed |= table_set_of(table);
    } else if (!listed->engine_metadata) {
        listed->engine_metadata = path;
        listed->engine_identity = identity;
    }
    return true;
}

static bool find_in_iceberg(Storage *storage, const TpcdsTable *table, GPtrArray *paths, DatasetListing *listing,
                            GError **error)
{
    const DatasetListedTable *listed = &listing->tables[tpcds_table_index(table)];
    if (!holds_metadata(paths) && !holds_metadata(listed->metadata))
        return true;
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(listed->engine_files, g_strdup(paths->pdata[i]));
    g_ptr_array_set_size(paths, 0);
    /* The names start with the version, so the newest come last. */
    for (guint i = listed->engine_files->len; i-- > 0 && !table_set_contains(listing->changed, table);) {
        const char *path = listed->engine_files->pdata[i];
        if (iceberg_is_metadata_path(dataset_path_in_table(path)) &&
            !judge_metadata(storage, table, path, listing, error))
            return false;
    }
    return true;
}

/* ---- ACID. Every transaction and compaction writes folders of its own, in the table or in a partition. */

static void find_in_transactional(const TpcdsTable *table, GPtrArray *paths, DatasetListing *listing)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\A[^/]+/([^/=]+=[^/]*/)?(base|delta|delete_delta)_\\d[^/]*/", G_REGEX_RAW, 0, NULL);
    guint kept = 0;
    for (guint i = 0; i < paths->len; i++) {
        if (g_regex_match(pattern, paths->pdata[i], 0, NULL)) {
            g_ptr_array_add(listing->tables[tpcds_table_index(table)].engine_files, g_strdup(paths->pdata[i]));
            listing->changed |= table_set_of(table);
        } else {
            paths->pdata[kept++] = paths->pdata[i];
        }
    }
    g_ptr_array_set_size(paths, (int)kept);
}

bool engine_files_find(Storage *storage, const Dataset *dataset, const TpcdsTable *table, GPtrArray *paths,
                       DatasetListing *listing, GError **error)
{
    if (dataset_traits(dataset)->has_metadata)
        return find_in_iceberg(storage, table, paths, listing, error);
    if (dataset_traits(dataset)->is_transactional && paths->len > 0)
        find_in_transactional(table, paths, listing);
    return true;
}

/* ---- Telling the user */

GPtrArray *engine_files_of(const DatasetListing *listing, TableSet tables)
{
    GPtrArray *paths = g_ptr_array_new();
    TABLE_SET_FOREACH (table, tables)
        g_ptr_array_extend(paths, listing->tables[tpcds_table_index(table)].engine_files, NULL, NULL);
    return paths;
}

char *engine_files_describe_changes(TableSet changed)
{
    g_autofree char *names = table_set_text(changed);
    if (table_set_count(changed) == 1)
        return g_strdup_printf("the table %s has changed since it was loaded", names);
    return g_strdup_printf("the tables %s have changed since they were loaded", names);
}

bool engine_files_refuse_changes(Storage *storage, const DatasetListing *listing, GError **error)
{
    if (!listing->changed)
        return true;
    g_autofree char *changes = engine_files_describe_changes(listing->changed);
    g_autoptr(GPtrArray) paths = engine_files_of(listing, listing->changed);
    g_autofree char *names = dataset_listing_join_names(paths);
    return fail(error, ERROR_USAGE,
                "in %s, %s. An engine wrote: %s\nTo keep the changes, choose another --location and --database, or "
                "name other --tables. To undo them, add --force, which moves the engine's files aside.",
                storage_uri(storage), changes, names);
}
