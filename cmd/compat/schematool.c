/* schematool's flags, output lines and exit statuses. */
#include <sys/auxv.h>

#include "base/log.h"
#include "cmd/cli/global.h"
#include "cmd/schema/schema.h"
#include "cmd/schema/target.h"
#include "schema/handover.h"

/* Those up to HELP are the actions. */
typedef enum {
    INIT,
    INIT_TO,
    UPGRADE,
    UPGRADE_FROM,
    INIT_OR_UPGRADE,
    INFO,
    VALIDATE,
    HELP,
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
    [INIT] = { .name = "initSchema", .help = "Create the schema" },
    [INIT_TO] = { .name = "initSchemaTo", .value = "VERSION", .help = "Create that version" },
    [UPGRADE] = { .name = "upgradeSchema", .help = "Upgrade the schema, with no question" },
    [UPGRADE_FROM] = { .name = "upgradeSchemaFrom", .value = "VERSION", .help = "The same, from that version only" },
    [INIT_OR_UPGRADE] = { .name = "initOrUpgradeSchema",
                          .help = "Create it in an empty database, and upgrade it otherwise" },
    [INFO] = { .name = "info", .help = "Show the versions" },
    [VALIDATE] = { .name = "validate", .help = "Verify the schema" },
    [HELP] = { .name = "help", .help = "Show this help" },
    [DB_TYPE] = { .name = "dbType", .value = "TYPE" }, /* print_help lists the dialects */
    [URL] = { .name = "url", .value = "JDBC_URL", .help = "The database (default: from hive-site.xml)" },
    [USER] = { .name = "userName", .value = "USER", .help = "Its user" },
    [PASSWORD] = { .name = "passWord",
                   .value = "PASSWORD",
                   .help = "The password; $MR3CTL_DB_PASSWORD keeps it off the command line" },
    [DRIVER] = { .name = "driver", .value = "CLASS", .help = "Not used" },
    [DRY_RUN] = { .name = "dryRun", .help = "Print the SQL, and change nothing" },
    [VERBOSE] = { .name = "verbose", .help = "Show each statement" },
};

static const char *const unsupported_flags[] = { "createCatalog",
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
    SchemaHandover handover;
} Call;

static bool refuse_flag(const char *name, GError **error)
{
    if (g_str_equal(name, "createUser"))
        return fail(error, ERROR_USAGE,
                    "-createUser is not supported; use `mr3ctl schema init --create-database --create-user`");
    if (g_strv_contains(unsupported_flags, name))
        return fail(error, ERROR_USAGE, "-%s is not supported; use Hive's own schematool for it", name);
    return fail(error, ERROR_USAGE,
                "there is no flag -%s; see -help. mr3ctl's own flags go after init, verify, info or upgrade", name);
}

static bool read_flags(Call *call, int argc, char **argv, GError **error)
{
    g_autofree char *unknown_flag = NULL;
    for (int i = 1; i < argc; i++) {
        /* The stray word is not echoed: it may be a password that lost its flag. */
        if (*argv[i] != '-' && !unknown_flag)
            return fail(error, ERROR_USAGE, "argument %d is not a flag; see -help", i);
        const char *word = argv[i] + strspn(argv[i], "-"), *equals = strchr(word, '=');
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        Flag flag = INIT;
        while (flag < FLAG_COUNT && g_ascii_strcasecmp(name, flags[flag].name) != 0)
            flag++;
        /* The rest is still read, since the action decides whether Hive's tool may take over. */
        if (flag == FLAG_COUNT || *argv[i] != '-') {
            if (!unknown_flag)
                unknown_flag = g_steal_pointer(&name);
            continue;
        }
        if (flags[flag].value)
            call->values[flag] = equals ? equals + 1 : argv[++i];
        else
            call->values[flag] = "";
        if (!call->values[flag])
            return fail(error, ERROR_USAGE, "-%s needs a value", name);
    }

    unsigned actions = 0;
    for (Flag flag = INIT; flag <= HELP; flag++) {
        actions += call->values[flag] != NULL;
        call->action = call->values[flag] ? flag : call->action;
    }
    if (unknown_flag) {
        call->handover.is_wanted = true;
        return refuse_flag(unknown_flag, error);
    }
    if (!call->values[HELP] && actions != 1)
        return fail(error, ERROR_USAGE, "give exactly one action, such as -initSchema or -info; see -help");
    return call->values[HELP] || call->values[DB_TYPE] || fail(error, ERROR_USAGE, "-dbType is missing");
}

static bool print_help(void)
{
    g_autofree char *dialects = db_dialect_list_names();
    puts("Usage: schematool -dbType TYPE ACTION [FLAGS]\n");
    for (Flag flag = INIT; flag < FLAG_COUNT; flag++) {
        g_autofree char *usage = g_strjoin(" ", flags[flag].name, flags[flag].value, NULL);
        printf("  -%-26s %s\n", usage, flag == DB_TYPE ? dialects : flags[flag].help);
    }
    return true;
}

static bool read_options(Call *call, CommandInvocation *invocation, GError **error)
{
    options_read_environment(invocation->options);
    g_autofree const OptionGroup **known = command_groups(&command_root);
    if (!global_find_config(invocation->options, &invocation->config_path, error) ||
        (invocation->config_path && !options_read_file(invocation->options, invocation->config_path, known, error)))
        return false;

    SchemaOptions *options = options_get(invocation->options, &schema_group);
    /* schematool works to the version of the Hive that it came with, so beside a Hive 3 it must not upgrade to 4. */
    const char *installed = options->to ? NULL : call->handover.installation->version;
    const char *version = call->values[INIT_TO] ? call->values[INIT_TO] : installed;
    if (version && !schema_version_find(version, error))
        return schema_handover_want(&call->handover);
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
        return fail(error, ERROR_FAILED, "Failed to get schema version: %s", state.why_no_version);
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
static bool change(Db *db, const DbDialect *dialect, const Call *call, const char *version, GError **error)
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

/* Sets *db to NULL in a dry run whose database has yet to be created. */
static bool connect_to(const Call *call, const EndpointDatabase *target, double wait, Db **db, GError **error)
{
    if (may_create(call))
        return schema_connect_creating(target, wait, (DbProvision){ 0 }, call->values[DRY_RUN], db, error);
    *db = schema_connect(target, wait, error);
    return *db != NULL;
}

static bool act(Call *call, const EndpointDatabase *target, double wait, const char *version, GError **error)
{
    g_autoptr(Db) db = NULL;
    g_autoptr(GError) refusal = NULL;
    if (!connect_to(call, target, wait, &db, &refusal)) {
        schema_handover_note_refusal(&call->handover, target, refusal);
        /* Scripts take these words to mean that there is no schema. If Hive's tool takes over, that is for it to say.
         */
        if (!schema_handover_is_due(&call->handover))
            g_prefix_error(&refusal, "Failed to get schema version: ");
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    bool needs_known_version = db && (may_upgrade(call) || call->action == VALIDATE);
    if (needs_known_version && !schema_handover_check_database(&call->handover, db, call->values[UPGRADE_FROM], error))
        return false;
    if (call->action == INFO)
        return show_info(db, version, error);
    if (call->action == VALIDATE)
        return validate(db, version, error);
    return change(db, target->address->dialect, call, version, error);
}

static bool run(Call *call, CommandInvocation *invocation, GError **error)
{
    log_set_level(call->values[VERBOSE] ? LOG_VERBOSE : LOG_NORMAL);
    const DbDialect *dialect = db_dialect_parse(call->values[DB_TYPE], error);
    if (!dialect)
        return schema_handover_want(&call->handover);
    const char *version;
    if (!read_options(call, invocation, error) || !schema_target_version(invocation, &version, error))
        return false;
    if (!schema_handover_check_goal(&call->handover, version, error))
        return false;

    SchemaCaller caller = { .may_upgrade = may_upgrade(call),
                            .only_reads = call->action == INFO || call->action == VALIDATE,
                            .password = call->values[PASSWORD],
                            .site_files = call->handover.installation->site_files };
    g_autoptr(EndpointDatabase) target = schema_target_find(invocation, caller, error);
    if (!target) {
        /* Hive's tool reads more kinds of URL and of site file than we do, but not our configuration. */
        call->handover.is_wanted = call->values[URL] || *caller.site_files;
        return false;
    }
    if (dialect != target->address->dialect)
        return fail(error, ERROR_USAGE, "-dbType is %s, but the database %s is %s", call->values[DB_TYPE],
                    target->source, target->address->dialect->name);
    if (!act(call, target, schema_target_wait(invocation), version ? version : SCHEMA_DEFAULT_VERSION, error))
        return false;
    return puts("schemaTool completed") >= 0;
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
    g_autoptr(SchemaInstallation) installation = schema_installation_find(find_link(argv[0]), &error);
    g_autoptr(Options) options = options_new(COMMAND_GROUPS(SCHEMA_GROUPS, &global_group));
    CommandInvocation invocation = { .options = options };
    Call call = { .action = HELP, .handover.installation = installation };
    bool done = false;
    if (installation && read_flags(&call, argc, argv, &error)) {
        if (call.action == HELP)
            done = print_help();
        else
            done = run(&call, &invocation, &error);
    }
    g_free(invocation.config_path);
    call.handover.goes_to_own_version = may_upgrade(&call) || call.action == INIT;
    if (error && schema_handover_is_due(&call.handover))
        schema_handover_run(&call.handover, argv + 1, error);
    if (error) {
        fflush(stdout);
        log_error("%s", error->message);
        fputs("*** schemaTool failed ***\n", stderr);
    }
    return !done;
}
