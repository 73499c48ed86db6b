#include "tests/unit/unit.h"

#include "base/embedded.h"
#include "db/ddl/catalog.h"
#include "db/ddl/ddl.h"
#include "schema/findings.h"
#include "schema/model.h"

static void assert_has_columns(const DbTable *table, const char *list)
{
    assert_non_null(table);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        if (!db_part_find(table->columns, *name))
            fail_msg("%s has no %s", table->part.name, *name);
    }
}

static void assert_consistent(const DbStructure *model, const DbTable *table)
{
    FOR_EACH (const DbColumn, column, table->columns) {
        if (db_type_compare(model->dialect, column->type, "unknown") != DB_TYPE_OTHER)
            fail_msg("%s.%s has the unknown type %s", table->part.name, column->part.name, column->type);
    }
    FOR_EACH (const DbKey, key, table->keys) {
        assert_has_columns(table, key->columns);
        if (key->parent)
            assert_has_columns(db_part_find(model->tables, key->parent), key->parent_columns);
    }
    FOR_EACH (const DbSeed, seed, table->seeds)
        assert_has_columns(table, seed->columns);
    FOR_EACH (const DbCounter, counter, table->counters) {
        const DbTable *counted = db_part_find(model->tables, counter->table);
        assert_has_columns(table, counter->row.columns);
        if (counted)
            assert_has_columns(counted, counter->column);
    }
}

static void every_version_is_consistent_and_recognised(void **state G_GNUC_UNUSED)
{
    for (const DbDialect *const *dialect = db_dialects; *dialect; dialect++) {
        for (int version = 0; version <= SCHEMA_NEWEST_VERSION; version++) {
            g_autoptr(DbStructure) model = schema_model_load(*dialect, version);
            FOR_EACH (const DbTable, table, model->tables)
                assert_consistent(model, table);
            assert_int_equal(schema_compare_nearest_version(model, -1), version);
        }
    }
}

static void every_dialect_has_catalog_queries(void **state G_GNUC_UNUSED)
{
    for (const DbDialect *const *dialect = db_dialects; *dialect; dialect++)
        assert_non_null(embedded_find(db_stringf("sql/catalog/%s.sql", (*dialect)->sql_name)));
}

static void a_lost_column_is_an_error_that_names_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 30; i++) {
        int version = g_rand_int_range(random, 0, SCHEMA_NEWEST_VERSION + 1);
        g_autoptr(DbStructure) model = schema_model_load(db_dialects[(size_t)i % db_dialect_count], version);
        g_autoptr(DbStructure) live = schema_model_load(model->dialect, version);
        const DbTable *table = live->tables->pdata[g_rand_int_range(random, 0, (int)live->tables->len)];
        g_autofree DbColumn *lost = g_ptr_array_steal_index(table->columns, g_rand_int(random) % table->columns->len);

        g_autoptr(GPtrArray) findings = schema_findings_new();
        schema_compare_structure(live, model, findings);
        assert_int_equal(schema_findings_count(findings, SCHEMA_GRADE_ERROR), 1);
        const SchemaFinding *finding = findings->pdata[0];
        assert_string_equal(finding->object, db_stringf("column %s.%s", table->part.name, lost->part.name));
        assert_contains(finding->repair, db_sql_name(model->dialect, lost->part.name));
    }
}

static void a_table_that_is_made_again_keeps_its_checks(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_add(rows, (void *)g_strsplit("column|TXNS|TXN_ID|bigint|1||0|||", "|", -1));
    g_ptr_array_add(rows, (void *)g_strsplit("check|TXNS|mine|TXN_ID|([TXN_ID]>=(0))|0", "|", -1));
    g_autoptr(DbStructure) live = db_catalog_from_rows(db_dialect_parse("mssql", NULL), rows);
    DbTable *table = live->tables->pdata[0];
    DbColumn *id = table->columns->pdata[0], generated = *id;
    generated.automatic = true;
    g_autoptr(DbScript) script = db_script_new(db_dialect_parse("mssql", NULL));
    db_ddl_change_column(script, live, table, id, &generated);
    assert_contains(db_script_format_repair(script), "IDENTITY(1, 1),\n    CONSTRAINT [mine] CHECK ([TXN_ID]>=(0))\n)");
}

static void types_are_ranked(void **state G_GNUC_UNUSED)
{
    assert_int_equal(db_type_compare(db_dialect_parse("mysql", NULL), "text", "mediumtext"), DB_TYPE_NARROWER);
    assert_int_equal(db_type_compare(db_dialect_parse("mysql", NULL), "text", "varchar(4000)"), DB_TYPE_WIDER);
    assert_int_equal(db_type_compare(db_dialect_parse("postgres", NULL), "varchar", "varchar(4000)"), DB_TYPE_WIDER);
    assert_int_equal(db_type_compare(db_dialect_parse("mssql", NULL), "nvarchar(4000)", "varchar(max)"),
                     DB_TYPE_NARROWER);
    assert_int_equal(db_type_compare(db_dialect_parse("postgres", NULL), "int", "bigint"), DB_TYPE_NARROWER);
    assert_int_equal(db_type_compare(db_dialect_parse("postgres", NULL), "smallint", "boolean"), DB_TYPE_OTHER);
}

static void versions_follow_hives_order(void **state G_GNUC_UNUSED)
{
    for (int found = 0; found <= SCHEMA_NEWEST_VERSION; found++) {
        for (int needed = 0; needed <= SCHEMA_NEWEST_VERSION; needed++)
            assert_int_equal(schema_version_serves(schema_versions[found], schema_versions[needed]), found >= needed);
    }
    assert_true(schema_version_serves("4.10.0", "4.2.0"));
    assert_false(schema_version_serves("5", "4.0.0"));
    assert_string_equal(schema_version_find("4.0.1", NULL), "4.0.0");
    assert_string_equal(schema_version_find("3.1", NULL), "3.1.0");
    assert_null(schema_version_find("4.1.0", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_is_consistent_and_recognised),
        cmocka_unit_test(every_dialect_has_catalog_queries),
        cmocka_unit_test(a_lost_column_is_an_error_that_names_it),
        cmocka_unit_test(a_table_that_is_made_again_keeps_its_checks),
        cmocka_unit_test(types_are_ranked),
        cmocka_unit_test(versions_follow_hives_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
