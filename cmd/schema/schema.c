#include "cmd/schema/schema.h"
#include "cmd/cli/confirm.h"

#include <unistd.h>

#include "base/log.h"
#include "cmd/cli/command.h"
#include "cmd/schema/target.h"

typedef struct {
    bool dry_run, yes;
    char *db_type;
    bool create_database, create_user;
    char *admin, *admin_password;
} ChangeOptions;

#define AT(field) .offset = offsetof(ChangeOptions, field)

/* clang-format off */
static const Option change_rows[] = {
    { .name = "dry-run", .type = OPTION_FLAG, AT(dry_run), .help = "Print the SQL, and change nothing" },
    { .name = "yes", .type = OPTION_FLAG, AT(yes), .help = "Do not ask before an upgrade" },
};

static const Option creation_rows[] = {
    { .name = "db-type", AT(db_type), .placeholder = "TYPE",
      .help = "With --dry-run, connect to nothing and print the SQL for postgres, mysql or mssql" },
    { .name = "create-database", .type = OPTION_FLAG, AT(create_database), .help = "Create the database if it is missing" },
    { .name = "create-user", .type = OPTION_FLAG, AT(create_user),
      .help = "Create the user if it is missing, with full rights on the database" },
    { .name = "admin-user", AT(admin), .placeholder = "USER", .help = "The administrator who creates them" },
    { .name = "admin-password", .env = "MR3CTL_DB_ADMIN_PASSWORD", AT(admin_password), .secret = true,
      .help = "That administrator's password" },
};
/* clang-format on */

static const OptionGroup change_group = OPTION_GROUP("Changing", ChangeOptions, change_rows);
static const OptionGroup creation_group = OPTION_GROUP("Creating", ChangeOptions, creation_rows);

static const char *const grade_names[] = {
    [SCHEMA_GRADE_ERROR] = "error",
    [SCHEMA_GRADE_WARNING] = "warning",
    [SCHEMA_GRADE_NOTE] = "note",
};

static bool print_outcome(const CommandInvocation *invocation, const SchemaRequest *request,
                          const SchemaOutcome *outcome)
{
    if (invocation->json)
        command_print_json(json_pack("{s:s?, s:s, s:b, s:b, s:s*}", "from", outcome->from, "version", request->to,
                                     "changed", outcome->changed && !request->dry_run, "dry_run", request->dry_run,
                                     "sql", request->dry_run ? outcome->sql : NULL));
    else if (!outcome->changed)
        printf("%sSchema %s is already in place; nothing to do.\n", request->dry_run ? "-- " : "", request->to);
    else if (request->dry_run)
        fputs(outcome->sql, stdout);
    else if (outcome->from)
        printf("Upgraded the schema from %s to %s.\n", outcome->from, request->to);
    else
        printf("Created schema %s.\n", request->to);
    return true;
}

static void check_init(const CommandInvocation *invocation)
{
    const ChangeOptions *creation = options_get(invocation->options, &creation_group);
    if (creation->create_user && !creation->admin)
        options_complain(invocation->options, &creation->create_user, "needs --admin-user, and that user's password");
}

static bool run_init(const CommandInvocation *invocation, GError **error)
{
    const ChangeOptions *change = options_get(invocation->options, &change_group);
    const ChangeOptions *creation = options_get(invocation->options, &creation_group);
    SchemaRequest request = { .may_create = true, .dry_run = change->dry_run };
    if (!schema_target_version(invocation, &request.to, error))
        return false;
    const DbDialect *dialect = creation->db_type ? db_dialect_parse(creation->db_type, error) : NULL;
    if (creation->db_type && !dialect)
        return false;
    request.to = request.to ? request.to : SCHEMA_DEFAULT_VERSION;
    SchemaOutcome outcome;
    if (dialect && request.dry_run) {
        outcome = schema_preview_creation(dialect, request.to);
        return print_outcome(invocation, &request, &outcome);
    }

    g_autoptr(EndpointDatabase) target = schema_target_find(invocation, (SchemaCaller){ 0 }, error);
    if (!target)
        return false;
    if (dialect && dialect != target->address->dialect)
        return fail(error, ERROR_USAGE, "--db-type is %s, but the database %s is %s", creation->db_type, target->source,
                    target->address->dialect->name);
    DbProvision provision = { .admin = creation->admin,
                              .admin_password = creation->admin_password,
                              .database = creation->create_database,
                              .user = creation->create_user };
    g_autoptr(Db) db = NULL;
    if (!schema_connect_creating(target, schema_target_wait(invocation), provision, request.dry_run, &db, error))
        return false;
    if (!db)
        outcome = schema_preview_creation(target->address->dialect, request.to);
    else if (!schema_apply(db, &request, &outcome, error))
        return false;
    return print_outcome(invocation, &request, &outcome);
}

static bool show_risks(Db *db, const DbAddress *address, const char *from, const char *to, GError **error)
{
    g_autoptr(GPtrArray) clients = db_list_other_clients(db, error);
    if (!clients)
        return false;
    g_autofree char *backup = db_backup_command(db, address);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "An upgrade from %s to %s cannot be undone, and an older Hive may not work afterwards.\n"
                    "Back up first: %s",
                    from, to, backup);
    const char *missing_right = db_missing_right_to_see_clients(db);
    if (missing_right)
        g_string_append_printf(text,
                               "\nThis login cannot see the other clients, as it lacks the right %s. Make sure "
                               "yourself that every Metastore is stopped.",
                               missing_right);
    else if (!clients->len)
        g_string_append(text, "\nThis login sees no other client.");
    if (clients->len)
        g_string_append(text, "\nStop these other clients first:");
    for (guint i = 0; i < clients->len; i++) {
        char **client = clients->pdata[i];
        g_string_append_printf(text, "\n  %s from %s, connections: %s", client[0], client[1], client[2]);
    }
    log_warning("%s", text->str);
    return true;
}

static bool run_upgrade(const CommandInvocation *invocation, GError **error)
{
    const ChangeOptions *change = options_get(invocation->options, &change_group);
    SchemaRequest request = { .may_upgrade = true, .dry_run = change->dry_run };
    if (!schema_target_version(invocation, &request.to, error))
        return false;
    if (!request.to)
        return fail(error, ERROR_USAGE, "an upgrade cannot be undone, so say how far: --to %s, for example",
                    SCHEMA_DEFAULT_VERSION);
    g_autoptr(EndpointDatabase) target = schema_target_find(invocation, (SchemaCaller){ .may_upgrade = true }, error);
    g_autoptr(Db) db = target ? schema_connect(target, schema_target_wait(invocation), error) : NULL;
    SchemaState state;
    if (!db || !schema_read_state(db, &state, error))
        return false;

    /* No lock is held while the question waits, since that would stall every Pod that starts. */
    bool is_behind = state.version && !schema_version_serves(state.version, request.to);
    if (is_behind && !request.dry_run) {
        if (!show_risks(db, target->address, state.version, request.to, error))
            return false;
        if (!change->yes && !confirm_or_fail("Upgrade now?", "upgrade", error))
            return false;
    }
    request.may_upgrade = is_behind;
    SchemaOutcome outcome;
    return schema_apply(db, &request, &outcome, error) && print_outcome(invocation, &request, &outcome);
}

static void count_grades(const GPtrArray *findings, unsigned counts[SCHEMA_GRADE_COUNT])
{
    for (guint i = 0; i < findings->len; i++)
        counts[((const SchemaFinding *)findings->pdata[i])->grade]++;
}

unsigned schema_print_findings(const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        const SchemaFinding *finding = findings->pdata[i];
        printf("%s: %s: found %s, expected %s\n", grade_names[finding->grade], finding->object, finding->found,
               finding->expected);
        if (finding->grade == SCHEMA_GRADE_NOTE && log_level() != LOG_VERBOSE)
            continue;
        g_autoptr(GString) repair = g_string_new(finding->repair);
        g_string_replace(repair, "\n", "\n          ", 0);
        printf("  breaks: %s\n  mend:   %s\n", finding->breaks, repair->str);
    }
    unsigned counts[SCHEMA_GRADE_COUNT] = { 0 };
    count_grades(findings, counts);
    for (int grade = 0; grade < SCHEMA_GRADE_COUNT; grade++)
        printf("%u %s%s%s", counts[grade], grade_names[grade], counts[grade] == 1 ? "" : "s",
               grade == SCHEMA_GRADE_NOTE ? "\n" : ", ");
    return counts[SCHEMA_GRADE_ERROR];
}

static unsigned print_findings_as_json(const SchemaState *state, const GPtrArray *findings)
{
    json_t *list = json_array();
    for (guint i = 0; i < findings->len; i++) {
        const SchemaFinding *finding = findings->pdata[i];
        json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:s, s:s, s:s}", "grade", grade_names[finding->grade],
                                              "object", finding->object, "found", finding->found, "expected",
                                              finding->expected, "breaks", finding->breaks, "mend", finding->repair));
    }
    unsigned counts[SCHEMA_GRADE_COUNT] = { 0 };
    count_grades(findings, counts);
    command_print_json(json_pack("{s:s?, s:i, s:i, s:i, s:o}", "version", state->version, "errors",
                                 counts[SCHEMA_GRADE_ERROR], "warnings", counts[SCHEMA_GRADE_WARNING], "notes",
                                 counts[SCHEMA_GRADE_NOTE], "findings", list));
    return counts[SCHEMA_GRADE_ERROR];
}

static bool run_verify(const CommandInvocation *invocation, GError **error)
{
    const char *needed;
    if (!schema_target_version(invocation, &needed, error))
        return false;
    g_autoptr(EndpointDatabase) target = schema_target_find(invocation, (SchemaCaller){ .only_reads = true }, error);
    g_autoptr(Db) db = target ? schema_connect(target, schema_target_wait(invocation), error) : NULL;
    SchemaState state;
    g_autoptr(GPtrArray) findings = db ? schema_verify(db, needed, &state, error) : NULL;
    if (!findings)
        return false;
    if (!invocation->json && state.version)
        printf("Schema %s, %u tables\n", state.version, state.tables);
    unsigned errors = invocation->json ? print_findings_as_json(&state, findings) : schema_print_findings(findings);
    return !errors || fail(error, ERROR_FAILED, "the schema has errors; back up before mending them");
}

static bool run_info(const CommandInvocation *invocation, GError **error)
{
    const char *needed;
    if (!schema_target_version(invocation, &needed, error))
        return false;
    g_autoptr(EndpointDatabase) target = schema_target_find(invocation, (SchemaCaller){ .only_reads = true }, error);
    g_autoptr(Db) db = target ? schema_connect(target, schema_target_wait(invocation), error) : NULL;
    SchemaState state;
    if (!db || !schema_read_state(db, &state, error))
        return false;

    const DbAddress *address = target->address;
    g_autofree char *server = db_address_describe(address);
    if (invocation->json) {
        command_print_json(json_pack("{s:s, s:s, s:s, s:s?, s:s?, s:i, s:s?}", "type", address->dialect->name, "host",
                                     db_address_server(address, db_server_index(db))->host, "database",
                                     address->database, "version", state.version, "comment", state.comment, "tables",
                                     state.tables, "needed", needed));
    } else {
        printf("Database:   %s\nVersion:    %s\nTables:     %u\n", server, state.version ? state.version : "none",
               state.tables);
        if (needed)
            printf("Hive needs: %s\n", needed);
    }
    if (!state.version)
        return fail(error, ERROR_FAILED, "there is no schema version: %s. Run `mr3ctl schema %s`", state.why_no_version,
                    state.tables ? "verify" : "init");
    if (needed && !g_str_equal(needed, state.version))
        return fail(error, ERROR_FAILED, "the schema is %s, but Hive needs %s; `mr3ctl schema verify` says what to do",
                    state.version, needed);
    return true;
}

static const Command command_init = {
    .name = "init",
    .summary = "Create the schema, unless it is already there",
    .description =
        "It is safe to run at every start of every Pod: copies wait for one another, and a run that was cut\n"
        "is finished by the next. It changes nothing in a database that is neither empty nor sound.",
    .examples = "mr3ctl schema init --url jdbc:postgresql://db/hive --user hive --password-file password.txt\n"
                "mr3ctl schema init --hive-site conf/hive-site.xml --wait\n"
                "mr3ctl schema init --dry-run --db-type mysql --to 3.1.0",
    .groups = COMMAND_GROUPS(SCHEMA_GROUPS, &change_group, &creation_group),
    .check = check_init,
    .run = run_init,
};

static const Command command_verify = {
    .name = "verify",
    .summary = "Check the schema, its counters, its locations and its references",
    .description = "It only reads. Each finding is an error, a warning or a note, and errors exit 1.",
    .examples = "mr3ctl schema verify\n"
                "mr3ctl schema verify --hive-site conf/hive-site.xml --json",
    .groups = COMMAND_GROUPS(SCHEMA_GROUPS),
    .run = run_verify,
};

static const Command command_info = {
    .name = "info",
    .summary = "Show the schema's version",
    .description = "It exits 1 when there is none, or when it is not the one that Hive needs.",
    .examples = "mr3ctl schema info --json",
    .groups = COMMAND_GROUPS(SCHEMA_GROUPS),
    .run = run_info,
};

static const Command command_upgrade = {
    .name = "upgrade",
    .summary = "Bring the schema and its rows to a later version",
    .description =
        "It cannot be undone: stop every Metastore and back up first. It checks before it changes anything,\n"
        "and a run that was cut is finished by the next.",
    .examples = "mr3ctl schema upgrade --to 4.0.0 --dry-run\n"
                "mr3ctl schema upgrade --to 4.0.0 --yes",
    .groups = COMMAND_GROUPS(SCHEMA_GROUPS, &change_group),
    .run = run_upgrade,
};

const Command command_schema = {
    .name = "schema",
    .summary = "Create, check and upgrade the Metastore's schema",
    .description = "It also takes schematool's flags, here or through a link named schematool.",
    .examples = "mr3ctl schema init --url jdbc:mysql://db/hive --user hive --password-file password.txt\n"
                "mr3ctl schema -dbType postgres -initOrUpgradeSchema",
    .children = COMMAND_CHILDREN(&command_init, &command_verify, &command_info, &command_upgrade),
    .imitate = schema_tool_main,
    .link_name = "schematool",
};
