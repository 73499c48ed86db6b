#include "base/interrupt.h"
#include "hive/hms/internal.h"

enum {
    LOGIN_SECONDS = 10,
    CALL_SECONDS = 30 * 60, /* thousands of partitions on an object store take minutes */
    PRINCIPAL_USER = 1,
};

struct Hms {
    ThriftClient *client;
    const char *method;
    char *owner;
    int major_version;
};

ThriftWriter *hms_begin(Hms *hms, const char *method)
{
    hms->method = method;
    return thrift_call_begin(hms->client, method);
}

const ThriftValue *hms_call(Hms *hms, int missing, GError **error)
{
    const ThriftValue *result = thrift_call(hms->client, net_wait(CALL_SECONDS, interrupt_descriptor()), error);
    if (!result)
        g_prefix_error(error, "calling the Metastore's %s: ", hms->method);
    THRIFT_FOREACH (field, result) {
        if (field->id == 0)
            continue;
        g_autofree char *message = thrift_text(thrift_field(field, 1));
        error_set(error, field->id == missing ? ERROR_NOT_FOUND : ERROR_FAILED, "the Metastore refused %s: %s",
                  hms->method, message ? message : "it gave no reason");
        return NULL;
    }
    return result;
}

static char *call_for_text(Hms *hms, int missing, int inner_field, GError **error)
{
    const ThriftValue *result = hms_call(hms, missing, error);
    const ThriftValue *value = thrift_field(result, 0);
    char *text = thrift_text(inner_field ? thrift_field(value, inner_field) : value);
    return text || !result ? text : g_strdup("");
}

GStrv hms_call_for_texts(Hms *hms, int missing, GError **error)
{
    const ThriftValue *result = hms_call(hms, missing, error);
    if (!result)
        return NULL;
    GStrv texts = thrift_texts(thrift_field(result, 0));
    return texts ? texts : g_new0(char *, 1);
}

Hms *hms_open(const NetSettings *settings, GError **error)
{
    NetWait wait = net_wait(LOGIN_SECONDS, interrupt_descriptor());
    Transport *transport = net_open(settings, wait, error);
    if (!transport)
        return NULL;
    g_autoptr(Hms) hms = g_new0(Hms, 1);
    hms->client = thrift_client_new(transport);
    hms->owner = g_strdup(settings->user ? settings->user : g_get_user_name());

    g_autoptr(GError) failure = NULL;
    hms_begin(hms, "getVersion");
    g_autofree char *version = thrift_text(thrift_field(thrift_call(hms->client, wait, &failure), 0));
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
    ThriftWriter *w = hms_begin(hms, "get_config_value");
    thrift_write_string(w, 1, name);
    thrift_write_string(w, 2, "");
    return call_for_text(hms, 0, 0, error);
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
        thrift_write_string(w, 1, columns[i].name);
        thrift_write_string(w, 2, columns[i].type);
        thrift_end_struct(w);
    }
}

static void write_storage_descriptor(ThriftWriter *w, int id, const HmsTable *table, const char *location)
{
    thrift_begin_struct(w, id);
    write_columns(w, 1, table->columns, table->column_count);
    thrift_write_string(w, 2, location);
    thrift_write_string(w, 3, table->input_format);
    thrift_write_string(w, 4, table->output_format);
    thrift_write_i32(w, 6, -1); /* no buckets */
    thrift_begin_struct(w, 7);
    thrift_write_string(w, 2, table->serde);
    write_parameters(w, 3, table->serde_parameters);
    thrift_end_struct(w);
    thrift_begin_list(w, 8, THRIFT_STRING, 0);
    thrift_begin_list(w, 9, THRIFT_STRUCT, 0);
    write_parameters(w, 10, NULL);
    thrift_end_struct(w);
}

static void write_table(const Hms *hms, ThriftWriter *w, int id, const HmsTable *table)
{
    thrift_begin_struct(w, id);
    thrift_write_string(w, 1, table->name);
    thrift_write_string(w, 2, table->database);
    thrift_write_string(w, 3, hms->owner);
    thrift_write_i32(w, 4, (int32_t)(g_get_real_time() / G_USEC_PER_SEC));
    write_storage_descriptor(w, 7, table, table->location);
    write_columns(w, 8, table->partition_key, table->partition_key != NULL);
    write_parameters(w, 9, table->parameters);
    thrift_write_string(w, 12, HMS_EXTERNAL_TABLE);
    thrift_write_i32(w, 18, PRINCIPAL_USER);
    thrift_end_struct(w);
}

ThriftWriter *hms_begin_table_call(Hms *hms, const char *method, const char *database, const char *table)
{
    ThriftWriter *w = hms_begin(hms, method);
    thrift_write_string(w, 1, database);
    thrift_write_string(w, 2, table);
    return w;
}

/* ---- Databases and tables */

char *hms_get_database_location(Hms *hms, const char *database, GError **error)
{
    thrift_write_string(hms_begin(hms, "get_database"), 1, database);
    return call_for_text(hms, 1, 3, error);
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
    ThriftWriter *w = hms_begin(hms, "create_database");
    thrift_begin_struct(w, 1);
    thrift_write_string(w, 1, database);
    write_parameters(w, 4, NULL);
    thrift_write_string(w, 6, hms->owner);
    thrift_write_i32(w, 7, PRINCIPAL_USER);
    thrift_end_struct(w);
    return hms_call(hms, 0, error) != NULL;
}

GStrv hms_list_databases(Hms *hms, GError **error)
{
    hms_begin(hms, "get_all_databases");
    return hms_call_for_texts(hms, 0, error);
}

GStrv hms_list_tables(Hms *hms, const char *database, GError **error)
{
    thrift_write_string(hms_begin(hms, "get_all_tables"), 1, database);
    return hms_call_for_texts(hms, 0, error);
}

bool hms_create_table(Hms *hms, const HmsTable *table, GError **error)
{
    write_table(hms, hms_begin(hms, "create_table"), 1, table);
    return hms_call(hms, 4, error) != NULL;
}

bool hms_alter_table(Hms *hms, const HmsTable *table, GError **error)
{
    ThriftWriter *w = hms_begin_table_call(hms, "alter_table_with_environment_context", table->database, table->name);
    write_table(hms, w, 3, table);
    thrift_begin_struct(w, 4);
    thrift_begin_map(w, 1, THRIFT_STRING, THRIFT_STRING, 1);
    thrift_write_string(w, THRIFT_ITEM, "DO_NOT_UPDATE_STATS");
    thrift_write_string(w, THRIFT_ITEM, "true");
    thrift_end_struct(w);
    return hms_call(hms, 0, error) != NULL;
}

bool hms_drop_table(Hms *hms, const char *database, const char *table, GError **error)
{
    thrift_write_bool(hms_begin_table_call(hms, "drop_table", database, table), 3, false);
    return hms_call(hms, 1, error) != NULL;
}

/* ---- Partitions */

static void write_partition(ThriftWriter *w, const HmsTable *table, const HmsPartition *partition)
{
    g_autofree char *location =
        g_strdup_printf("%s/%s=%s", table->location, table->partition_key->name, partition->value);
    thrift_begin_struct(w, THRIFT_ITEM);
    thrift_begin_list(w, 1, THRIFT_STRING, 1);
    thrift_write_string(w, THRIFT_ITEM, partition->value);
    thrift_write_string(w, 2, table->database);
    thrift_write_string(w, 3, table->name);
    write_storage_descriptor(w, 6, table, location);
    write_parameters(w, 7, partition->parameters);
    thrift_end_struct(w);
}

bool hms_add_partitions(Hms *hms, const HmsTable *table, const HmsPartition *partitions, size_t count, GError **error)
{
    ThriftWriter *w = hms_begin(hms, "add_partitions_req");
    thrift_begin_struct(w, 1);
    thrift_write_string(w, 1, table->database);
    thrift_write_string(w, 2, table->name);
    thrift_begin_list(w, 3, THRIFT_STRUCT, count);
    for (size_t i = 0; i < count; i++)
        write_partition(w, table, &partitions[i]);
    thrift_write_bool(w, 4, false); /* one that exists is an error */
    thrift_write_bool(w, 5, false); /* we need no copy of them */
    thrift_end_struct(w);
    return hms_call(hms, 0, error) != NULL;
}
