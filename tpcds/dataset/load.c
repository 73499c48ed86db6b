#include "tpcds/dataset/load.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/pool.h"
#include "tpcds/dataset/alteration.h"
#include "tpcds/dataset/occupants.h"

/* The Metastore works on each call with one thread, and waits for its database between, so each partitioned table gets
 * a connection. SQL gets one session, since each would hold an application master. */
enum { METASTORE_CONNECTIONS = 6 };

/* A table or view that will be dropped. */
typedef struct {
    char *database, *name;
    char *reason; /* such as "a view that mr3ctl did not make" */
} Drop;

struct Loader {
    Servers *servers;
    Catalog *sql;                              /* NULL when there is only a Metastore */
    Catalog *metastore[METASTORE_CONNECTIONS]; /* opened as they are needed */
    pthread_mutex_t lock;                      /* for `sql` and `finished`, while loading */

    const Dataset *dataset;
    Storage *storage;
    LoadSettings settings;
    TableSet finished;
    TableSet linked[TPCDS_TABLE_COUNT]; /* for a finished table, those that its loader knew to be finished before it */
    TableSet begun;                     /* this data set's, in this place, but unfinished */
    GPtrArray *in_the_way;              /* of Drop *: those of another data set or place, or not ours */
    GPtrArray *made_again;              /* of Drop *: those that are begun */
};

static void drop_free(void *pointer)
{
    Drop *drop = pointer;
    g_free(drop->database);
    g_free(drop->name);
    g_free(drop->reason);
    g_free(drop);
}

static void add_drop(GPtrArray *drops, const char *database, const char *name, const char *reason)
{
    Drop *drop = g_new(Drop, 1);
    *drop = (Drop){ .database = g_strdup(database), .name = g_strdup(name), .reason = g_strdup(reason) };
    g_ptr_array_add(drops, drop);
}

/* Tries each in turn, and passes over those that do not answer. If none does, the error names them all. */
static Catalog *open_first_metastore(Servers *servers, GError **error)
{
    g_autoptr(GString) failures = g_string_new(NULL);
    for (size_t i = 0; i < servers->metastore_count; i++) {
        g_autoptr(GError) failure = NULL;
        Catalog *catalog = catalog_open_metastore(&servers->metastores[i], &failure);
        if (catalog) {
            if (i > 0)
                log_warning("%s\nUsing the Metastore at %s:%d instead.", failures->str, servers->metastores[i].host,
                            servers->metastores[i].port);
            servers->metastores += i;
            servers->metastore_count -= i;
            return catalog;
        }
        if (!error_is(failure, ERROR_CONNECT)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        g_string_append_printf(failures, "%s%s", i ? "\n" : "", failure->message);
    }
    error_set(error, ERROR_CONNECT, "%s", failures->str);
    return NULL;
}

Loader *loader_open(Servers *servers, GError **error)
{
    g_autoptr(Loader) loader = g_new(Loader, 1);
    *loader = (Loader){
        .servers = servers,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .in_the_way = g_ptr_array_new_with_free_func(drop_free),
        .made_again = g_ptr_array_new_with_free_func(drop_free),
    };
    if (servers->sql && !(loader->sql = catalog_open_sql(servers->sql, error)))
        return NULL;
    g_autoptr(GError) failure = NULL;
    if (servers->metastore_count)
        loader->metastore[0] = open_first_metastore(servers, &failure);
    if (loader->sql && error_is(failure, ERROR_CONNECT)) {
        log_warning("%s\nLoading through %s instead, which takes longer.", failure->message, servers->sql->label);
        servers->metastore_count = 0;
    } else if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return g_steal_pointer(&loader);
}

void loader_free(Loader *loader)
{
    if (!loader)
        return;
    for (int i = 0; i < METASTORE_CONNECTIONS; i++)
        catalog_close(loader->metastore[i]);
    catalog_close(loader->sql);
    g_ptr_array_unref(loader->in_the_way);
    g_ptr_array_unref(loader->made_again);
    g_free(loader);
}

/* The catalog that makes the changes, and the one whose view counts, since queries will go through it. */
static Catalog *writer(const Loader *loader)
{
    return loader->metastore[0] ? loader->metastore[0] : loader->sql;
}

static Catalog *reader(const Loader *loader)
{
    return loader->sql ? loader->sql : loader->metastore[0];
}

int loader_hive_version(const Loader *loader)
{
    return reader(loader)->hive_version;
}

char *loader_warehouse(Loader *loader, GError **error)
{
    /* The default database lies at the top of the warehouse. Hive 4 may keep external tables in a second one. */
    Catalog *catalog = writer(loader);
    g_autofree char *managed = catalog->driver->database_location(catalog, "default", error);
    g_autofree char *external =
        managed ? catalog->driver->setting(catalog, "hive.metastore.warehouse.external.dir", error) : NULL;
    if (!external || !*external)
        return external ? g_steal_pointer(&managed) : NULL;
    if (*external != '/')
        return g_steal_pointer(&external);
    const char *authority = strstr(managed, "://");
    const char *path = strchr(authority ? authority + strlen("://") : managed, '/');
    return g_strdup_printf("%.*s%s", path ? (int)(path - managed) : (int)strlen(managed), managed, external);
}

/* ---- Inspecting */

static void make_again(Loader *loader, const TpcdsTable *table, const char *fault)
{
    loader->finished &= ~table_set_of(table);
    loader->begun |= table_set_of(table);
    g_autofree char *reason = g_strdup_printf("a table %s; it will be registered again", fault);
    add_drop(loader->made_again, loader->settings.database, table->name, reason);
}

/* An rcfile table cannot be registered again without overwriting its files, so an altered one is in the way. */
static bool find_rcfile_alteration(Loader *loader, const TpcdsTable *table, char **alteration, GError **error)
{
    log_progress("Checking %s", table->name);
    g_autoptr(Contents) contents = contents_new(loader->dataset, loader->storage, loader->settings.database, table);
    return dataset_count_rows(loader->dataset, table, loader->settings.threads, &contents->whole.totals.rows, error) &&
           alteration_find(loader->sql, contents, alteration, error);
}

/* Sets *obstacle to why the table is in the way, as in "that mr3ctl did not make"; or leaves it NULL. */
static bool find_obstacle(Loader *loader, const TpcdsTable *table, GHashTable *parameters, char **obstacle,
                          GError **error)
{
    const char *identity = g_hash_table_lookup(parameters, DATASET_PROPERTY_SPEC);
    const char *location = g_hash_table_lookup(parameters, DATASET_PROPERTY_LOCATION);
    if (identity && !g_str_equal(identity, loader->dataset->identity))
        *obstacle = g_strdup_printf("of another data set (%s)", identity);
    else if (!(loader->settings.tables & table_set_of(table)))
        return true;
    else if (!identity)
        *obstacle = g_strdup("that mr3ctl did not make");
    else if (g_strcmp0(location, storage_uri(loader->storage)) != 0)
        *obstacle = g_strdup_printf("whose files are in %s", location ? location : "another place");
    else if (!loader->dataset->format && g_hash_table_contains(parameters, DATASET_PROPERTY_FINISHED))
        return find_rcfile_alteration(loader, table, obstacle, error);
    return true;
}

static const char *type_name(const char *type)
{
    if (g_strcmp0(type, HMS_VIEW) == 0)
        return "view";
    return g_strcmp0(type, HMS_MATERIALIZED_VIEW) == 0 ? "materialized view" : "table";
}

/* Fails unless the table may be dropped. Whatever is refused, is refused before anything is dropped. */
static bool add_obstacle(Loader *loader, const TpcdsTable *table, GHashTable *parameters, const char *obstacle,
                         GError **error)
{
    Catalog *catalog = writer(loader);
    const char *database = loader->settings.database;
    g_autoptr(HmsDefinition) definition = catalog->driver->describe_table(catalog, database, table->name, error);
    if (!definition)
        return false;
    const char *kind = type_name(definition->type), *advice = NULL;
    if (!(loader->settings.replaceable & table_set_of(table)))
        advice =
            "--tables does not name it, so it stays. Add it to --tables, with --force, or choose another --database.";
    else if (!catalog->driver->can_drop(catalog, definition->type, parameters))
        advice = "SQL cannot drop it without deleting its files. Choose another --database, or drop it yourself.";
    else if (!loader->settings.force)
        advice = "Choose another --database, or add --force to drop the tables that are in the way.";
    if (advice)
        return fail(error, ERROR_USAGE, "database %s already has a %s %s, %s\n%s", database, kind, table->name,
                    obstacle, advice);
    g_autofree char *reason = g_strdup_printf("a %s %s", kind, obstacle);
    add_drop(loader->in_the_way, database, table->name, reason);
    return true;
}

/* Files the table under finished, begun or in the way. */
static bool inspect_table(Loader *loader, const TpcdsTable *table, GError **error)
{
    Catalog *catalog = writer(loader);
    g_autoptr(GHashTable) parameters =
        catalog->driver->table_parameters(catalog, loader->settings.database, table->name, error);
    g_autofree char *obstacle = NULL;
    if (!parameters || !find_obstacle(loader, table, parameters, &obstacle, error))
        return false;
    if (obstacle)
        return add_obstacle(loader, table, parameters, obstacle, error);
    if (!g_hash_table_contains(parameters, DATASET_PROPERTY_SPEC))
        return true;
    const char *mark = g_hash_table_lookup(parameters, DATASET_PROPERTY_FINISHED);
    if (mark) {
        loader->linked[tpcds_table_index(table)] = table_set_decode(mark);
        loader->finished |= table_set_of(table);
    } else if (loader->settings.tables & table_set_of(table)) {
        make_again(loader, table, "whose loading did not finish");
    }
    return true;
}

/* When two loads at once each finish one end of a foreign key, neither adds it. One end is then made again. */
static void reopen_unlinked(Loader *loader)
{
    const GPtrArray *constraints = constraints_all();
    for (guint i = 0; i < constraints->len; i++) {
        const Constraint *key = constraints->pdata[i];
        if (!key->parent)
            continue;
        const TpcdsTable *child = key->table, *parent = key->parent->table;
        if ((table_set_of(child) | table_set_of(parent)) & ~loader->finished ||
            loader->linked[tpcds_table_index(child)] & table_set_of(parent) ||
            loader->linked[tpcds_table_index(parent)] & table_set_of(child))
            continue;
        TableSet again =
            loader->settings.tables & table_set_of(child) ?: loader->settings.tables & table_set_of(parent);
        TABLE_SET_FOREACH (table, again)
            make_again(loader, table, "which lacks a foreign key");
    }
}

bool loader_inspect(Loader *loader, const Dataset *dataset, Storage *storage, const LoadSettings *settings,
                    GError **error)
{
    loader->dataset = dataset;
    loader->storage = storage;
    loader->settings = *settings;
    if (loader_hive_version(loader) == 3 && dataset->spec.format == DATASET_ORC &&
        dataset->spec.compression == COMPRESSION_ZSTD)
        return fail(error, ERROR_USAGE, "Hive 3 cannot read ORC that is compressed with zstd; use --compression zlib");
    Catalog *catalog = writer(loader);
    /* SQL refuses to look in a missing database. */
    if (catalog->driver->takes_sql) {
        g_auto(GStrv) databases = catalog->driver->list_databases(catalog, error);
        if (!databases || !g_strv_contains((const char *const *)databases, settings->database))
            return databases != NULL;
    }
    g_auto(GStrv) names = catalog->driver->list_tables(catalog, settings->database, error);
    if (!names)
        return false;
    for (char **name = names; *name; name++) {
        const TpcdsTable *table = tpcds_table_find(*name);
        if (table && !inspect_table(loader, table, error))
            return false;
    }
    reopen_unlinked(loader);
    return true;
}

static bool is_listed(const GPtrArray *drops, const Occupant *occupant)
{
    for (guint i = 0; i < drops->len; i++) {
        const Drop *drop = drops->pdata[i];
        if (g_str_equal(drop->database, occupant->database) && g_str_equal(drop->name, occupant->name))
            return true;
    }
    return false;
}

bool loader_search(Loader *loader, TableSet unwritten, GError **error)
{
    const char *location = storage_uri(loader->storage);
    g_autoptr(GPtrArray) occupants =
        occupants_find(writer(loader), location, loader->settings.tables, loader->settings.database, error);
    if (!occupants)
        return false;
    for (guint i = 0; i < occupants->len; i++) {
        const Occupant *occupant = occupants->pdata[i];
        if (g_strcmp0(occupant->identity, loader->dataset->identity) == 0 || is_listed(loader->in_the_way, occupant))
            continue;
        if (occupant->identity) {
            g_autofree char *reason =
                g_strdup_printf("a table of the data set that this one replaces (%s)", occupant->identity);
            add_drop(loader->in_the_way, occupant->database, occupant->name, reason);
        } else if (occupant->folders & unwritten) {
            return fail(error, ERROR_USAGE,
                        "the table %s.%s lies in %s, and files written to %s would become its rows\nChoose another "
                        "--location, or drop that table yourself.",
                        occupant->database, occupant->name, occupant->location, location);
        } else {
            log_warning("the table %s.%s reads this data set's files too, in %s", occupant->database, occupant->name,
                        occupant->location);
        }
    }
    return true;
}

bool loader_compare(Loader *loader, const DatasetFiles *files, GError **error)
{
    if (!loader->dataset->format)
        return true;
    TABLE_SET_FOREACH (table, loader->settings.tables & loader->finished) {
        log_progress("Checking %s", table->name);
        g_autoptr(Contents) contents = contents_count(files, loader->settings.database, table);
        g_autofree char *alteration = NULL;
        if (!alteration_find(writer(loader), contents, &alteration, error)) {
            g_prefix_error(error, "checking %s.%s: ", loader->settings.database, table->name);
            return false;
        }
        if (alteration)
            make_again(loader, table, alteration);
    }
    return true;
}

static void list_drops(const GPtrArray *drops, GPtrArray *removals)
{
    for (guint i = 0; i < drops->len; i++) {
        const Drop *drop = drops->pdata[i];
        g_autofree char *name = g_strconcat(drop->database, ".", drop->name, NULL);
        removals_add(removals, REMOVAL_DROP, name, "%s", drop->reason);
    }
}

void loader_list_removals(const Loader *loader, GPtrArray *removals)
{
    list_drops(loader->in_the_way, removals);
    list_drops(loader->made_again, removals);
}

TableSet loader_pending(const Loader *loader)
{
    return loader->settings.tables & ~loader->finished;
}

TableSet loader_begun(const Loader *loader)
{
    return loader->begun;
}

/* ---- Preparing */

static bool probe(Loader *loader, GError **error)
{
    g_autofree char *token = g_strdup_printf("mr3ctl_probe_%08x%08x", g_random_int(), g_random_int());
    g_autofree char *line = g_strconcat(token, "\n", NULL);
    g_autofree char *path = g_strconcat(MANIFEST_FOLDER "/", token, "/probe.txt", NULL);
    g_autofree char *folder = g_strconcat(storage_uri(loader->storage), "/" MANIFEST_FOLDER "/", token, NULL);
    if (!storage_put(loader->storage, path, line, strlen(line), error))
        return false;
    bool seen = false;
    g_autoptr(GError) failure = NULL;
    bool asked = reader(loader)->driver->probe(reader(loader), folder, token, &seen, &failure);
    if (!storage_remove(loader->storage, path, seen ? error : NULL) && seen)
        return false;
    if (!asked && !error_is(failure, ERROR_FAILED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (!asked || !seen)
        return fail(error, ERROR_FAILED,
                    "the server cannot read %s: %s\nGive a --location that both this machine and the server reach, "
                    "such as s3a://BUCKET/FOLDER or hdfs://NAMENODE/FOLDER, and check its permissions.",
                    storage_uri(loader->storage),
                    asked ? "it does not see a file that was just written there" : failure->message);
    return true;
}

static bool drop_tables(Loader *loader, const GPtrArray *drops, GError **error)
{
    g_autoptr(GPtrArray) removals = removals_new();
    list_drops(drops, removals);
    removals_announce(removals, "the catalog, which deletes no files");
    for (guint i = 0; i < drops->len; i++) {
        const Drop *drop = drops->pdata[i];
        log_progress("Dropping %s.%s", drop->database, drop->name);
        if (!writer(loader)->driver->drop_table(writer(loader), drop->database, drop->name, error))
            return false;
    }
    return true;
}

bool loader_prepare(Loader *loader, GError **error)
{
    return probe(loader, error) && drop_tables(loader, loader->in_the_way, error);
}

/* ---- Loading */

typedef struct {
    Loader *loader;
    const DatasetFiles *files;
    GPtrArray *tables;
    size_t done, total; /* of all the tables asked for */
} Loading;

static bool check_partitions(const Loader *loader, Catalog *catalog, const Contents *contents, GError **error)
{
    size_t count;
    Catalog *witness = loader->sql ? loader->sql : catalog;
    if (!witness->driver->count_partitions(witness, contents, &count, error))
        return false;
    return count == contents->partitions->len ||
           fail(error, ERROR_FAILED, "the server lists %zu partitions, but %u were written", count,
                contents->partitions->len);
}

/* Adds the table's own constraints, and the foreign keys between it and the finished tables, in either direction. */
static bool add_constraints(const Loader *loader, Catalog *catalog, const TpcdsTable *table, GError **error)
{
    const GPtrArray *constraints = constraints_all();
    for (guint i = 0; i < constraints->len; i++) {
        const Constraint *constraint = constraints->pdata[i];
        TableSet ends =
            table_set_of(constraint->table) | (constraint->parent ? table_set_of(constraint->parent->table) : 0);
        if ((ends & ~loader->finished) == table_set_of(table) &&
            !catalog->driver->add_constraint(catalog, loader->settings.database, constraint, error))
            return false;
    }
    return true;
}

static bool finish_table(Loader *loader, Catalog *catalog, const Contents *contents, GHashTable *parameters,
                         GError **error)
{
    pthread_mutex_lock(&loader->lock);
    g_hash_table_insert(parameters, g_strdup(DATASET_PROPERTY_FINISHED), table_set_encode(loader->finished));
    bool linked = (!contents->partitions->len || check_partitions(loader, catalog, contents, error)) &&
                  add_constraints(loader, catalog, contents->table, error);
    if (linked)
        loader->finished |= table_set_of(contents->table);
    pthread_mutex_unlock(&loader->lock);
    /* If this fails, the next load makes the table again, and with it its keys to the tables that counted on it. */
    return linked && catalog->driver->finish_table(catalog, contents, parameters, error);
}

static bool register_table(Loader *loader, Catalog *catalog, const Contents *contents, GError **error)
{
    g_autoptr(GHashTable) parameters = parameters_new();
    g_hash_table_insert(parameters, g_strdup(DATASET_PROPERTY_SPEC), g_strdup(loader->dataset->identity));
    g_hash_table_insert(parameters, g_strdup(DATASET_PROPERTY_LOCATION), g_strdup(storage_uri(loader->storage)));
    if (loader->dataset->format)
        return catalog->driver->create_table(catalog, contents, parameters, error) &&
               finish_table(loader, catalog, contents, parameters, error);
    g_autoptr(Contents) copy = contents_new(loader->dataset, loader->storage, contents->database, contents->table);
    return catalog_copy_table(catalog, copy, contents, parameters, error) &&
           finish_table(loader, catalog, copy, parameters, error);
}

static bool load_table(void *context, size_t task, int worker, GError **error)
{
    const Loading *loading = context;
    Loader *loader = loading->loader;
    const TpcdsTable *table = loading->tables->pdata[task];
    const NetSettings *metastore = loader->servers->metastore_count ? loader->servers->metastores : NULL;
    if (metastore && !loader->metastore[worker] &&
        !(loader->metastore[worker] = catalog_open_metastore(metastore, error)))
        return false;
    log_progress("Loading %s, table %zu of %zu", table->name, loading->done + task + 1, loading->total);
    int64_t start = g_get_monotonic_time();
    g_autoptr(Contents) contents = contents_read(loading->files, loader->settings.database, table, error);
    if (!contents || !register_table(loader, metastore ? loader->metastore[worker] : loader->sql, contents, error)) {
        g_prefix_error(error, "loading %s.%s: ", loader->settings.database, table->name);
        return false;
    }
    log_debug("Loaded %s in %.2f s", table->name, seconds_since(start));
    return true;
}

static int widest_first(const void *a, const void *b)
{
    return (int)(*(const TpcdsTable *const *)b)->field_count - (int)(*(const TpcdsTable *const *)a)->field_count;
}

static bool load_tables(Loader *loader, const DatasetFiles *files, bool dated, GError **error)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    TABLE_SET_FOREACH (table, loader_pending(loader)) {
        if (table->dated == dated)
            g_ptr_array_add(tables, (void *)table);
    }
    g_ptr_array_sort(tables, widest_first);
    Loading loading = { loader, files, tables, table_set_count(loader->settings.tables & loader->finished),
                        table_set_count(loader->settings.tables) };
    return pool_run(loader->servers->metastore_count ? METASTORE_CONNECTIONS : 1, tables->len, load_table, &loading,
                    error);
}

/* A Metastore that belongs to another cluster would take the tables, and no query would find them. */
static bool check_same_catalog(const Loader *loader, GError **error)
{
    if (!loader->sql || !loader->metastore[0])
        return true;
    g_autofree char *location = loader->sql->driver->database_location(loader->sql, loader->settings.database, error);
    if (!location)
        g_prefix_error(error, "%s does not see the database that its Metastore has; check --metastore: ",
                       loader->servers->sql->label);
    return location != NULL;
}

bool loader_run(Loader *loader, DatasetFiles *files, GError **error)
{
    if (!loader_pending(loader))
        return check_same_catalog(loader, error);
    log_info("Loading database %s through %s", loader->settings.database,
             loader->servers->metastore_count ? "the Metastore" : "SQL, with ANALYZE");
    if (loader->dataset->format &&
        !dataset_files_summarize(files, loader_pending(loader), loader->settings.threads, error))
        return false;
    if (!writer(loader)->driver->create_database(writer(loader), loader->settings.database, error) ||
        !check_same_catalog(loader, error) || !drop_tables(loader, loader->made_again, error))
        return false;
    /* Sales and returns go first. Every query also needs a dimension, so none can run on a table that still lacks its
     * partitions. */
    return load_tables(loader, files, true, error) && load_tables(loader, files, false, error);
}
