/* Checks the syntax of each text field. The images' scripts put values in files and on command lines that have no way
 * to quote them, so the patterns are strict. */
#include "base/secret.h"
#include "stack/internal.h"

typedef struct {
    const char *pattern, *description;
    GRegex *regex; /* compiled at its first use */
} Syntax;

#define LABEL "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
#define SUBDOMAIN "(?=.{1,253}$)" LABEL "(\\." LABEL ")*"
#define NAME "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?"
#define OCTET "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)"
#define IPV4 OCTET "(\\." OCTET "){3}"
#define HOST "\\w[-\\w.]*"
#define PORT "(:([1-9]\\d{0,3}|[1-5]\\d{4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d|6553[0-5]))?"
#define KEY "((?=[^/]{1,253}/)" LABEL "(\\." LABEL ")*/)?" NAME
#define NO_PARENT "(?!.*/\\.\\.(/|$))"

static Syntax label = { .pattern = LABEL,
                        .description = "a name of at most 63 lower-case letters, digits and hyphens" };
static Syntax service = { .pattern = "(?=[a-z])" LABEL,
                          .description = "a name of lower-case letters, digits and hyphens, a letter first" };
static Syntax subdomain = { .pattern = SUBDOMAIN,
                            .description = "a name of lower-case letters, digits, hyphens and dots" };
static Syntax label_key = { .pattern = KEY, .description = "a Kubernetes label key" };
static Syntax label_value = { .pattern = NAME, .description = "a Kubernetes label value" };
static Syntax taint = { .pattern = KEY "(=" NAME ")?:(NoSchedule|PreferNoSchedule|NoExecute)",
                        .description =
                            "KEY[=VALUE]:EFFECT, where EFFECT is NoSchedule, PreferNoSchedule or NoExecute" };
static Syntax ipv4 = { .pattern = IPV4, .description = "an IPv4 address" };
static Syntax external_ip = { .pattern = "127\\.0\\.0\\.1|(?!0\\.|127\\.|169\\.254\\.|224\\.0\\.0\\.)" IPV4,
                              .description = "an IPv4 address that a Service can have" };
static Syntax network = { .pattern = IPV4 "/(3[0-2]|[12]?\\d)", .description = "a network such as 10.0.0.0/8" };
static Syntax annotation = { .pattern = "(?s).{1,65535}", .description = "text of under 64 KiB" };
static Syntax csi_driver = { .pattern = "(?i)(?=.{1,63}$)" SUBDOMAIN,
                             .description = "a name of at most 63 letters, digits, hyphens and dots" };
static Syntax host = { .pattern = HOST, .description = "a host name or IPv4 address, with no port" };
static Syntax server = { .pattern = HOST PORT, .description = "HOST or HOST:PORT" };
static Syntax servers = { .pattern = HOST PORT "(," HOST PORT ")*",
                          .description = "HOST or HOST:PORT, or several with only commas between" };
static Syntax endpoint = { .pattern = "(https?://)?" HOST PORT "(/[-\\w./]*)?",
                           .description = "a URL such as http://HOST:PORT" };
static Syntax ldap_url = { .pattern = "ldaps?://\\S+( ldaps?://\\S+)*",
                           .description = "a URL such as ldaps://HOST:PORT" };
static Syntax folder = { .pattern = NO_PARENT "/[-\\w./+@]*",
                         .description = "an absolute path of letters, digits and -_./+@, with no .." };
static Syntax volume_path = { .pattern = NO_PARENT "/.*", .description = "an absolute path with no .." };
static Syntax location = { .pattern = "((s3a|gs|hdfs)://|/opt/mr3-run/work-dir/)[-\\w./:=+@%]+",
                           .description = "an s3a://, gs:// or hdfs:// URL or a folder under /opt/mr3-run/work-dir/, "
                                          "free of blanks and quotes" };
static Syntax image = { .pattern = "\\w[-\\w./:]*(?<![:/])(@sha256:[0-9a-f]{64})?",
                        .description = "an image such as NAME:TAG" };
static Syntax word = { .pattern = "[-\\w.]+", .description = "a name of letters, digits and -_." };
static Syntax http_path = { .pattern = "[-\\w./]+", .description = "a path of letters, digits and -_./" };
static Syntax principal = { .pattern = "[-\\w./]+@[-\\w.]+", .description = "a principal such as NAME/HOST@REALM" };
static Syntax key_file = { .pattern = "(.*/)?\\w[-\\w.]*",
                           .description = "a file whose name has only letters, digits and -_." };
static Syntax jceks = { .pattern = "(.*/)?\\w[-\\w.]*jceks",
                        .description = "a .jceks file whose name has only letters, digits and -_." };
static Syntax jks = { .pattern = "(.*/)?\\w[-\\w.]*jks",
                      .description = "a .jks file whose name has only letters, digits and -_." };
static Syntax variable = { .pattern = "[A-Za-z_]\\w*", .description = "the name of an environment variable" };
static Syntax secret_key = { .pattern = "(?!\\.\\.|\\.$)[-\\w.]{1,253}", .description = "a key of a Secret" };
static Syntax sub_path = { .pattern = "(?!(.*/)?\\.\\.(/|$))\\w[-\\w./+@]*",
                           .description = "a relative path of letters, digits and -_./+@, with no .." };
static Syntax own_key = {
    .pattern = "mr3ctl.*|(hive|spark)mr3_.*|mr3-pod-role|app\\.kubernetes\\.io/(managed-by|part-of|instance|name)"
};
static Syntax site_key = { .pattern = "[^\\s=:#!\\\\<>]+", .description = "a site key" };
/* The images' scripts expand these unquoted, and Ranger's setup refuses quotes. */
static Syntax bare_password = { .pattern = "[^\\s\"'`\\\\*?[]+",
                                .description = "free of blanks, quotes and \\*?[, as the images demand" };

/* Each row is a glob of keys, and their syntax. The first that matches counts. A record's keys follow its list's. */
static struct {
    const char *keys;
    Syntax *syntax;
    GPatternSpec *pattern; /* compiled at its first use */
} rules[] = {
    { "basics.namespace", &label },
    { "basics.clientNamespaces", &label },
    { "basics.warehouseDir", &location },
    { "basics.workDir", &location },
    { "basics.s3aEndpoint", &endpoint },
    { "basics.s3aRegion", &word },
    { "basics.*Ip", &external_ip },
    { "basics.hiveserver2IpHostname", &host },
    { "basics.externalIpHostname", &subdomain },
    { "basics.ingress*", &subdomain },
    { "basics.loadBalancerSourceRanges", &network },
    { "basics.kerberos.realm", &word },
    { "basics.kerberos.*", &server },
    { "basics.*.storageClass", &subdomain },
    { "basics.*.volumeName", &subdomain },
    { "basics.*.csi.driver", &csi_driver },
    { "basics.*.path", &volume_path },
    { "basics.*.nfs.server", &host },
    { "basics.hostPaths", &folder },
    { "basics.*Tolerations", &taint },
    { "basics.hostAliases.ip", &ipv4 },
    { "basics.hostAliases.hostnames", &subdomain },
    { "basics.*riorityClassName", &subdomain },
    { "*.key", &label_key },
    { "*Selector.value", &label_value },
    { "*matchLabels.value", &label_value },
    { "*nnotations.value", &annotation },
    { "metastore.host", &host },
    { "metastore.databaseHost", &servers },
    { "metastore.databaseName", &word },
    { "metastore.jdbcDriver.subPath", &sub_path },
    { "metastore.jdbcDriver.hostPath", &volume_path },
    { "hive.ldap.url", &ldap_url },
    { "hive.httpPath", &http_path },
    { "worker.llapIo.memoryMappedPath", &folder },
    { "spark.driverNameStr", &service },
    { "driver.name", &service },
    { "ranger.service", &word },
    { "ranger.jdbcDriver", &sub_path },
    { "ranger.dbHost", &server },
    { "ranger.dbRootUser", &word },
    { "ranger.*Password", &bare_password },
    { "docker.*mage", &image },
    { "docker.*ser", &word },
    { "docker.imagePullSecrets", &subdomain },
    { "secret.ssl.keystore", &jceks },
    { "secret.ssl.truststore", &jks },
    { "secret.ssl.password", &bare_password },
    { "secret.*.keytab*", &key_file },
    { "secret.shuffleSsl.*store", &key_file },
    { "*.principal*", &principal },
    { "secret.secretEnvVars.name", &variable },
};

static Syntax *syntax_of(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        rules[i].pattern = rules[i].pattern ?: g_pattern_spec_new(rules[i].keys);
        if (g_pattern_spec_match_string(rules[i].pattern, key))
            return rules[i].syntax;
    }
    return NULL;
}

static bool matches(Syntax *syntax, const char *text)
{
    if (!syntax->regex) {
        g_autofree char *whole = g_strconcat("^(", syntax->pattern, ")$", NULL);
        syntax->regex = g_regex_new(whole, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    }
    return g_regex_match(syntax->regex, text, 0, NULL);
}

bool stack_text_is_printable(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (g_ascii_iscntrl(*c) && *c != '\t' && *c != '\n')
            return false;
    }
    return g_utf8_validate(text, -1, NULL) && !strstr(text, "\xEF\xBF\xBE") && !strstr(text, "\xEF\xBF\xBF");
}

static void check_syntax(Options *options, const void *field, const char *text, Syntax *syntax, bool secret)
{
    if (!stack_text_is_printable(text))
        options_complain(options, field, "the value must be UTF-8 text with no control characters");
    else if (!secret && secret_risk("", text) == SECRET_CERTAIN)
        options_complain(options, field, "a password in a URL would end up in a ConfigMap; use secret.secretEnvVars");
    else if (syntax && secret && !matches(syntax, text))
        options_complain(options, field, "the value must be %s", syntax->description);
    else if (syntax && !matches(syntax, text))
        options_complain(options, field, "\"%s\" is not %s", text, syntax->description);
}

static void check_string(Options *options, const Option *row, const char *key, char **field)
{
    const OptionReference *reference = options_reference(options, field);
    if (reference) {
        check_syntax(options, field, reference->secret, &subdomain, false);
        check_syntax(options, field, reference->key, &secret_key, false);
    }
    if (!options_given(options, field))
        return;
    if (*field && !row->secret && row->type == OPTION_STRING)
        g_strstrip(*field);
    Syntax *syntax = syntax_of(key);
    if (*field && **field)
        check_syntax(options, field, *field, syntax, row->secret);
    else if (row->fallback || row->required || syntax == &image)
        options_complain(options, field, "the value may not be empty");
    else
        g_clear_pointer(field, g_free);
}

static void check_words(Options *options, const char *key, GPtrArray **field)
{
    Syntax *syntax = syntax_of(key);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < (*field)->len; i++) {
        char *text = (*field)->pdata[i];
        check_syntax(options, field, text, syntax, false);
        if (!g_hash_table_add(seen, text))
            options_complain(options, field, "\"%s\" is given twice", text);
    }
}

static void check_site_keys(Options *options, GPtrArray **field)
{
    for (guint i = 0; i < (*field)->len; i++) {
        const OptionPair *pair = (*field)->pdata[i];
        /* A user who writes KEY=VALUE or KEY:VALUE makes the value part of the key. It may be a secret, so it is cut
         * off before any message shows the key. */
        g_autofree char *key = g_strndup(pair->key, strcspn(pair->key, "=:") + 1);
        check_syntax(options, field, key, &site_key, false);
        check_syntax(options, field, pair->value, NULL, false);
        /* A URL with a password was reported just above. The value _ means that Hadoop's key store has the password. */
        bool plain = secret_risk("", pair->value) != SECRET_CERTAIN && !g_str_equal(pair->value, "_");
        if (plain && secret_risk(key, pair->value) == SECRET_CERTAIN)
            options_complain(options, field,
                             "%s would put a secret in a ConfigMap; add it to secret.secretEnvVars, and write "
                             "${env.NAME} here",
                             key);
    }
}

/* For labels and annotations, whose values may be empty. */
static void check_metadata(Options *options, GPtrArray **field, Syntax *value_syntax)
{
    for (guint i = 0; i < (*field)->len; i++) {
        const OptionPair *pair = (*field)->pdata[i];
        check_syntax(options, field, pair->key, &label_key, false);
        if (matches(&own_key, pair->key))
            options_complain(options, field, "%s is the stack's own; choose another key", pair->key);
        if (*pair->value)
            check_syntax(options, field, pair->value, value_syntax, false);
    }
}

static void check_pairs(Options *options, const char *key, GPtrArray **field)
{
    if (g_str_equal(key, "basics.labels")) {
        check_metadata(options, field, &label_value);
    } else if (g_str_equal(key, "basics.annotations")) {
        check_metadata(options, field, &annotation);
    } else if (g_str_equal(key, "secret.existingSecrets")) {
        for (guint i = 0; i < (*field)->len; i++)
            check_syntax(options, field, ((OptionPair *)(*field)->pdata[i])->value, &subdomain, false);
    } else {
        check_site_keys(options, field);
    }
}

/* `list` is the key of the list that holds this record, or NULL. */
static void check_group(Options *options, const OptionGroup *group, const char *list, char *values)
{
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        void *field = values + row->offset;
        g_autofree char *key = list ? g_strconcat(list, ".", row->key, NULL) : g_strdup(row->key);
        if (row->type == OPTION_STRING || row->type == OPTION_PATH)
            check_string(options, row, key, field);
        else if (row->type == OPTION_WORDS)
            check_words(options, key, field);
        else if (row->type == OPTION_PAIRS)
            check_pairs(options, key, field);
        for (guint i = 0; row->type == OPTION_RECORDS && i < (*(GPtrArray **)field)->len; i++)
            check_group(options, row->fields, key, (*(GPtrArray **)field)->pdata[i]);
    }
}

void stack_check_namespace(Options *options)
{
    ConfigBasics *basics = options_get(options, &config_basics_group);
    check_syntax(options, &basics->namespace, g_strstrip(basics->namespace), &label, false);
}

void stack_check_text(Options *options)
{
    const OptionGroup *const groups[] = { STACK_GROUPS };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        check_group(options, groups[i], NULL, options_get(options, groups[i]));
}
