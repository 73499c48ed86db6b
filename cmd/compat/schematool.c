/* schematool's flags, output lines and exit statuses. */
#include <sys/auxv.h>

#include "base/log.h"
#include "cmd/cli/global.h"
#include "cmd/schema/schema.h"
#include "cmd/schema/target.h"
#include "schema/installation.h"

typedef enum {
    INIT,
    INIT_TO,
    UPGRADE,
    UPGRADE_FROM,
    INIT_OR_UPGRADE,
    INFO,
    VALIDATE,
    HELP, /* the actions */
    DB_TYPE,
    URL,
    USER,
    PASSWORD,
    DRIVER,
    DRY_RUN,
    VERBOSE,
    FLAG_COUNT
} Flag;

static const struct {
    const char *name, *value, *help;
} flags[FLAG_COUNT] = {
    [INIT] = { "initSchema", NULL, "Create the schema" },
    [INIT_TO] = { "initSchemaTo", "VERSION", "Create that version" },
    [UPGRADE] = { "upgradeSchema", NULL, "Upgrade the schema, with no question" },
    [UPGRADE_FROM] = { "upgradeSchemaFrom", "VERSION", "The same, from that version only" },
    [INIT_OR_UPGRADE] = { "initOrUpgradeSchema", NULL, "Create it in an empty database, and upgrade it otherwise" },
    [INFO] = { "info", NULL, "Show the versions" },
    [VALIDATE] = { "validate", NULL, "Verify the schema" },
    [HELP] = { "help", NULL, "Show this help" },
    [DB_TYPE] = { "dbType", "TYPE", "postgres, mysql or mssql" },
    [URL] = { "url", "JDBC_URL", "The database (default: from hive-site.xml)" },
    [USER] = { "userName", "USER", "Its user" },
    [PASSWORD] = { "passWord", "PASSWORD", "The password; $MR3CTL_DB_PASSWORD keeps it off the command line" },
    [DRIVER] = { "driver", "CLASS", "Not used" },
    [DRY_RUN] = { "dryRun", NULL, "Print the SQL, and change nothing" },
    [VERBOSE] = { "verbose", NULL, "Show each statement" },
};

static const char *const refused[] = { "createCatalog",
                                       "alterCatalog",
                                       "mergeCatalog",
                                       "moveDatabase",
                                       "moveTable",
                                       "createUser",
                                       "dropAllDatabases",
                                       "createLogsTable",
                                       "catalogLocation",
                                       "catalogDescription",
                                       "ifNotExists",
                                       "fromCatalog",
                                       "toCatalog",
                                       "fromDatabase",
                                       "toDatabase",
                                       "hiveUser",
                                       "hivePassword",
                                       "hiveDb",
                                       "retentionPeriod",
                                       "metaDbType",
                                       "servers",
                                       "dbOpts",
                                       "yes",
                                       NULL };

typedef struct {
    const char *values[FLAG_COUNT]; /* "" for a flag that takes none */
    Flag action;
    const HiveInstallation *installation;
    bool is_unsupported; /* it failed before any change, on something that Hive's own tool may be able to do */
} Call;

/* For `return unsupported(call)` once the error is set. */
static bool unsupported(Call *call)
{
    call->is_unsupported = true;
    return false;
}

static bool refuse_flag(const char *name, GError **error)
{
    if (g_str_equal(name, "createUser"))
        return fail(error, ERROR_USAGE,
                    "-createUser is not supported; use `mr3ctl schema init --create-database --create-user`");
    if (g_strv_contains(refused, name))
        return fail(error, ERROR_USAGE, "-%s is not supported; use Hive's own schematool for it", name);
    return fail(error, ERROR_USAGE,
                "there is no flag -%s; see -help. mr3ctl's own flags go after init, verify, info or upgrade", name);
}

static bool read_flags(Call *call, int argc, char **argv, GError **error)
{
    g_autofree char *foreign = NULL;
    for (int i = 1; i < argc; i++) {
        /* The stray word is not echoed: it may be a password that lost its flag. */
        if (*argv[i] != '-' && !foreign)
            return fail(error, ERROR_USAGE, "argument %d is not a flag; see -help", i);
        const char *word = argv[i] + strspn(argv[i], "-"), *equals = strchr(word, '=');
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        Flag flag = INIT;
        while (flag < FLAG_COUNT && g_ascii_strcasecmp(name, flags[flag].name) != 0)
            flag++;
        /* The rest is still read, since the action decides whether Hive's tool may take over. */
        if (flag == FLAG_COUNT || *argv[i] != '-') {
            if (!foreign)
                foreign = g_steal_pointer(&name);
            continue;
        }
        call->values[flag] = !flags[flag].value ? "" : equals ? equals + 1 : argv[++i];
        if (!call->values[flag])
            return fail(error, ERROR_USAGE, "-%s needs a value", name);
    }

    unsigned actions = 0;
    for (Flag flag = INIT; flag <= HELP; flag++) {
        actions += call->values[flag] != NULL;
        call->action = call->values[flag] ? flag : call->action;
    }
    if (foreign) {
        call->is_unsupported = true;
        return refuse_flag(foreign, error);
    }
    if (!call->values[HELP] && actions != 1)
        return fail(error, ERROR_USAGE, "give exactly one action, such as -initSchema or -info; see -help");
    return call->values[HELP] || call->values[DB_TYPE] || fail(error, ERROR_USAGE, "-dbType is missing");
}

static bool print_help(void)
{
    puts("Usage: schematool -dbType TYPE ACTION [FLAGS]\n");
    for (Flag flag = INIT; flag < FLAG_COUNT; flag++) {
        g_autofree char *usage = g_strjoin(" ", flags[flag].name, flags[flag].value, NULL);
        printf("  -%-26s %s\n", usage, flags[flag].help);
    }
    return true;
}

static bool read_options(Call *call, Invocation *invocation, GError **error)
{
    options_read_environment(invocation->options);
    g_autofree const OptionGroup **known = command_groups(&command_root);
    if (!global_find_config(invocation->options, &invocation->config_path, error) ||
        (invocation->config_path && !options_read_file(invocation->options, invocation->config_path, known, error)))
        return false;

    SchemaOptions *options = options_get(invocation->options, &schema_group);
    /* schematool works to the version of the Hive that it came with, so beside a Hive 3 it must not upgrade to 4. */
    const char *installed = options->to ? NULL : call->installation->version;
    const char *version = call->values[INIT_TO] ? call->values[INIT_TO] : installed;
    if (version && !schema_find_version(version, error))
        return unsupported(call);
    const char *const given[][2] = { { "--url", call->values[URL] },
                                     { "--user", call->values[USER] },
                                     { "--to", version } };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "schematool");
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        if (given[i][1])
            g_strv_builder_add_many(builder, given[i][0], given[i][1], NULL);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_strfreev(options_read_flags(invocation->options, (int)g_strv_length(words), words));
    return options_check(invocation->options, error);
}

static bool show_info(Db *db, const char *needed, GError **error)
{
    SchemaState state;
    printf("Hive distribution version:\t %s\n", needed);
    if (!schema_read_state(db, &state, error))
        return false;
    if (!state.version)
        return fail(error, ERROR_FAILED, "Failed to get schema version: %s", state.unlabelled);
    printf("Metastore schema version:\t %s\n", state.version);
    return schema_version_serves(state.version, needed) ||
           fail(error, ERROR_FAILED,
                "Metastore schema version is not compatible. Hive Version: %s, Database Schema Version: %s", needed,
                state.version);
}

static bool validate(Db *db, const char *needed, GError **error)
{
    puts("Starting metastore validation");
    SchemaState state;
    g_autoptr(GPtrArray) findings = schema_verify(db, needed, &state, error);
    bool passed = findings && schema_print_findings(findings) == 0;
    printf("Done with metastore validation: [%s]\n", passed ? "SUCCESS" : "FAIL");
    return passed || (findings && fail(error, ERROR_FAILED, "the schema has errors"));
}

static bool may_create(const Call *call)
{
    return call->action == INIT || call->action == INIT_TO || call->action == INIT_OR_UPGRADE;
}

static bool may_upgrade(const Call *call)
{
    return call->action == UPGRADE || call->action == UPGRADE_FROM || call->action == INIT_OR_UPGRADE;
}

/* `db` is NULL in a dry run whose database has yet to be created. */
static bool change(Db *db, DbDialect dialect, const Call *call, const char *version, GError **error)
{
    SchemaRequest request = { .to = version,
                              .from = call->values[UPGRADE_FROM],
                              .may_create = may_create(call),
                              .may_upgrade = may_upgrade(call),
                              .dry_run = call->values[DRY_RUN] != NULL };
    SchemaOutcome outcome;
    if (!db)
        outcome = schema_preview_creation(dialect, version);
    else if (!schema_apply(db, &request, &outcome, error))
        return false;
    if (!outcome.changed && request.may_upgrade)
        printf("No schema upgrade required from version %s\n", outcome.from);
    else if (outcome.changed && outcome.from)
        printf("Starting upgrade metastore schema from version %s to %s\n%s", outcome.from, version, outcome.sql);
    else if (outcome.changed)
        printf("Starting metastore schema initialization to %s\n%s", version, outcome.sql);
    else
        printf("Schema %s is already in place\n", version);
    if (!request.dry_run && (!outcome.from || !request.may_upgrade))
        puts("Initialization script completed");
    return true;
}

/* Hive has schemas that we lack, before and after ours. Without its tool to turn to, the action itself says so. */
static bool check_schema_is_ours(Call *call, Db *db, GError **error)
{
    if (!call->installation->launcher || (!may_upgrade(call) && call->action != VALIDATE))
        return true;
    SchemaState state;
    if (!schema_read_state(db, &state, error))
        return false;
    const char *found = state.version ? state.version : call->values[UPGRADE_FROM];
    return !found || schema_find_version(found, error) || unsupported(call);
}

/* Sets *db to NULL in a dry run whose database has yet to be created. */
static bool connect_to(Call *call, const SchemaTarget *target, Db **db, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (may_create(call) ? schema_target_provide(target, (DbProvision){ 0 }, call->values[DRY_RUN], db, &refusal)
                         : (*db = schema_target_connect(target, &refusal)) != NULL)
        return true;
    /* Java needs no ODBC driver, and reads its own trust stores and Hadoop's key stores. */
    call->is_unsupported = error_is(refusal, ERROR_USAGE) || (error_is(refusal, ERROR_LOGIN) && target->has_key_store);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

static bool act(Call *call, const SchemaTarget *target, const char *version, GError **error)
{
    g_autoptr(Db) db = NULL;
    if (!connect_to(call, target, &db, error)) {
        /* Scripts take these words to mean that there is no schema, which is for Hive's tool to say if it goes on. */
        if (!call->is_unsupported || !call->installation->launcher)
            g_prefix_error(error, "Failed to get schema version: ");
        return false;
    }
    if (db && !check_schema_is_ours(call, db, error))
        return false;
    if (call->action == INFO)
        return show_info(db, version, error);
    return call->action == VALIDATE ? validate(db, version, error)
                                    : change(db, target->address->dialect, call, version, error);
}

static bool run(Call *call, Invocation *invocation, GError **error)
{
    log_set_level(call->values[VERBOSE] ? LOG_VERBOSE : LOG_NORMAL);
    DbDialect dialect;
    if (!db_dialect_parse(call->values[DB_TYPE], &dialect, error))
        return unsupported(call);
    const char *version;
    if (!read_options(call, invocation, error) || !schema_target_version(invocation, &version, error))
        return false;
    if (!version && call->installation->launcher) {
        error_set(error, ERROR_USAGE, "no jar tells this Hive's version; set $MR3CTL_SCHEMA_VERSION");
        return unsupported(call);
    }

    SchemaCaller caller = { .may_upgrade = may_upgrade(call),
                            .only_reads = call->action == INFO || call->action == VALIDATE,
                            .password = call->values[PASSWORD],
                            .site_files = call->installation->site_files };
    g_autoptr(SchemaTarget) target = schema_target_find(invocation, caller, error);
    if (!target) {
        /* Hive's tool reads more kinds of URL and of site file than we do, but not our configuration. */
        call->is_unsupported = call->values[URL] || *caller.site_files;
        return false;
    }
    if (dialect != target->address->dialect)
        return fail(error, ERROR_USAGE, "-dbType is %s, but the database %s is %s", call->values[DB_TYPE],
                    target->source, db_dialect_names[target->address->dialect]);
    return act(call, target, version ? version : SCHEMA_DEFAULT_VERSION, error) && puts("schemaTool completed") >= 0;
}

/* Hive's tool would go to its own version, past the one that was asked for, and there is no way down. */
static bool would_pass_chosen_version(const Call *call)
{
    const char *chosen = g_getenv("MR3CTL_SCHEMA_VERSION"), *installed = call->installation->version;
    if (!chosen || !*chosen || !(may_upgrade(call) || call->action == INIT))
        return false;
    const char *schema = schema_find_version(chosen, NULL);
    return !installed || !schema || g_strcmp0(schema, schema_find_version(installed, NULL)) != 0;
}

/* Returns only if Hive's tool cannot take over, and then says why. */
static void hand_over(const Call *call, char **arguments, const GError *reason)
{
    if (would_pass_chosen_version(call)) {
        log_warning("Hive's own schematool is not run, as it would not keep to $MR3CTL_SCHEMA_VERSION");
        return;
    }
    log_info("Handing over to %s, for what mr3ctl does not do (%.*s)", call->installation->launcher,
             (int)strcspn(reason->message, "\n"), reason->message);
    g_autoptr(GError) error = NULL;
    hive_installation_hand_over(call->installation, arguments, &error);
    log_error("%s", error->message);
}

/* The path by which the program was started, if that was a link; `mr3ctl schema` has its own name in argv[0]. */
static const char *find_link(const char *name)
{
    if (!g_str_has_suffix(name, "schematool"))
        return NULL;
    return (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
}

int schema_tool_main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HiveInstallation) installation = hive_installation_find(find_link(argv[0]), &error);
    g_autoptr(Options) options = options_new(COMMAND_GROUPS(SCHEMA_GROUPS, &global_group));
    Invocation invocation = { .options = options };
    Call call = { .action = HELP, .installation = installation };
    bool done = false;
    if (installation && read_flags(&call, argc, argv, &error))
        done = call.action == HELP ? print_help() : run(&call, &invocation, &error);
    g_free(invocation.config_path);
    if (error && call.is_unsupported && installation && installation->launcher)
        hand_over(&call, argv + 1, error);
    if (error) {
        fflush(stdout);
        log_error("%s", error->message);
        fputs("*** schemaTool failed ***\n", stderr);
    }
    return !done;
}
