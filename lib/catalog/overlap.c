/* A catalog cannot be asked which tables lie in a folder, so each table must be described in turn. To bound the time
 * that this takes on a large server, the databases and then the tables are ranked by their names, and only as many as
 * the driver's search_limit are examined. */
#include "catalog/overlap.h"

#include "base/log.h"
#include "catalog/catalog.h"
#include "catalog/connection.h"
#include "catalog/folder.h"
#include "catalog/properties.h"

typedef struct {
    CatalogConnection *connection;
    const CatalogSearch *request;
    const char *path;       /* the location in lower case, with a final slash */
    GPtrArray *folders;     /* the normalized folder of each of the request's tables */
    bool incomplete;        /* some candidates were left out */
    size_t partitions_left; /* how many more may be examined */
} Search;

typedef struct {
    const char *database;
    const char *table; /* NULL when this stands for the database */
    int likelihood;
} Candidate;

/* Points of likelihood. Each outweighs all the weaker ones together. */
enum { WEAK_HINT = 1, FAIR_HINT = 2, STRONG_HINT = 4 };

enum { PARTITION_LIMIT = 50000 };

static void overlap_free(void *pointer)
{
    CatalogOverlap *overlap = pointer;
    g_free(overlap->database);
    g_free(overlap->name);
    g_free(overlap->location);
    g_hash_table_unref(overlap->properties);
    g_ptr_array_unref(overlap->tables);
    g_free(overlap);
}

static bool is_in_path(const Search *search, const char *name, const char *suffix)
{
    g_autofree char *folder = g_strconcat("/", name, suffix, "/", NULL);
    return strstr(search->path, folder) != NULL;
}

static bool is_asked_for(const Search *search, const char *name)
{
    for (const char *const *table = search->request->tables; *table; table++) {
        if (g_ascii_strcasecmp(*table, name) == 0)
            return true;
    }
    return false;
}

/* A table's folder is usually named after it and its database. */
static bool is_likely_database(const Search *search, const char *database)
{
    return is_in_path(search, database, ".db") || g_str_equal(database, search->request->database);
}

static Candidate rate_database(const Search *search, const char *database)
{
    const char *prefix = search->request->likely_database_prefix;
    Candidate candidate = { .database = database };
    if (is_likely_database(search, database))
        candidate.likelihood += STRONG_HINT;
    if (prefix && g_str_has_prefix(database, prefix))
        candidate.likelihood += FAIR_HINT;
    return candidate;
}

static Candidate rate_table(const Search *search, const char *database, const char *table)
{
    Candidate candidate = { .database = database, .table = table };
    if (is_in_path(search, table, ""))
        candidate.likelihood += STRONG_HINT;
    if (is_asked_for(search, table))
        candidate.likelihood += FAIR_HINT;
    if (is_likely_database(search, database))
        candidate.likelihood += WEAK_HINT;
    return candidate;
}

static int likeliest_first(const void *a, const void *b)
{
    return ((const Candidate *)b)->likelihood - ((const Candidate *)a)->likelihood;
}

static void select_likeliest(Search *search, GArray *candidates)
{
    guint limit = search->connection->driver->search_limit;
    g_array_sort(candidates, likeliest_first);
    if (candidates->len > limit) {
        g_array_set_size(candidates, limit);
        search->incomplete = true;
    }
}

/* Adds a Candidate for each table. Their texts are kept in `names`. */
static bool list_candidates(Search *search, GArray *candidates, GStringChunk *names, GError **error)
{
    const CatalogDriver *driver = search->connection->driver;
    g_auto(GStrv) all = driver->list_databases(search->connection, error);
    if (!all)
        return false;
    g_autoptr(GArray) databases = g_array_new(false, false, sizeof(Candidate));
    for (char **name = all; *name; name++) {
        Candidate database = rate_database(search, g_string_chunk_insert(names, *name));
        g_array_append_val(databases, database);
    }
    select_likeliest(search, databases);

    for (guint i = 0; i < databases->len; i++) {
        const char *database = g_array_index(databases, Candidate, i).database;
        g_autoptr(GError) failure = NULL;
        g_auto(GStrv) tables = driver->list_tables(search->connection, database, &failure);
        if (!tables && !catalog_allow_inaccessible(failure, error))
            return false;
        for (char **name = tables; name && *name; name++) {
            bool is_own = g_str_equal(database, search->request->database) && is_asked_for(search, *name);
            if (is_own && !search->request->before_deleting)
                continue;
            Candidate table = rate_table(search, database, g_string_chunk_insert(names, *name));
            g_array_append_val(candidates, table);
        }
    }
    select_likeliest(search, candidates);
    return true;
}

/* NULL unless the location overlaps one of the folders. The result lacks the properties. */
static CatalogOverlap *find_overlap(const Search *search, const Candidate *candidate, const char *location)
{
    g_autofree char *folder = catalog_folder_normalize(location);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    bool same_folder = false;
    for (guint i = 0; i < search->folders->len; i++) {
        const char *ours = search->folders->pdata[i];
        bool would_be_deleted = search->request->before_deleting && catalog_folder_path_in(ours, folder);
        if (would_be_deleted || catalog_folder_overlaps(folder, ours))
            g_ptr_array_add(tables, (void *)search->request->tables[i]);
        same_folder |= g_str_equal(folder, ours);
    }
    if (tables->len == 0)
        return NULL;
    CatalogOverlap *overlap = g_new(CatalogOverlap, 1);
    *overlap = (CatalogOverlap){
        .database = g_strdup(candidate->database),
        .name = g_strdup(candidate->table),
        .location = g_strdup(location),
        .properties = catalog_properties_new(),
        .tables = g_steal_pointer(&tables),
        .same_folder = same_folder,
    };
    return overlap;
}

static bool examine_partitions(Search *search, const Candidate *candidate, GPtrArray *overlaps, GError **error)
{
    CatalogConnection *connection = search->connection;
    const CatalogTable table = { .database = candidate->database, .name = candidate->table };
    g_autoptr(GError) failure = NULL;
    size_t count;
    if (!connection->driver->count_partitions(connection, &table, &count, &failure))
        return catalog_allow_inaccessible(failure, error);
    if (count > search->partitions_left) {
        log_info("%s.%s has too many partitions to examine where they lie", table.database, table.name);
        return true;
    }
    search->partitions_left -= count;
    g_autoptr(GHashTable) partitions = connection->driver->describe_partitions(connection, &table, &failure);
    if (!partitions)
        return catalog_allow_inaccessible(failure, error);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, partitions);
    for (void *value; g_hash_table_iter_next(&entries, NULL, &value);) {
        const HmsDefinition *partition = value;
        CatalogOverlap *overlap = partition->location ? find_overlap(search, candidate, partition->location) : NULL;
        if (overlap)
            g_ptr_array_add(overlaps, overlap);
    }
    return true;
}

/* Those that mr3ctl registered have their partitions in their own folder, unless that has since been changed. */
static bool is_as_registered(const Candidate *candidate, const HmsDefinition *definition, GHashTable *properties)
{
    const char *location = g_hash_table_lookup(properties, CATALOG_PROPERTY_LOCATION);
    return location && catalog_folder_is_of_table(definition->location, location, candidate->table);
}

static bool examine(Search *search, const Candidate *candidate, GPtrArray *overlaps, GError **error)
{
    CatalogConnection *connection = search->connection;
    g_autoptr(GError) failure = NULL;
    g_autoptr(HmsDefinition) definition =
        connection->driver->describe_table(connection, candidate->database, candidate->table, &failure);
    if (!definition)
        return catalog_allow_inaccessible(failure, error);
    if (!definition->location)
        return true;

    CatalogOverlap *overlap = find_overlap(search, candidate, definition->location);
    bool partitions_matter = search->request->before_deleting && definition->partition_keys->len > 0;
    if (overlap)
        g_ptr_array_add(overlaps, overlap);
    else if (!partitions_matter)
        return true;

    g_autoptr(GHashTable) properties =
        connection->driver->read_properties(connection, candidate->database, candidate->table, &failure);
    if (!properties)
        return catalog_allow_inaccessible(failure, error);
    if (overlap) {
        g_hash_table_unref(overlap->properties);
        overlap->properties = g_hash_table_ref(properties);
    }
    if (!partitions_matter || is_as_registered(candidate, definition, properties))
        return true;
    return examine_partitions(search, candidate, overlaps, error);
}

GPtrArray *catalog_overlap_search(CatalogConnection *connection, const CatalogSearch *request, GError **error)
{
    g_autofree char *path = g_strconcat(request->location, "/", NULL);
    g_autofree char *lower_path = g_ascii_strdown(path, -1);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *table = request->tables; *table; table++) {
        g_autofree char *folder = g_strconcat(path, *table, NULL);
        g_ptr_array_add(folders, catalog_folder_normalize(folder));
    }
    Search search = { .connection = connection,
                      .request = request,
                      .path = lower_path,
                      .folders = folders,
                      .partitions_left = PARTITION_LIMIT };

    g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    if (!list_candidates(&search, candidates, names, error))
        return NULL;
    if (search.incomplete)
        log_info("The server has too many tables to examine all; looking at the %u that are likeliest to be in %s",
                 candidates->len, request->location);

    g_autoptr(GPtrArray) overlaps = g_ptr_array_new_with_free_func(overlap_free);
    for (guint i = 0; i < candidates->len; i++) {
        log_progress("Looking for tables in the location: %u of %u", i + 1, candidates->len);
        if (!examine(&search, &g_array_index(candidates, Candidate, i), overlaps, error))
            return NULL;
    }
    return g_steal_pointer(&overlaps);
}
