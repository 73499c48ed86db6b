/* The connection, and the calls that name, create and drop databases, tables and partitions. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "hive/hms/internal.h"

enum {
    LOGIN_SECONDS = 10,
    CALL_SECONDS = 30 * 60, /* thousands of partitions on an object store take minutes */
    PRINCIPAL_USER = 1,     /* an owner who is a user, and not a role or a group */
    NO_BUCKETS = -1,
    ORIGINAL_WRITE_ID = 1, /* a conversion reserves the first ten million for the files that are there */
};

struct Hms {
    ThriftClient *client;
    const char *method;
    char *owner;
    int major_version;
};

ThriftWriter *hms_begin_call(Hms *hms, const char *method)
{
    hms->method = method;
    return thrift_call_begin(hms->client, method);
}

const ThriftValue *hms_call(Hms *hms, int not_found, GError **error)
{
    int64_t start = g_get_monotonic_time();
    const ThriftValue *result = thrift_call(hms->client, net_wait(CALL_SECONDS, interrupt_descriptor()), error);
    log_debug("The Metastore's %s took %.3f s", hms->method, clock_seconds_since(start));
    if (!result)
        g_prefix_error(error, "calling the Metastore's %s: ", hms->method);
    THRIFT_FOREACH (field, result) {
        if (field->id == HMS_RESULT_VALUE)
            continue;
        g_autofree char *message = thrift_text(thrift_field(field, HMS_EXCEPTION_MESSAGE));
        error_set(error, field->id == not_found ? ERROR_NOT_FOUND : ERROR_FAILED, "the Metastore refused %s: %s",
                  hms->method, message ? message : "it gave no reason");
        return NULL;
    }
    return result;
}

/* A copy of the string, which is empty when the server left it out. */
static char *text_or_empty(const ThriftValue *value)
{
    char *text = thrift_text(value);
    return text ? text : g_strdup("");
}

GStrv hms_call_for_texts(Hms *hms, int not_found, GError **error)
{
    const ThriftValue *result = hms_call(hms, not_found, error);
    if (!result)
        return NULL;
    GStrv texts = thrift_texts(thrift_field(result, HMS_RESULT_VALUE));
    return texts ? texts : g_new0(char *, 1);
}

Hms *hms_open(const NetSettings *settings, GError **error)
{
    NetWait wait = net_wait(LOGIN_SECONDS, interrupt_descriptor());
    NetTransport *transport = net_open(settings, wait, error);
    if (!transport)
        return NULL;
    g_autoptr(Hms) hms = g_new0(Hms, 1);
    hms->client = thrift_client_new(transport);
    hms->owner = g_strdup(settings->user ? settings->user : g_get_user_name());

    g_autoptr(GError) failure = NULL;
    hms_begin_call(hms, "getVersion");
    g_autofree char *version = thrift_text(thrift_field(thrift_call(hms->client, wait, &failure), HMS_RESULT_VALUE));
    if (!version) {
        error_set(error, error_is(failure, ERROR_INTERRUPTED) ? ERROR_INTERRUPTED : ERROR_CONNECT,
                  "no Metastore answers (%s). %s", failure ? failure->message : "it gave no version",
                  settings->advice ? settings->advice : "");
        return NULL;
    }
    hms->major_version = (int)g_ascii_strtoll(version, NULL, 10);
    return g_steal_pointer(&hms);
}

void hms_close(Hms *hms)
{
    if (!hms)
        return;
    thrift_client_free(hms->client);
    g_free(hms->owner);
    g_free(hms);
}

int hms_major_version(const Hms *hms)
{
    return hms->major_version;
}

char *hms_get_setting(Hms *hms, const char *name, GError **error)
{
    ThriftWriter *w = hms_begin_call(hms, "get_config_value");
    thrift_write_string(w, HMS_ARGUMENT_1, name);
    thrift_write_string(w, HMS_ARGUMENT_2, ""); /* the default */
    const ThriftValue *result = hms_call(hms, HMS_EXCEPTION_NONE, error);
    return result ? text_or_empty(thrift_field(result, HMS_RESULT_VALUE)) : NULL;
}

/* ---- Structs */

static void write_parameters(ThriftWriter *w, int id, GHashTable *parameters)
{
    thrift_begin_map(w, id, THRIFT_STRING, THRIFT_STRING, parameters ? g_hash_table_size(parameters) : 0);
    if (!parameters)
        return;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, parameters);
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);) {
        thrift_write_string(w, THRIFT_ITEM, key);
        thrift_write_string(w, THRIFT_ITEM, value);
    }
}

static void write_columns(ThriftWriter *w, int id, const HmsColumn *columns, size_t count)
{
    thrift_begin_list(w, id, THRIFT_STRUCT, count);
    for (size_t i = 0; i < count; i++) {
        thrift_begin_struct(w, THRIFT_ITEM);
        thrift_write_string(w, HMS_COLUMN_NAME, columns[i].name);
        thrift_write_string(w, HMS_COLUMN_TYPE, columns[i].type);
        thrift_end_struct(w);
    }
}

static void write_storage_descriptor(ThriftWriter *w, int id, const HmsTable *table, const char *location)
{
    thrift_begin_struct(w, id);
    write_columns(w, HMS_STORAGE_COLUMNS, table->columns, table->column_count);
    thrift_write_string(w, HMS_STORAGE_LOCATION, location);
    thrift_write_string(w, HMS_STORAGE_INPUT_FORMAT, table->input_format);
    thrift_write_string(w, HMS_STORAGE_OUTPUT_FORMAT, table->output_format);
    thrift_write_i32(w, HMS_STORAGE_BUCKETS, NO_BUCKETS);
    thrift_begin_struct(w, HMS_STORAGE_SERDE);
    thrift_write_string(w, HMS_SERDE_CLASS, table->serde);
    write_parameters(w, HMS_SERDE_PARAMETERS, table->serde_parameters);
    thrift_end_struct(w);
    thrift_begin_list(w, HMS_STORAGE_BUCKET_COLUMNS, THRIFT_STRING, 0);
    thrift_begin_list(w, HMS_STORAGE_SORT_COLUMNS, THRIFT_STRUCT, 0);
    write_parameters(w, HMS_STORAGE_PARAMETERS, NULL);
    thrift_end_struct(w);
}

static void write_table(const Hms *hms, ThriftWriter *w, int id, const HmsTable *table)
{
    thrift_begin_struct(w, id);
    thrift_write_string(w, HMS_TABLE_NAME, table->name);
    thrift_write_string(w, HMS_TABLE_DATABASE, table->database);
    thrift_write_string(w, HMS_TABLE_OWNER, hms->owner);
    thrift_write_i32(w, HMS_TABLE_CREATE_TIME, (int32_t)(g_get_real_time() / G_USEC_PER_SEC));
    write_storage_descriptor(w, HMS_TABLE_STORAGE, table, table->location);
    write_columns(w, HMS_TABLE_PARTITION_KEYS, table->partition_key, table->partition_key != NULL);
    write_parameters(w, HMS_TABLE_PARAMETERS, table->parameters);
    thrift_write_string(w, HMS_TABLE_TYPE, table->type);
    thrift_write_i32(w, HMS_TABLE_OWNER_TYPE, PRINCIPAL_USER);
    if (table->write_id > 0)
        thrift_write_i64(w, HMS_TABLE_WRITE_ID, table->write_id);
    thrift_end_struct(w);
}

ThriftWriter *hms_begin_table_call(Hms *hms, const char *method, const char *database, const char *table)
{
    ThriftWriter *w = hms_begin_call(hms, method);
    thrift_write_string(w, HMS_ARGUMENT_1, database);
    thrift_write_string(w, HMS_ARGUMENT_2, table);
    return w;
}

/* ---- Databases and tables */

char *hms_get_database_location(Hms *hms, const char *database, GError **error)
{
    thrift_write_string(hms_begin_call(hms, "get_database"), HMS_ARGUMENT_1, database);
    const ThriftValue *result = hms_call(hms, HMS_EXCEPTION_1, error);
    return result ? text_or_empty(thrift_field(thrift_field(result, HMS_RESULT_VALUE), HMS_DATABASE_LOCATION)) : NULL;
}

bool hms_create_database(Hms *hms, const char *database, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *location = hms_get_database_location(hms, database, &failure);
    if (location)
        return true;
    if (!error_is(failure, ERROR_NOT_FOUND) && !error_is(failure, ERROR_FAILED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    ThriftWriter *w = hms_begin_call(hms, "create_database");
    thrift_begin_struct(w, HMS_ARGUMENT_1);
    thrift_write_string(w, HMS_DATABASE_NAME, database);
    write_parameters(w, HMS_DATABASE_PARAMETERS, NULL);
    thrift_write_string(w, HMS_DATABASE_OWNER, hms->owner);
    thrift_write_i32(w, HMS_DATABASE_OWNER_TYPE, PRINCIPAL_USER);
    thrift_end_struct(w);
    return hms_call(hms, HMS_EXCEPTION_NONE, error) != NULL;
}

bool hms_drop_database(Hms *hms, const char *database, GError **error)
{
    bool delete_files = false, cascade = false;
    ThriftWriter *w = hms_begin_call(hms, "drop_database");
    thrift_write_string(w, HMS_ARGUMENT_1, database);
    thrift_write_bool(w, HMS_ARGUMENT_2, delete_files);
    thrift_write_bool(w, HMS_ARGUMENT_3, cascade);
    return hms_call(hms, HMS_EXCEPTION_1, error) != NULL;
}

GStrv hms_list_databases(Hms *hms, GError **error)
{
    hms_begin_call(hms, "get_all_databases");
    return hms_call_for_texts(hms, HMS_EXCEPTION_NONE, error);
}

GStrv hms_list_tables(Hms *hms, const char *database, GError **error)
{
    thrift_write_string(hms_begin_call(hms, "get_all_tables"), HMS_ARGUMENT_1, database);
    return hms_call_for_texts(hms, HMS_EXCEPTION_NONE, error);
}

bool hms_create_table(Hms *hms, const HmsTable *table, const GArray *constraints, GError **error)
{
    ThriftWriter *w = hms_begin_call(hms, "create_table_with_constraints");
    write_table(hms, w, HMS_CREATE_TABLE_TABLE, table);
    hms_write_constraints(w, HMS_CREATE_TABLE_PRIMARY_KEYS, constraints, HMS_PRIMARY_KEY);
    hms_write_constraints(w, HMS_CREATE_TABLE_UNIQUE, constraints, HMS_UNIQUE);
    hms_write_constraints(w, HMS_CREATE_TABLE_NOT_NULL, constraints, HMS_NOT_NULL);
    return hms_call(hms, HMS_EXCEPTION_4, error) != NULL;
}

static void write_alter_environment(ThriftWriter *w, int id, const HmsTable *table, const char *guard_key)
{
    g_autoptr(GHashTable) properties = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(properties, (char *)"DO_NOT_UPDATE_STATS", (char *)"true");
    if (guard_key) {
        g_hash_table_insert(properties, (char *)"expected_parameter_key", (char *)guard_key);
        g_hash_table_insert(properties, (char *)"expected_parameter_value",
                            g_hash_table_lookup(table->parameters, guard_key));
    }
    thrift_begin_struct(w, id);
    write_parameters(w, HMS_ENVIRONMENT_PROPERTIES, properties);
    thrift_end_struct(w);
}

bool hms_alter_table(Hms *hms, const HmsTable *table, const char *guard_key, GError **error)
{
    ThriftWriter *w = hms_begin_table_call(hms, "alter_table_with_environment_context", table->database, table->name);
    write_table(hms, w, HMS_ARGUMENT_3, table);
    write_alter_environment(w, HMS_ARGUMENT_4, table, guard_key);
    return hms_call(hms, HMS_EXCEPTION_NONE, error) != NULL;
}

/* The snapshot holds no later write. If there has been one after all, the Metastore marks the statistics as stale. */
bool hms_alter_converted_table(Hms *hms, const HmsTable *table, GError **error)
{
    g_autofree char *snapshot =
        g_strdup_printf("%s.%s:%d:%" PRId64 "::", table->database, table->name, ORIGINAL_WRITE_ID, INT64_MAX);
    HmsTable written = *table;
    written.write_id = ORIGINAL_WRITE_ID;
    ThriftWriter *w = hms_begin_call(hms, "alter_table_req");
    thrift_begin_struct(w, HMS_ARGUMENT_1);
    thrift_write_string(w, HMS_ALTER_TABLE_DATABASE, table->database);
    thrift_write_string(w, HMS_ALTER_TABLE_NAME, table->name);
    write_table(hms, w, HMS_ALTER_TABLE_TABLE, &written);
    write_alter_environment(w, HMS_ALTER_TABLE_ENVIRONMENT, table, NULL);
    thrift_write_i64(w, HMS_ALTER_TABLE_WRITE_ID, ORIGINAL_WRITE_ID);
    thrift_write_string(w, HMS_ALTER_TABLE_VALID_WRITE_IDS, snapshot);
    thrift_end_struct(w);
    return hms_call(hms, HMS_EXCEPTION_NONE, error) != NULL;
}

bool hms_get_last_write_id(Hms *hms, const char *database, const char *table, int64_t *write_id, GError **error)
{
    ThriftWriter *w = hms_begin_call(hms, "get_max_allocated_table_write_id");
    thrift_begin_struct(w, HMS_ARGUMENT_1);
    thrift_write_string(w, HMS_GET_WRITE_ID_DATABASE, database);
    thrift_write_string(w, HMS_GET_WRITE_ID_TABLE, table);
    thrift_end_struct(w);
    const ThriftValue *result = hms_call(hms, HMS_EXCEPTION_NONE, error);
    *write_id = thrift_int(thrift_field(thrift_field(result, HMS_RESULT_VALUE), HMS_GET_WRITE_ID_RESULT_ID));
    return result != NULL;
}

static bool drop_table(Hms *hms, const char *database, const char *table, bool delete_files, GError **error)
{
    thrift_write_bool(hms_begin_table_call(hms, "drop_table", database, table), HMS_ARGUMENT_3, delete_files);
    return hms_call(hms, HMS_EXCEPTION_1, error) != NULL;
}

bool hms_drop_table(Hms *hms, const char *database, const char *table, GError **error)
{
    return drop_table(hms, database, table, false, error);
}

bool hms_drop_table_deleting_files(Hms *hms, const char *database, const char *table, GError **error)
{
    return drop_table(hms, database, table, true, error);
}

/* ---- Partitions */

static void write_partition(ThriftWriter *w, const HmsTable *table, const HmsPartition *partition)
{
    g_autofree char *location =
        g_strdup_printf("%s/%s=%s", table->location, table->partition_key->name, partition->value);
    thrift_begin_struct(w, THRIFT_ITEM);
    thrift_begin_list(w, HMS_PARTITION_VALUES, THRIFT_STRING, 1);
    thrift_write_string(w, THRIFT_ITEM, partition->value);
    thrift_write_string(w, HMS_PARTITION_DATABASE, table->database);
    thrift_write_string(w, HMS_PARTITION_TABLE, table->name);
    write_storage_descriptor(w, HMS_PARTITION_STORAGE, table, location);
    write_parameters(w, HMS_PARTITION_PARAMETERS, partition->parameters);
    thrift_end_struct(w);
}

bool hms_add_partitions(Hms *hms, const HmsTable *table, const HmsPartition *partitions, size_t count, GError **error)
{
    ThriftWriter *w = hms_begin_call(hms, "add_partitions_req");
    thrift_begin_struct(w, HMS_ARGUMENT_1);
    thrift_write_string(w, HMS_ADD_PARTITIONS_DATABASE, table->database);
    thrift_write_string(w, HMS_ADD_PARTITIONS_TABLE, table->name);
    thrift_begin_list(w, HMS_ADD_PARTITIONS_PARTITIONS, THRIFT_STRUCT, count);
    for (size_t i = 0; i < count; i++)
        write_partition(w, table, &partitions[i]);
    thrift_write_bool(w, HMS_ADD_PARTITIONS_IF_NOT_EXISTS, false);
    thrift_write_bool(w, HMS_ADD_PARTITIONS_NEED_RESULT, false);
    thrift_end_struct(w);
    return hms_call(hms, HMS_EXCEPTION_NONE, error) != NULL;
}
