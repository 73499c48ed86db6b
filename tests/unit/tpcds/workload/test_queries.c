#include "runner/plan.h"
#include "runner/selection.h"
#include "runner/sources.h"
#include "tests/unit/unit.h"
#include "tpcds/workload/workload.h"

static GPtrArray *load(const RunSelection *selection, GError **error)
{
    g_autoptr(GPtrArray) sources = run_sources_list(&tpcds_workload, NULL, error);
    return run_selection_load(selection, sources, error);
}

static GPtrArray *load_range(int64_t start, int64_t end, GError **error)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    return load(&(RunSelection){ .workload = &tpcds_workload,
                                 .list = none,
                                 .start = start,
                                 .end = end,
                                 .skip = none,
                                 .syntax = &sql_syntax_hive },
                error);
}

static void assert_names(const GPtrArray *queries, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < queries->len; i++) {
        const GPtrArray *statements = ((RunQuery *)queries->pdata[i])->statements;
        for (guint j = 0; j < statements->len; j++)
            g_string_append_printf(names, "%s%s", names->len ? " " : "", ((RunStatement *)statements->pdata[j])->name);
    }
    assert_string_equal(names->str, expected);
}

static void ranges_are_numeric_and_wrap_around(void **state G_GNUC_UNUSED)
{
    static const struct {
        int64_t start, end;
        const char *names;
    } cases[] = {
        { 9, 11, "9 10 11" }, { 98, 2, "98 99 1 2" }, { -1, 2, "1 2" }, { 98, -1, "98 99" }, { 24, 24, "24-1 24-2" }
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) queries = load_range(cases[i].start, cases[i].end, NULL);
        assert_names(queries, cases[i].names);
    }
    g_autoptr(GError) error = NULL;
    assert_null(load_range(1, 100, &error));
    assert_contains(error->message, "no query100.sql");
}

static GPtrArray *split_items(const char *text)
{
    g_autofree char **items = g_strsplit(text, ",", -1);
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    for (char **item = items; *item; item++)
        g_ptr_array_add(list, *item);
    return list;
}

static void lists_take_ranges_and_single_statements(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *list, *skip, *names, *complaint;
    } cases[] = {
        { "20,12-15", "", "20 12 13 14-1 14-2 15" },
        { "14a,23-2,24B,007,query3.sql,Query5", "", "14-1 23-2 24-2 7 3 5" },
        { "14b,3,14a", "", "14-1 14-2 3" },
        { "12-20", "13,14a,16-200", "12 14-2 15" },
        { "14,15", "14a,14b", "15" },
        { "14c", "", .complaint = "query14.sql has no statement 3" },
        { "20-12", "", .complaint = "--querystart" },
        { "90-100", "", .complaint = "no query100.sql" },
        { "14,14b", "", .complaint = "14-2 (query14.sql) is chosen twice" },
        { "-3", "", .complaint = "no query \"-3\"" },
        { "3", "three", .complaint = "no query \"three\"" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) list = split_items(cases[i].list);
        g_autoptr(GPtrArray) skip = split_items(cases[i].skip);
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) queries = load(&(RunSelection){ .workload = &tpcds_workload,
                                                             .list = list,
                                                             .start = -1,
                                                             .end = -1,
                                                             .skip = skip,
                                                             .syntax = &sql_syntax_hive },
                                            &error);
        assert_int_equal(queries != NULL, cases[i].names != NULL);
        if (queries)
            assert_names(queries, cases[i].names);
        else
            assert_contains(error->message, cases[i].complaint);
    }
}

static void streams_follow_the_standard_or_rotate(void **state G_GNUC_UNUSED)
{
    static const struct {
        RunOrder order;
        int stream;
        const char *names;
    } cases[] = { { RUN_ORDER_STANDARD, 0, "32 33 31 30" },  { RUN_ORDER_STANDARD, 1, "32 30 33 31" },
                  { RUN_ORDER_STANDARD, 22, "32 30 33 31" }, { RUN_ORDER_ROTATED, 1, "30 31 32 33" },
                  { RUN_ORDER_ROTATED, 7, "32 33 30 31" },   { RUN_ORDER_LISTED, 2, "30 31 32 33" } };
    g_autoptr(GPtrArray) queries = load_range(30, 33, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) ordered =
            run_queries_for_stream(queries, &tpcds_workload, cases[i].order, cases[i].stream);
        assert_names(ordered, cases[i].names);
    }
}

static void files_get_short_labels(void **state G_GNUC_UNUSED)
{
    const char *cases[][2] = { { "Query12.SQL", "12" }, { "q14a.sql", "14a" }, { "quarter.sql", "quarter" } };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *label = query_file_label(cases[i][0]);
        assert_string_equal(label, cases[i][1]);
    }
}

static void knows_keys_that_need_a_restart(void **state G_GNUC_UNUSED)
{
    assert_true(run_sweep_is_startup_key("hive.mr3.all-in-one.containergroup.memory.mb"));
    assert_true(run_sweep_is_startup_key("spark.executor.memory"));
    assert_false(run_sweep_is_startup_key("hive.server2.thrift.resultset.serialize.in.tasks"));
    assert_false(run_sweep_is_startup_key("hive.auto.convert.join"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_are_numeric_and_wrap_around),
        cmocka_unit_test(lists_take_ranges_and_single_statements),
        cmocka_unit_test(streams_follow_the_standard_or_rotate),
        cmocka_unit_test(files_get_short_labels),
        cmocka_unit_test(knows_keys_that_need_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
