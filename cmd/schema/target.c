#include "cmd/schema/target.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/log.h"
#include "hive/site/site.h"
#include "sandbox/sandbox.h"

#define JDO "javax.jdo.option.Connection"
#define KEY_STORE_MARK "_" /* MR3's stand-in for a password that is in the key store */
#define AT(field) .offset = offsetof(SchemaOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "url", AT(url), .placeholder = "JDBC_URL",
      .help = "The database (default: the one in the configuration file, or else the sandbox's)" },
    { .name = "user", AT(user), .placeholder = "USER", .help = "The database's user" },
    { .name = "password", .env = "MR3CTL_DB_PASSWORD", AT(password), .secret = true, .help = "That user's password" },
    { .name = "hive-site", .type = OPTION_PATH, AT(hive_site), .placeholder = "FILE",
      .help = "Take the database and the login from this hive-site.xml" },
    { .name = "define", .letter = 'D', .type = OPTION_PAIRS, AT(defines), .placeholder = "NAME=VALUE",
      .help = "A value for ${NAME} in that file" },
    { .name = "ca-file", .type = OPTION_PATH, AT(ca_file), .placeholder = "FILE",
      .help = "The PEM certificates to trust, when the URL asks for verified TLS" },
    { .name = "allow-cleartext-password", .env = "MR3CTL_DB_ALLOW_CLEARTEXT_PASSWORD", .type = OPTION_FLAG,
      AT(allow_cleartext), .help = "Let PostgreSQL have the password in clear text, even without TLS" },
    { .name = "odbc-driver", .env = "MR3CTL_ODBC_DRIVER", AT(odbc_driver), .placeholder = "NAME",
      .help = "For SQL Server (default: Microsoft's if it is installed, else FreeTDS)" },
    { .name = "to", .env = "MR3CTL_SCHEMA_VERSION", AT(to), .placeholder = "VERSION",
      .help = "The schema version (default: the one that the configured Hive needs)" },
    { .name = "wait", .type = OPTION_FLAG, AT(wait), .help = "Keep trying while the server is down or starting" },
    { .name = "wait-limit", .type = OPTION_DURATION, AT(wait_limit), .fallback = "5m", .placeholder = "TIME",
      .help = "For how long" },
    { .name = "timeout", .env = "MR3CTL_DB_TIMEOUT", .type = OPTION_DURATION, AT(timeout), .max = 1e6,
      .placeholder = "TIME", .help = "Give up on a statement that takes longer (default: 15m, but none in an upgrade)" },
};
/* clang-format on */

const OptionGroup schema_group = OPTION_GROUP("Database", SchemaOptions, rows);

void schema_target_free(SchemaTarget *target)
{
    if (!target)
        return;
    db_address_free(target->address);
    g_free(target->source);
    g_free(target);
}

static const char *const java_flag_variables[] = { "HADOOP_OPTS", "HADOOP_CLIENT_OPTS", "SERVICE_OPTS" };

/* Hive's container image is given its database in this way, and then needs no site file. */
static bool java_flags_name_database(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(java_flag_variables); i++) {
        if (strstr(g_getenv(java_flag_variables[i]) ?: "", "-D" JDO "URL="))
            return true;
    }
    return false;
}

/* What a JVM would be given: MR3's scripts make two properties from env.sh, and Hadoop's pass these variables on. */
static void define_java_properties(Site *site, const ConfigDatabase *configured)
{
    const char *const mr3[][3] = { { "hive.database.host", "HIVE_DATABASE_HOST", configured->host },
                                   { "hive.database.name", "HIVE_DATABASE_NAME", configured->name } };
    for (size_t i = 0; i < G_N_ELEMENTS(mr3); i++) {
        if (g_getenv(mr3[i][1]))
            site_define(site, mr3[i][0], g_getenv(mr3[i][1]));
        else if (mr3[i][2] && !site_raw(site, mr3[i][0]))
            site_define(site, mr3[i][0], mr3[i][2]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(java_flag_variables); i++) {
        g_auto(GStrv) words = g_strsplit_set(g_getenv(java_flag_variables[i]) ?: "", " \t\n", -1);
        for (char **word = words; *word; word++) {
            char *value = *word;
            const char *name = strsep(&value, "=");
            if (value && g_str_has_prefix(name, "-D"))
                site_define(site, name + 2, value);
        }
    }
}

static Site *read_site(const Invocation *invocation, char **files, GError **error)
{
    g_autoptr(Site) site = site_new();
    for (char **file = files; *file; file++) {
        if (!site_read(site, *file, error))
            return NULL;
    }
    define_java_properties(site, options_get(invocation->options, &config_database_group));
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    for (guint i = 0; i < options->defines->len; i++) {
        const OptionPair *pair = options->defines->pdata[i];
        site_define(site, pair->key, pair->value);
    }
    return g_steal_pointer(&site);
}

static void fill_login(SchemaTarget *target, const char *user, const char *password)
{
    bool is_mark = g_strcmp0(password, KEY_STORE_MARK) == 0;
    target->has_key_store |= is_mark;
    if (!target->address->user)
        db_address_set(&target->address->user, user);
    if (!target->address->password && !is_mark)
        db_address_set(&target->address->password, password);
}

static bool use_url(SchemaTarget *target, const char *url, const char *origin, GError **error)
{
    target->source = g_strdup_printf("from %s", origin);
    target->address = db_address_parse(url, error);
    if (!target->address)
        g_prefix_error(error, "%s: ", origin);
    return target->address != NULL;
}

static bool use_site(SchemaTarget *target, const Invocation *invocation, char **files, GError **error)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    g_autoptr(Site) site = read_site(invocation, files, error);
    g_autofree char *url = NULL, *user = NULL, *password = NULL,
                    *names = *files ? g_strjoinv(" and ", files) : g_strdup("Java's flags");
    if (!site)
        return false;
    if ((!target->address && !site_get(site, JDO "URL", &url, error)) ||
        (!options->user && !site_get(site, JDO "UserName", &user, error)) ||
        !site_get_secret(site, JDO "Password", &password, error)) {
        g_autoptr(GError) fault = g_steal_pointer(error);
        return fail(error, ERROR_USAGE, "%s: %s, or pass --define NAME=VALUE", names, fault->message);
    }
    if (!target->address && !url)
        return fail(error, ERROR_USAGE,
                    "%s sets no " JDO "URL, which means Derby; give a PostgreSQL, MySQL or SQL "
                    "Server database there or with --url",
                    names);
    if (!target->address && !use_url(target, url, names, error))
        return false;
    target->has_key_store = site_raw(site, "hadoop.security.credential.provider.path") != NULL;
    fill_login(target, user, password);
    return true;
}

static bool names_every_server(const ConfigDatabase *configured, const DbAddress *address)
{
    for (unsigned i = 0; i < address->servers->len; i++) {
        if (!config_database_names_host(configured, db_address_server(address, i)->host))
            return false;
    }
    return true;
}

static bool use_configuration(SchemaTarget *target, const Invocation *invocation, GError **error)
{
    const ConfigDatabase *configured = options_get(invocation->options, &config_database_group);
    g_autofree char *url = config_database_url(configured);
    if (!target->address && !url)
        return fail(error, ERROR_USAGE,
                    "%s names no database; set metastore.databaseHost and metastore.databaseName, or "
                    "pass --url or --local",
                    invocation->config_path);
    if (!target->address && !use_url(target, url, invocation->config_path, error))
        return false;
    /* The file's password goes to no server but the file's. */
    if (!configured->host || names_every_server(configured, target->address))
        fill_login(target, configured->user, configured->password);
    return true;
}

static bool use_sandbox(SchemaTarget *target, GError **error)
{
    /* The schema matters most when Hive will not start, so PostgreSQL alone will do. */
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox)
        return false;
    if (!sandbox->exists || !sandbox_pid(sandbox, SANDBOX_POSTGRES))
        return fail(error, ERROR_CONNECT,
                    "no database is named, and the sandbox is not running. Pass --url, --hive-site "
                    "or --config, or run `mr3ctl local up`");
    g_autofree char *url = sandbox_url(sandbox, SANDBOX_POSTGRES, true);
    return use_url(target, url, "the sandbox", error);
}

static bool find_address(SchemaTarget *target, const Invocation *invocation, SchemaCaller caller, GError **error)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    char **site_files = caller.site_files ?: (char *[]){ options->hive_site, NULL };
    bool has_site = *site_files || (caller.site_files && java_flags_name_database());
    if (invocation->local && (options->url || has_site))
        return fail(error, ERROR_USAGE, "--local means the sandbox, so it cannot go with --url or --hive-site");
    if (!options->url && !has_site && !invocation->config_path)
        return use_sandbox(target, error);
    if (options->url && !use_url(target, options->url, "the command line", error))
        return false;

    /* The variable beats a file, but not a password that was typed in the URL. */
    bool typed = target->address && target->address->password;
    bool found = has_site ? use_site(target, invocation, site_files, error)
                          : !invocation->config_path || use_configuration(target, invocation, error);
    if (found && !typed)
        db_address_set(&target->address->password, options->password);
    return found;
}

SchemaTarget *schema_target_find(const Invocation *invocation, SchemaCaller caller, GError **error)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    g_autoptr(SchemaTarget) target = g_new0(SchemaTarget, 1);
    if (!find_address(target, invocation, caller, error))
        return NULL;

    DbAddress *address = target->address;
    db_address_set(&address->user, options->user);
    if (options_given_by_flag(invocation->options, &options->password))
        db_address_set(&address->password, options->password);
    db_address_set(&address->password, caller.password);
    db_address_set(&address->ca_file, options->ca_file);
    db_address_set(&address->odbc_driver, options->odbc_driver);
    address->allows_cleartext = options->allow_cleartext;
    address->only_reads = caller.only_reads;
    if (options->wait || options_given(invocation->options, &options->wait_limit))
        target->wait = options->wait_limit;
    if (caller.may_upgrade || options_given(invocation->options, &options->timeout))
        address->statement_seconds = (unsigned)ceil(options->timeout);

    /* For an empty name, the libraries would log in as whoever runs them. */
    if (!address->user || !*address->user)
        error_set(error, ERROR_USAGE, "no user is named for the database; pass --user");
    else if (options->ca_file && address->tls < DB_TLS_VERIFY_CA)
        error_set(error, ERROR_USAGE, "--ca-file would go unused, because the URL does not ask for verified TLS");
    else
        return g_steal_pointer(&target);
    return NULL;
}

bool schema_target_version(const Invocation *invocation, const char **version, GError **error)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    const ConfigBasics *basics = options_get(invocation->options, &config_basics_group);
    if (options->to)
        return (*version = schema_find_version(options->to, error)) != NULL;
    /* A file's default Hive says nothing about a database that was named elsewhere. */
    bool describes = invocation->config_path && !options->url && !options->hive_site;
    *version =
        describes || options_given(invocation->options, &basics->hive_version) ? config_schema_version(basics) : NULL;
    return true;
}

static bool would_help(const DbProvision *creation, const GError *refusal)
{
    if (error_is(refusal, ERROR_NOT_FOUND))
        return creation->database || creation->user;
    if (strstr(refusal->message, DB_ADVICE_MARK))
        return false;
    return error_is(refusal, ERROR_LOGIN) && (creation->user || (creation->admin && creation->database));
}

static bool try_to_connect(const DbAddress *address, DbProvision creation, bool dry_run, Db **db, GError **error)
{
    /* Once the user and the database are there, the administrator's login is no longer needed. */
    g_autoptr(GError) refusal = NULL;
    if ((*db = db_open(address, &refusal)))
        return true;
    if (!would_help(&creation, refusal)) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    if (dry_run) {
        log_info("A real run would first create what is missing (%s); this is the SQL for an empty database",
                 refusal->message);
        return true;
    }
    if (!creation.admin) {
        creation.admin = address->user;
        creation.admin_password = address->password;
    }
    log_info("Creating what is missing of the database and its user, as %s", creation.admin);
    return db_provision(address, &creation, error) && (*db = db_open(address, error));
}

/* Whether trying later may help. */
static bool may_pass(const GError *refusal)
{
    return error_is(refusal, ERROR_CONNECT) || error_is(refusal, ERROR_LOST) || error_is(refusal, ERROR_TIMEOUT);
}

static const char *advise(const SchemaTarget *target, const GError *refusal)
{
    if (may_pass(refusal))
        return target->wait > 0
                   ? "Check the host and the port, or raise --wait-limit"
                   : "Check the host and the port, and that the server runs; --wait waits for one that is starting";
    if (error_is(refusal, ERROR_NOT_FOUND))
        return "Check the database's name, or run `mr3ctl schema init --create-database`";
    if (strstr(refusal->message, "SSL") || strstr(refusal->message, "TLS") || strstr(refusal->message, "certificate"))
        return "Check the URL's TLS options; --ca-file names the certificates to trust";
    if (target->has_key_store)
        return "mr3ctl does not read Hadoop's key store; give the password with --password-file or $MR3CTL_DB_PASSWORD";
    return "Check --user, and the password in --password-file or $MR3CTL_DB_PASSWORD";
}

static bool reach(const SchemaTarget *target, DbProvision creation, bool dry_run, Db **db, GError **error)
{
    g_autofree char *server = db_address_describe(target->address);
    log_info("Connecting to %s (%s)", server, target->source);
    int64_t deadline = g_get_monotonic_time() + (int64_t)(target->wait * G_USEC_PER_SEC);
    g_autoptr(GError) refusal = NULL;
    for (unsigned attempt = 0;; attempt++) {
        if (try_to_connect(target->address, creation, dry_run, db, &refusal))
            return true;
        if (!may_pass(refusal) || g_get_monotonic_time() >= deadline)
            break;
        if (attempt == 0)
            log_info("Waiting for the server: %s", refusal->message);
        g_clear_error(&refusal);
        if (!interrupt_sleep(attempt < 10 ? 0.2 : 1, error))
            return false;
    }
    if (error_is(refusal, ERROR_USAGE) || error_is(refusal, ERROR_FAILED))
        g_propagate_error(error, g_steal_pointer(&refusal));
    else if (strstr(refusal->message, DB_ADVICE_MARK))
        error_set(error, (ErrorCode)refusal->code, "cannot connect to %s: %s", server, refusal->message);
    else
        error_set(error, error_is(refusal, ERROR_LOGIN) ? ERROR_LOGIN : ERROR_CONNECT, "cannot connect to %s: %s\n%s",
                  server, refusal->message, advise(target, refusal));
    return false;
}

Db *schema_target_connect(const SchemaTarget *target, GError **error)
{
    Db *db;
    return reach(target, (DbProvision){ 0 }, false, &db, error) ? db : NULL;
}

bool schema_target_provide(const SchemaTarget *target, DbProvision creation, bool dry_run, Db **db, GError **error)
{
    creation.database |= target->address->create_database;
    return reach(target, creation, dry_run, db, error);
}
