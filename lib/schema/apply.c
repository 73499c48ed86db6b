/* Creating or upgrading the schema: take the lock, read what is there, plan a script, run it, and check the result. */
#include "db/ddl/ddl.h"
#include "schema/findings.h"
#include "schema/model.h"
#include "schema/plan.h"

SchemaOutcome schema_preview_creation(const DbDialect *dialect, const char *version)
{
    g_autoptr(DbStructure) model = schema_model_load(dialect, schema_version_index(version));
    g_autoptr(DbScript) script = db_script_new(dialect);
    schema_plan_creation(script, model, NULL, version);
    return (SchemaOutcome){ .changed = true, .sql = db_transaction_format(NULL, script) };
}

/* Only `schema verify` checks locations. That takes a scan, and a bad one need not keep a Metastore from starting. */
static bool check_sound(const SchemaSession *session, const DbStructure *model, const char *version, GError **error)
{
    g_autoptr(GPtrArray) findings = schema_findings_new();
    schema_compare_structure(session->live, model, findings);
    return schema_check_counters(session->db, session->live, model, findings, error) &&
           schema_findings_check(findings, db_stringf("the database has schema %s, but with errors", version), error);
}

static bool holds_only_seeds(Db *db, const DbTable *table, bool *only_seeds, GError **error)
{
    int64_t rows;
    if (!db_query_integer(db, db_stringf("SELECT COUNT(*) FROM %s", db_sql_name(db_dialect(db), table->part.name)),
                          &rows, error))
        return false;
    FOR_EACH (const DbSeed, seed, table->seeds) {
        int64_t matches;
        if (!db_query_integer(db, db_stringf("SELECT COUNT(*) FROM %s", db_ddl_seed_rows(db_dialect(db), table, seed)),
                              &matches, error))
            return false;
        rows -= MIN(matches, 1);
    }
    *only_seeds = rows == 0;
    return true;
}

static bool refuse_to_create(const SchemaSession *session, const char *reason, GError **error)
{
    return fail(error, ERROR_FAILED,
                "the database is neither empty nor a sound Metastore schema: %s, and %s. Nothing was "
                "changed. Run `mr3ctl schema verify`, or use an empty database",
                session->version_row.state.why_no_version, reason);
}

/* Passes when all that is there is what an interrupted init leaves: some of the tables, each whole, with no data. */
static bool check_resumable(const SchemaSession *session, const DbStructure *model, GError **error)
{
    g_autoptr(DbStructure) present = db_structure_new(model->dialect);
    FOR_EACH (const DbTable, live, session->live->tables) {
        const DbTable *table = db_part_find(model->tables, live->part.name);
        if (!table)
            return refuse_to_create(session, db_stringf("table %s is not part of this version", live->part.name),
                                    error);
        db_structure_add_copy(present, table);
    }
    g_autoptr(GPtrArray) findings = schema_findings_new();
    schema_compare_structure(session->live, present, findings);
    FOR_EACH (const SchemaFinding, finding, findings) {
        if (finding->grade < SCHEMA_GRADE_NOTE)
            return refuse_to_create(
                session,
                db_stringf("for %s there is %s in place of %s", finding->object, finding->found, finding->expected),
                error);
    }
    FOR_EACH (const DbTable, table, present->tables) {
        bool only_seeds;
        if (!holds_only_seeds(session->db, db_part_find_by_id(model->tables, table->part.id), &only_seeds, error))
            return false;
        if (!only_seeds)
            return refuse_to_create(session, db_stringf("table %s has rows", table->part.name), error);
    }
    return true;
}

static bool check_direction(const SchemaRequest *request, const char *found, GError **error)
{
    int from = schema_version_index(found), to = schema_version_index(request->to);
    if (!schema_version_check_range(found, error))
        return false;
    if (request->from && g_ascii_strcasecmp(request->from, found) != 0)
        return fail(error, ERROR_FAILED, "the database has schema %s, not %s; nothing was changed", found,
                    request->from);
    if (from < 0)
        return fail(error, ERROR_FAILED, "there is no schema version \"%s\"; run `mr3ctl schema verify`", found);
    if (from > to)
        return fail(error, ERROR_FAILED,
                    "the database has schema %s, which is newer than %s, and there is no way down; "
                    "nothing was changed",
                    found, request->to);
    if (from < to && !request->may_upgrade)
        return fail(error, ERROR_FAILED,
                    "the database has schema %s, not %s; nothing was changed. To change it, run "
                    "`mr3ctl schema upgrade --to %s`",
                    found, request->to, request->to);
    return true;
}

/* Leaves the script empty when there is nothing to do. */
static bool plan(SchemaSession *session, const SchemaRequest *request, const DbStructure *model, const char *found,
                 DbScript *script, GError **error)
{
    if (!found) {
        if (!request->may_create)
            return fail(error, ERROR_FAILED, "Failed to get schema version: %s. Run `mr3ctl schema %s`",
                        session->version_row.state.why_no_version, session->live->tables->len ? "verify" : "init");
        if (!check_resumable(session, model, error) || !db_transaction_prepare(session->transaction, script, error))
            return false;
        schema_plan_creation(script, model, session->live, request->to);
        return true;
    }
    int from = schema_version_index(found), to = schema_version_index(request->to);
    if (!check_direction(request, found, error))
        return false;
    if (from == to && session->version_row.rows == 0)
        schema_version_row_write(script, request->to, false);
    if (from == to)
        return check_sound(session, model, request->to, error);
    return db_transaction_prepare(session->transaction, script, error) &&
           schema_plan_upgrade(script, session, from, to, error);
}

static bool run_and_commit(SchemaSession *session, const DbScript *script, const DbStructure *model,
                           const char *version, GError **error)
{
    bool needs_check = !script->dialect->transactions->creates_exactly || session->version_row.state.tables > 0;
    if (!db_script_run(script, session->db, error))
        return false;
    if (needs_check && (!schema_session_reread(session, error) || !check_sound(session, model, version, error)))
        return false;
    return db_transaction_commit(session->transaction, error);
}

static const char *advise_after_failure(const DbDialect *dialect, const GError *fault)
{
    if (dialect->transactions->commits_each_definition)
        return "Run the same command again, and it goes on from here";
    if (error_is(fault, ERROR_LOST) || error_is(fault, ERROR_TIMEOUT))
        return "The change is all or nothing; run the same command again";
    return "Nothing was changed";
}

bool schema_apply(Db *db, const SchemaRequest *request, SchemaOutcome *outcome, GError **error)
{
    g_autoptr(SchemaSession) session = schema_session_open(db, !request->dry_run, error);
    if (!session)
        return false;
    const char *found = session->version_row.state.version;
    if (session->version_row.rows == 0)
        found = request->from;

    g_autoptr(DbStructure) model = schema_model_load(db_dialect(db), schema_version_index(request->to));
    g_autoptr(DbScript) script = db_script_new(db_dialect(db));
    script->home = session->live->home;
    if (!plan(session, request, model, found, script, error))
        return false;
    *outcome = (SchemaOutcome){ .from = found, .changed = script->statements->len > 0, .sql = "" };
    if (!outcome->changed)
        return true;
    if (request->dry_run) {
        outcome->sql = db_transaction_format(session->transaction, script);
        return true;
    }
    g_autoptr(GError) fault = NULL;
    if (run_and_commit(session, script, model, request->to, &fault))
        return true;
    return fail(error, (ErrorCode)fault->code, "%s\n%s", fault->message, advise_after_failure(script->dialect, fault));
}

bool schema_init(Db *db, const char *version, bool *created, GError **error)
{
    SchemaOutcome outcome;
    if (!schema_apply(db, &(SchemaRequest){ .to = version, .may_create = true }, &outcome, error))
        return false;
    if (created)
        *created = outcome.changed;
    return true;
}
