#include "tpcds/dataset/occupants.h"

#include "base/log.h"
#include "catalog/folder.h"

typedef struct {
    Catalog *catalog;
    TableSet tables;
    const char *database;
    char *path; /* the location in lower case, with a final slash */
    char *folders[TPCDS_TABLE_COUNT];
    bool incomplete;
} Search;

typedef struct {
    const char *database;
    const char *table; /* NULL when this stands for the database */
    int likelihood;
} Candidate;

static void search_clear(Search *search)
{
    g_free(search->path);
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        g_free(search->folders[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void occupant_free(void *pointer)
{
    Occupant *occupant = pointer;
    g_free(occupant->database);
    g_free(occupant->name);
    g_free(occupant->location);
    g_free(occupant->identity);
    g_free(occupant);
}

/* Others' tables may be closed to us, broken, or dropped meanwhile. Any other failure is passed on. */
static bool pass_over(GError *failure, GError **error)
{
    if (!error_is(failure, ERROR_FAILED) && !error_is(failure, ERROR_NOT_FOUND)) {
        g_propagate_error(error, failure);
        return false;
    }
    log_debug("Passing over: %s", failure->message);
    g_error_free(failure);
    return true;
}

static bool is_in_path(const Search *search, const char *name, const char *suffix)
{
    g_autofree char *folder = g_strconcat("/", name, suffix, "/", NULL);
    return strstr(search->path, folder) != NULL;
}

static bool is_asked_for(const Search *search, const char *name)
{
    const TpcdsTable *table = tpcds_table_find(name);
    return table && search->tables & table_set_of(table);
}

/* A table's folder is usually named after it and its database. */
static Candidate rate(const Search *search, const char *database, const char *table)
{
    int likelihood = 0;
    if (table && is_in_path(search, table, ""))
        likelihood += 4;
    if (table ? is_asked_for(search, table) : g_str_has_prefix(database, "tpcds"))
        likelihood += 2;
    if (is_in_path(search, database, ".db") || g_str_equal(database, search->database))
        likelihood += table ? 1 : 4;
    return (Candidate){ .database = database, .table = table, .likelihood = likelihood };
}

static int likeliest_first(const void *a, const void *b)
{
    return ((const Candidate *)b)->likelihood - ((const Candidate *)a)->likelihood;
}

static void keep_likeliest(Search *search, GArray *candidates)
{
    guint limit = search->catalog->driver->search_limit;
    g_array_sort(candidates, likeliest_first);
    if (candidates->len > limit) {
        g_array_set_size(candidates, limit);
        search->incomplete = true;
    }
}

/* Adds a Candidate for each table. Their texts are kept in `names`. */
static bool list_candidates(Search *search, GArray *candidates, GStringChunk *names, GError **error)
{
    const CatalogDriver *driver = search->catalog->driver;
    g_auto(GStrv) all = driver->list_databases(search->catalog, error);
    if (!all)
        return false;
    g_autoptr(GArray) databases = g_array_new(false, false, sizeof(Candidate));
    for (char **name = all; *name; name++) {
        Candidate database = rate(search, g_string_chunk_insert(names, *name), NULL);
        g_array_append_val(databases, database);
    }
    keep_likeliest(search, databases);

    for (guint i = 0; i < databases->len; i++) {
        const char *database = g_array_index(databases, Candidate, i).database;
        GError *failure = NULL;
        g_auto(GStrv) tables = driver->list_tables(search->catalog, database, &failure);
        if (!tables && !pass_over(failure, error))
            return false;
        for (char **name = tables; name && *name; name++) {
            if (g_str_equal(database, search->database) && is_asked_for(search, *name))
                continue;
            Candidate table = rate(search, database, g_string_chunk_insert(names, *name));
            g_array_append_val(candidates, table);
        }
    }
    keep_likeliest(search, candidates);
    return true;
}

static bool examine(const Search *search, const Candidate *candidate, GPtrArray *occupants, GError **error)
{
    Catalog *catalog = search->catalog;
    GError *failure = NULL;
    g_autoptr(HmsDefinition) definition =
        catalog->driver->describe_table(catalog, candidate->database, candidate->table, &failure);
    if (!definition)
        return pass_over(failure, error);
    if (!definition->location)
        return true;

    g_autofree char *folder = folder_normalize(definition->location);
    TableSet overlapped = 0;
    bool is_table_folder = false;
    TABLE_SET_FOREACH (table, search->tables) {
        if (folder_overlaps(folder, search->folders[tpcds_table_index(table)]))
            overlapped |= table_set_of(table);
        is_table_folder |= g_str_equal(folder, search->folders[tpcds_table_index(table)]);
    }
    if (!overlapped)
        return true;

    g_autoptr(GHashTable) parameters =
        catalog->driver->table_parameters(catalog, candidate->database, candidate->table, &failure);
    if (!parameters && !pass_over(failure, error))
        return false;
    Occupant *occupant = g_new(Occupant, 1);
    *occupant = (Occupant){
        .database = g_strdup(candidate->database),
        .name = g_strdup(candidate->table),
        .location = g_strdup(definition->location),
        .folders = overlapped,
    };
    /* A user's copy of one of our tables may have taken the properties along, but not the name as well. */
    if (parameters && is_table_folder && tpcds_table_find(candidate->table))
        occupant->identity = g_strdup(g_hash_table_lookup(parameters, DATASET_PROPERTY_SPEC));
    g_ptr_array_add(occupants, occupant);
    return true;
}

GPtrArray *occupants_find(Catalog *catalog, const char *location, TableSet tables, const char *database, GError **error)
{
    g_autofree char *path = g_strconcat(location, "/", NULL);
    g_auto(Search) search = {
        .catalog = catalog, .tables = tables, .database = database, .path = g_ascii_strdown(path, -1)
    };
    TABLE_SET_FOREACH (table, tables) {
        g_autofree char *folder = g_strconcat(path, table->name, NULL);
        search.folders[tpcds_table_index(table)] = folder_normalize(folder);
    }

    g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    if (!list_candidates(&search, candidates, names, error))
        return NULL;
    if (search.incomplete)
        log_info("The server has too many tables to examine all; looking at the %u that are likeliest to be in %s",
                 candidates->len, location);

    g_autoptr(GPtrArray) occupants = g_ptr_array_new_with_free_func(occupant_free);
    for (guint i = 0; i < candidates->len; i++) {
        log_progress("Looking for tables in the location: %u of %u", i + 1, candidates->len);
        if (!examine(&search, &g_array_index(candidates, Candidate, i), occupants, error))
            return NULL;
    }
    return g_steal_pointer(&occupants);
}
