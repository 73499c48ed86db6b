/* The keytabs, key stores and passwords that only the stack's servers need. */
#include "config/deployment.h"
#include "config/rows.h"

#define CONTENT_HELP "Its content in base 64, instead of reading the file"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a field's name. */
#define KEYTAB_ROWS(path, field, whose) \
    { FILE_PATH(path ".keytab", field.keytab), .help = "The keytab " whose }, \
    { STACK_SECRET(path ".data", field.data), .help = CONTENT_HELP }, \
    { TEXT(path ".principal", field.principal), .help = "Its principal" }
/* NOLINTEND(bugprone-macro-parentheses) */

#define SECTION ConfigKeys
#define KERBEROS "secret.kerberosSecret."
static const Option key_rows[] = {
    { FILE_PATH(KERBEROS "server.keytab", server_keytab), .help = "HiveServer2's keytab" },
    { STACK_SECRET(KERBEROS "server.data", server_keytab_data), .help = CONTENT_HELP },
    { FILE_PATH(KERBEROS "server.keytabInternal", internal.keytab),
      .help = "The keytab of the Metastore and the internal HiveServer2" },
    { STACK_SECRET(KERBEROS "server.dataInternal", internal.data), .help = CONTENT_HELP },
    { TEXT(KERBEROS "server.principalInternal", internal.principal),
      .help = "Its principal: hive/hiveserver2-internal.<namespace>.svc.cluster.local@<realm>" },
    KEYTAB_ROWS(KERBEROS "user", user, "with which MR3 renews HDFS tokens"),
    KEYTAB_ROWS(KERBEROS "ranger.spnego", ranger_spnego, "of HTTP/ranger.<namespace>.svc.cluster.local"),
    KEYTAB_ROWS(KERBEROS "ranger.admin", ranger_admin, "of rangeradmin/ranger.<namespace>.svc.cluster.local"),
    KEYTAB_ROWS(KERBEROS "ranger.lookup", ranger_lookup, "of rangerlookup"),
    KEYTAB_ROWS("secret.spark", spark, "of Spark's drivers"),
    { FILE_PATH("secret.ssl.keystore", keystore), .help = "Hadoop's store of passwords, a .jceks file" },
    { STACK_SECRET("secret.ssl.keystoreData", keystore_data), .help = CONTENT_HELP },
    { FILE_PATH("secret.ssl.truststore", truststore),
      .help = "HiveServer2's key and the certificates to trust, a .jks file" },
    { STACK_SECRET("secret.ssl.truststoreData", truststore_data), .help = CONTENT_HELP },
    { STACK_SECRET("secret.ssl.password", store_password), .help = "The password of both" },
    { FILE_PATH("secret.shuffleSsl.keystore", shuffle_keystore), .help = "The workers' key for shuffling over TLS" },
    { STACK_SECRET("secret.shuffleSsl.keystoreData", shuffle_keystore_data), .help = CONTENT_HELP },
    { FILE_PATH("secret.shuffleSsl.truststore", shuffle_truststore), .help = "The certificate that they trust" },
    { STACK_SECRET("secret.shuffleSsl.truststoreData", shuffle_truststore_data), .help = CONTENT_HELP },
    /* Every client reads the rest of hive.ldap, and none of them should need this secret at hand. */
    { STACK_SECRET("hive.ldap.bindPassword", ldap_bind_password),
      .help = "The password of bindUser, which only HiveServer2 gets" },
    { FILE_PATH("secret.generatedFile", generated_file),
      .help = "Where generated keys and passwords are kept, if not beside this file" },
};
/* clang-format on */

const OptionGroup config_keys_group = OPTION_GROUP("Keys", ConfigKeys, key_rows);
