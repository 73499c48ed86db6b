/* Verifying: work out which version the database has, and then compare its tables and rows with that version. */
#include "schema/findings.h"
#include "schema/model.h"
#include "schema/session.h"

/* With fewer tables, too much is missing to tell which version the rest is from. */
enum { MIN_TABLES_TO_RECOGNISE = 50 };

bool schema_read_state(Db *db, SchemaState *state, GError **error)
{
    g_autoptr(SchemaSession) session = schema_session_open(db, false, error);
    if (session)
        *state = session->version_row.state;
    return session != NULL;
}

static const char *repair_version_row(const SchemaSession *session, int version)
{
    g_autoptr(DbScript) script = db_script_new(session->live->dialect);
    if (session->version_row.rows > 1)
        db_script_add(script, "DELETE FROM %s", db_sql_name(script->dialect, "VERSION"));
    schema_version_row_write(script, schema_versions[version], session->version_row.rows == 1);
    return db_script_format_repair(script);
}

static void add_version_finding(GPtrArray *findings, const char *found, const char *expected, const char *breaks,
                                const char *repair)
{
    schema_findings_add(findings, (SchemaFinding){
                                      .grade = SCHEMA_GRADE_ERROR,
                                      .object = "version",
                                      .found = found,
                                      .expected = expected,
                                      .breaks = breaks,
                                      .repair = repair,
                                  });
}

static bool fits(const DbStructure *live, int version)
{
    g_autoptr(DbStructure) model = schema_model_load(live->dialect, version);
    g_autoptr(GPtrArray) findings = schema_findings_new();
    schema_compare_structure(live, model, findings);
    return schema_findings_count(findings, SCHEMA_GRADE_ERROR) == 0;
}

/* Reports a version row that is missing or unknown. Returns the version to compare everything else with. */
static int check_unusable_version(const SchemaSession *session, const char *needed, GPtrArray *findings)
{
    const SchemaState *state = &session->version_row.state;
    int version = schema_version_index(needed ? needed : SCHEMA_DEFAULT_VERSION);
    if (state->tables >= MIN_TABLES_TO_RECOGNISE)
        version = schema_compare_nearest_version(session->live, -1);
    const char *found = state->version ? db_stringf("the label %s", state->version) : state->why_no_version;
    const char *repair = "-- Mend the structure first, and verify again.";
    if (fits(session->live, version))
        repair = repair_version_row(session, version);
    add_version_finding(findings, found, db_stringf("one row with %s", schema_versions[version]),
                        "the Metastore refuses to start", repair);
    return version;
}

/* Reports a version row that the tables contradict. Returns the version to compare everything else with. */
static int check_known_version(const SchemaSession *session, int recorded, GPtrArray *findings)
{
    int nearest = schema_compare_nearest_version(session->live, recorded);
    if (nearest == recorded || !fits(session->live, nearest))
        return recorded;
    const char *repair = repair_version_row(session, nearest);
    if (nearest == recorded + 1)
        repair = "-- An upgrade may have been cut before it changed the rows. Run `mr3ctl schema upgrade` again.";
    add_version_finding(
        findings,
        db_stringf("the label %s on the structure of %s", schema_versions[recorded], schema_versions[nearest]),
        "the two to agree", "Hive and upgrades trust the label, and work on the wrong tables", repair);
    return nearest;
}

static void check_needed_version(int version, const char *needed, GPtrArray *findings)
{
    if (version == schema_version_index(needed))
        return;
    const char *repair = "-- There is no way down: use a newer Hive, or restore a backup.";
    if (version < schema_version_index(needed))
        repair = db_stringf("-- Run `mr3ctl schema upgrade --to %s`.", needed);
    add_version_finding(findings, schema_versions[version], needed, "the Hive that needs it does not work", repair);
}

static int compare_grades(const void *left, const void *right)
{
    return (int)(*(const SchemaFinding *const *)left)->grade - (int)(*(const SchemaFinding *const *)right)->grade;
}

GPtrArray *schema_verify(Db *db, const char *needed, SchemaState *state, GError **error)
{
    g_autoptr(SchemaSession) session = schema_session_open(db, false, error);
    if (!session)
        return NULL;
    *state = session->version_row.state;
    g_autoptr(GPtrArray) findings = schema_findings_new();
    if (!state->tables) {
        add_version_finding(findings, "an empty database", "a Metastore schema", "the Metastore refuses to start",
                            "-- Run `mr3ctl schema init`.");
        return g_steal_pointer(&findings);
    }
    if (state->version && !schema_version_check_range(state->version, error))
        return NULL;

    int recorded = state->version ? schema_version_index(state->version) : -1;
    int version;
    if (recorded < 0)
        version = check_unusable_version(session, needed, findings);
    else
        version = check_known_version(session, recorded, findings);
    if (needed)
        check_needed_version(version, needed, findings);
    g_autoptr(DbStructure) model = schema_model_load(db_dialect(db), version);
    schema_compare_structure(session->live, model, findings);
    schema_check_durability(session->live, model, findings);
    if (!schema_check_counters(db, session->live, model, findings, error) ||
        !schema_check_locations(db, session->live, model, findings, error) ||
        !schema_check_references(db, session->live, model, findings, error))
        return NULL;
    g_ptr_array_sort(findings, compare_grades);
    return g_steal_pointer(&findings);
}
