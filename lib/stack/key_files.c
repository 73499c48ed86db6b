/* The keytabs and key stores: which of them a configuration needs, and their contents. */
#include "base/file.h"
#include "stack/internal.h"

enum { KEY_FILE_LIMIT = 200 * 1024 }; /* five of them fit a Secret */

static const char *what_requires_stores(const StackDesign *design)
{
    const ConfigKeys *keys = design->keys;
    bool database = design->metastore->kind == CONFIG_METASTORE_INTERNAL;
    if (design->hive->ssl)
        return "hive.enableSsl";
    if (design->basics->s3_ssl && design->basics->s3_endpoint)
        return "basics.s3aEnableSsl";
    if (database && design->database->ssl && !design->database->ca_file)
        return "metastore.enableMetastoreDatabaseSsl without databaseCaFile";
    if (database && g_strcmp0(design->database->password, "_") == 0)
        return "a metastore.password of _";
    if (design->ranger && design->services->ranger.db_ssl && !design->services->ranger.db_ca_file)
        return "ranger.enableRangerDatabaseSsl without dbCaFile";
    return keys->keystore || keys->truststore || keys->store_password ? "the rest of secret.ssl" : NULL;
}

/* USER[/HOST]@REALM. NULL when the host or the realm is missing, which another check reports. */
static char *principal_of(const StackDesign *design, const char *user, const char *host)
{
    const char *realm = design->basics->kerberos.realm;
    return realm && host ? g_strconcat(user, *host ? "/" : "", host, "@", realm, NULL) : NULL;
}

static void key_file_clear(void *file)
{
    g_free(((StackKeyFile *)file)->expected);
}

GArray *stack_key_files_list(const StackDesign *design)
{
    ConfigKeys *keys = design->keys;
    const char *user = design->docker->user;
    g_autofree char *internal = g_strdup_printf("hiveserver2-internal.%s.svc.cluster.local", design->basics->namespace);
    g_autofree char *ranger_host = g_strdup_printf("ranger.%s.svc.cluster.local", design->basics->namespace);
    bool timeline_kerberos = design->timeline_server && design->services->timeline.kerberos;

    /* Each of these names the setting that requires some of the files, or is NULL. */
    const char *timeline = timeline_kerberos ? "timeline.enableKerberos" : NULL;
    const char *hive = design->kerberos ? "KERBEROS" : NULL;
    const char *server = hive ?: timeline;
    const char *ranger = design->kerberos && design->ranger ? "Ranger under KERBEROS" : NULL;
    const char *spark = design->kerberos && design->spark ? "Spark under KERBEROS" : NULL;
    const char *shuffle = design->engines->hive.shuffle_ssl ? "worker.enableShuffleSsl" : NULL;
    const char *store = what_requires_stores(design);
    /* clang-format off */
    const StackKeyFile files[] = {
        { .name = "serverKeytab", .path = &keys->server_keytab, .data = &keys->server_keytab_data,
          .principal = &design->hive->principal,
          .expected = principal_of(design, user, design->basics->hiveserver2_hostname),
          .required_by = server, .used = server },
        { .name = "internalKeytab", .path = &keys->internal.keytab, .data = &keys->internal.data,
          .principal = &keys->internal.principal,
          .expected = principal_of(design, user, internal),
          .required_by = hive, .used = hive },
        { .name = "userKeytab", .path = &keys->user.keytab, .data = &keys->user.data,
          .principal = &keys->user.principal,
          .used = hive },
        { .name = "sparkKeytab", .path = &keys->spark.keytab, .data = &keys->spark.data,
          .principal = &keys->spark.principal,
          .required_by = spark, .used = design->spark },
        { .name = "spnegoKeytab", .path = &keys->ranger_spnego.keytab, .data = &keys->ranger_spnego.data,
          .principal = &keys->ranger_spnego.principal,
          .expected = principal_of(design, "HTTP", ranger_host),
          .required_by = ranger, .used = ranger },
        { .name = "adminKeytab", .path = &keys->ranger_admin.keytab, .data = &keys->ranger_admin.data,
          .principal = &keys->ranger_admin.principal,
          .expected = principal_of(design, "rangeradmin", ranger_host),
          .required_by = ranger, .used = ranger },
        { .name = "lookupKeytab", .path = &keys->ranger_lookup.keytab, .data = &keys->ranger_lookup.data,
          .principal = &keys->ranger_lookup.principal,
          .expected = principal_of(design, "rangerlookup", ""),
          .required_by = ranger, .used = ranger },
        { .name = "keystore", .path = &keys->keystore, .data = &keys->keystore_data,
          .required_by = store, .used = store },
        { .name = "truststore", .path = &keys->truststore, .data = &keys->truststore_data,
          .required_by = store, .used = store },
        { .name = "shuffleKeystore", .path = &keys->shuffle_keystore, .data = &keys->shuffle_keystore_data,
          .required_by = shuffle, .used = shuffle },
        { .name = "shuffleTruststore", .path = &keys->shuffle_truststore, .data = &keys->shuffle_truststore_data,
          .required_by = shuffle, .used = shuffle },
    };
    /* clang-format on */
    GArray *array = g_array_new(true, false, sizeof(StackKeyFile));
    g_array_set_clear_func(array, key_file_clear);
    return g_array_append_vals(array, files, G_N_ELEMENTS(files));
}

GString *stack_key_file_read(const StackKeyFile *file, GError **error)
{
    if (!*file->data)
        return file_read(*file->path, KEY_FILE_LIMIT, error);
    /* GLib's decoder silently skips bad characters and an unfinished group, so the result is encoded again and
     * compared. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *c = *file->data; *c; c++) {
        if (!g_ascii_isspace(*c))
            g_string_append_c(text, *c);
    }
    size_t length;
    g_autofree guchar *bytes = g_base64_decode(text->str, &length);
    g_autofree char *again = g_base64_encode(bytes, length);
    if (length > KEY_FILE_LIMIT || !g_str_equal(again, text->str)) {
        error_set(error, ERROR_USAGE, "write at most %d KiB in base 64, or remove this key and have the file read",
                  KEY_FILE_LIMIT / 1024);
        return NULL;
    }
    return g_string_new_len((const char *)bytes, (gssize)length);
}
