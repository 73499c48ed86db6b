#include "hive/engine/engine.h"
#include "tests/unit/unit.h"

/* Frees the first text. */
static void assert_text(char *actual, const char *expected)
{
    assert_string_equal(actual ? actual : "(null)", expected ? expected : "(null)");
    g_free(actual);
}

static void knows_servers_by_their_names(void **state G_GNUC_UNUSED)
{
    assert_ptr_equal(sql_engine_find("Apache Hive")->syntax, &sql_syntax_hive);
    assert_ptr_equal(sql_engine_find("Spark SQL")->syntax, &sql_syntax_hive);
    assert_ptr_equal(sql_engine_find("Impala")->syntax, &sql_syntax_hive);
    assert_string_equal(sql_engine_find("PostgreSQL")->name, "PostgreSQL");
    assert_string_equal(sql_engine_find("MariaDB")->name, "MySQL");
    assert_string_equal(sql_engine_find("SPARK with Hive")->name, "Spark");
    assert_string_equal(sql_engine_find("Trino")->name, "Trino");
    assert_ptr_equal(sql_engine_find("SQLite"), &sql_engine_generic);
    assert_ptr_equal(sql_engine_find(""), &sql_engine_generic);
}

static void check_settings(const SqlEngineSettings *settings)
{
    assert_non_null(settings->set_command);
    assert_non_null(settings->syntax.time_zone_key);
    assert_false(settings->needs_escaping("plain"));
    assert_int_equal(!settings->read_statement, !settings->parse_value);
    assert_int_equal(!settings->list_statement, !settings->recorded_keys);
    /* Both escaping and the search for misspelt keys read values back. */
    if (settings->escape || settings->checked_prefixes)
        assert_non_null(settings->read_statement);
}

static void every_row_is_complete(void **state G_GNUC_UNUSED)
{
    const SqlEngine *engine;
    for (size_t i = 0; (engine = sql_engine_at(i)); i++) {
        assert_true(engine->name && engine->syntax && engine->settings);
        check_settings(engine->settings);
        for (const char *const *product = engine->products; product && *product; product++)
            assert_ptr_equal(sql_engine_find(*product), engine);
        if (engine->variables)
            assert_true(engine->variables->switch_key && engine->settings->read_statement);
        const SqlEngineTables *tables = engine->tables;
        if (tables)
            assert_true(tables->analyze_columns && tables->text_table_statement && tables->read_file_statement);
    }
}

static void tells_versions_apart(void **state G_GNUC_UNUSED)
{
    const SqlEngine *hive = &sql_engine_hive, *spark = sql_engine_find("Spark SQL");
    assert_int_equal(sql_engine_hive_version(hive, "3.1.3"), 3);
    assert_int_equal(sql_engine_hive_version(spark, "3.1.3"), 0);
    assert_true(sql_engine_sorts_nulls_low(hive, "3.1.3"));
    assert_false(sql_engine_sorts_nulls_low(hive, "4.0.1"));
    assert_true(sql_engine_sorts_nulls_low(spark, "4.0.0"));
    assert_false(sql_engine_sorts_nulls_low(&sql_engine_generic, "1"));
    assert_non_null(sql_engine_char_fault(hive, "3.1.3"));
    assert_null(sql_engine_char_fault(hive, "4.0.1"));
    assert_null(sql_engine_char_fault(spark, "3.0.3"));
    assert_non_null(sql_engine_char_fault(spark, "3.3.4"));
    assert_null(sql_engine_char_fault(spark, "3.4.0"));
}

static void names_keys_as_each_engine_does(void **state G_GNUC_UNUSED)
{
    const SqlEngine *hive = &sql_engine_hive, *spark = sql_engine_find("Spark SQL"), *other = &sql_engine_generic;
    assert_text(sql_engine_canonical_key(hive, "hiveconf:mapred.map.tasks"), "mapreduce.job.maps");
    assert_text(sql_engine_canonical_key(hive, "hivevar:A"), "hivevar:A");
    assert_text(sql_engine_canonical_key(spark, "hivevar:A"), "A");
    assert_text(sql_engine_canonical_key(other, "Work_Mem"), "work_mem");
    assert_text(sql_engine_reference_key(hive, "a"), "hivevar:a");
    assert_text(sql_engine_reference_key(hive, "hiveconf:a"), "a");
    assert_text(sql_engine_reference_key(spark, "hivevar:a"), "a");
    assert_text(sql_engine_reference_key(spark, "env:A"), "env:A");
    assert_true(sql_engine_key_survives_reset(hive, "hivevar:a"));
    assert_false(sql_engine_key_survives_reset(hive, "a"));
    assert_false(sql_engine_key_survives_reset(spark, "hivevar:a"));
    assert_text(sql_engine_use_statement(hive, "a`b"), "use `a``b`");
    assert_text(sql_engine_use_statement(other, "a.b"), "use a.b");
}

static void escapes_and_reads_values(void **state G_GNUC_UNUSED)
{
    const SqlEngineSettings *hive = sql_engine_hive.settings, *spark = sql_engine_find("Spark SQL")->settings;
    assert_false(hive->needs_escaping("a;b ${c}"));
    assert_true(spark->needs_escaping("${c}"));
    assert_true(sql_engine_generic_settings.needs_escaping("a;b"));
    assert_false(sql_engine_generic_settings.needs_escaping("'a;b'"));
    assert_text(hive->escape("--"), "${hivevar:mr3ctl.empty}-${hivevar:mr3ctl.empty}-${hivevar:mr3ctl.empty}");
    assert_text(spark->escape("a`b"), "`a``b`");
    assert_text(hive->parse_value("k", "k=a\nb"), "a\nb");
    assert_text(hive->parse_value("k", "k is undefined"), NULL);
    assert_text(spark->parse_value("k", "<undefined>"), NULL);
    assert_text(spark->parse_value("env:K", "${env:K}"), NULL);
    assert_text(spark->parse_value("k", "${k}"), "${k}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knows_servers_by_their_names), cmocka_unit_test(every_row_is_complete),
        cmocka_unit_test(tells_versions_apart),         cmocka_unit_test(names_keys_as_each_engine_does),
        cmocka_unit_test(escapes_and_reads_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
