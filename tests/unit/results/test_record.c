#include "base/file.h"
#include "results/header_json.h"
#include "results/record_file.h"
#include "results/summary.h"
#include "tests/unit/unit.h"

static void add_execution(RunRecord *record, const char *variant, RunStatus status, double seconds)
{
    RunExecution execution = run_execution_blank();
    execution.file = "query1.sql";
    execution.name = "1";
    execution.variant = variant;
    execution.run = record->executions->len + 1;
    execution.status = status;
    execution.seconds = seconds;
    execution.error = status == RUN_STATUS_FAILED ? "a \"quote\",\na line and Zoë" : NULL;
    run_record_add(record, &execution);
}

/* A sweep of k=a,b, with every field of the header set. */
static RunRecord *new_sweep(void)
{
    g_autoptr(RunHeader) header = run_header_new();
    header->mr3ctl_version = "1.2.3";
    header->label = "label";
    header->started = "then";
    header->command = "mr3ctl";
    header->address = "there";
    header->finished = header->resumed = true;
    RunHeaderPlan *plan = &header->plan;
    plan->runs = 2;
    plan->repeats = 3;
    plan->warmups = 4;
    plan->streams = 5;
    plan->session = plan->baseline = plan->validate = true;
    plan->order = "listed";
    plan->before = "sync";
    run_header_add_text(header, plan->sweep_keys, "k");
    run_header_add_text(header, plan->variant_names, "a");
    run_header_add_text(header, plan->variant_names, "b");
    header->queries = (RunHeaderQueries){ .built_in = true, .hash = "abc" };
    run_header_add_statement(header, "1", "query1.sql", "def");
    header->server = (RunHeaderServer){ .name = "Server", .version = "4" };
    RunHeaderDataset *dataset = &header->dataset;
    dataset->database = "db";
    dataset->generated = "scale 0.1";
    dataset->format = "orc";
    dataset->layout = "flat";
    dataset->scale = 0.1;
    run_header_add_text(header, dataset->empty_tables, "t");
    run_header_add_text(header, dataset->not_generated, "u");
    header->settings = recorded_settings_new();
    recorded_settings_set(header->settings, "x", "1");
    header->server_settings = recorded_settings_new();
    g_ptr_array_add(header->variant_settings, recorded_settings_new());
    recorded_settings_set(header->variant_settings->pdata[0], "k", "A");

    RunRecord *record = run_record_new("folder", header);
    add_execution(record, "a", RUN_STATUS_SUCCEEDED, 1);
    add_execution(record, "b", RUN_STATUS_FAILED, 2);
    add_execution(record, "a", RUN_STATUS_SUCCEEDED, 3);
    return record;
}

static RunRecord *load_text(const char *text, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, RUN_RECORD_FILE, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    RunRecord *record = run_record_load(folder, error);
    assert_true(file_remove_folder(folder, NULL));
    return record;
}

static void check_reads_as(const char *text, const char *expected)
{
    g_autoptr(RunRecord) record = load_text(text, NULL);
    assert_non_null(record);
    g_autoptr(GString) rendered = run_record_render(record);
    assert_string_equal(rendered->str, expected);
}

static void every_layout_reads_as_the_same_record(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunRecord) record = new_sweep();
    g_autoptr(GString) ours = run_record_render(record);
    check_reads_as(ours->str, ours->str);

    /* Each leaves our layout at another place. */
    static const char *const changes[][2] = {
        { "\n", "\r\n" },
        { "\n", "" },
        { "},\n  {\"file\"", "},{\"file\"" },
        { "},\n  {\"file\"", "}\n,{\"file\"" },
        { "}\n ]\n}\n", "}]}" },
        { "\n ]\n}\n", "\n ]\n, \"note\": 1}\n" },
        { "\n ]\n}\n", "\n ]\n}\n\n" },
        { " \"kind\"", "\"note\": {\n \"executions\": [\n  1\n ]\n},\n \"kind\"" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) changed = g_string_new(ours->str);
        assert_true(g_string_replace(changed, changes[i][0], changes[i][1], 0) > 0);
        check_reads_as(changed->str, ours->str);
    }
}

static void a_record_that_ends_early_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunRecord) record = new_sweep();
    g_autoptr(GString) text = run_record_render(record);
    for (size_t length = (size_t)(strstr(text->str, " \"executions\"") - text->str); length < text->len - 1; length++) {
        g_autofree char *start = g_strndup(text->str, length);
        g_autoptr(GError) error = NULL;
        assert_null(load_text(start, &error));
        assert_true(error_is(error, ERROR_USAGE));
    }
}

static void a_bad_execution_is_named_in_either_layout(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunHeader) header = run_header_new();
    g_autoptr(RunRecord) record = run_record_new("folder", header);
    add_execution(record, NULL, RUN_STATUS_SUCCEEDED, 1);
    add_execution(record, NULL, RUN_STATUS_TIMED_OUT, 1);
    g_autoptr(GString) text = run_record_render(record);
    g_string_replace(text, "timeout", "wrong", 0);
    g_autoptr(GError) by_lines = NULL;
    assert_null(load_text(text->str, &by_lines));
    assert_contains(by_lines->message, "run.json:8: the record is damaged");
    g_string_replace(text, "\n", "", 0);
    g_autoptr(GError) whole = NULL;
    assert_null(load_text(text->str, &whole));
    assert_contains(whole->message, "run.json: execution 2: the record is damaged");
}

static void a_changed_header_says_what_changed(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunRecord) first = new_sweep();
    g_autoptr(RunRecord) second = new_sweep();
    second->header->address = "elsewhere";
    assert_null(run_header_find_difference(first->header, second->header, true));
    g_autofree char *moved = run_header_find_difference(first->header, second->header, false);
    assert_string_equal(moved, "another server");
    recorded_settings_set(second->header->settings, "y", "2");
    g_autofree char *added = run_header_find_difference(first->header, second->header, true);
    assert_string_equal(added, "other settings (y)");
}

static void each_variant_has_its_own_label_settings_and_figures(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunRecord) record = new_sweep();
    g_autoptr(GPtrArray) variants = run_record_array_new();
    run_record_split(record, variants);
    assert_int_equal(variants->len, 2);
    assert_string_equal(run_record_label(variants->pdata[1]), "k=b");
    assert_true(recorded_settings_has_value(run_record_settings(variants->pdata[0]), "k", "A"));
    assert_true(recorded_settings_has_value(run_record_settings(variants->pdata[1]), "k", "b"));
    assert_true(recorded_settings_has_value(run_record_settings(variants->pdata[1]), "x", "1"));

    g_autoptr(Summary) good = summary_new(variants->pdata[0]);
    assert_true(good->totals.complete && good->totals.seconds == 2 && good->statements[0].passes == 2);
    g_autoptr(Summary) bad = summary_new(variants->pdata[1]);
    assert_true(bad->totals.failed == 1 && bad->faults->len == 1 && !bad->statements[0].has_times);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_reads_as_the_same_record),
        cmocka_unit_test(a_record_that_ends_early_is_refused),
        cmocka_unit_test(a_bad_execution_is_named_in_either_layout),
        cmocka_unit_test(a_changed_header_says_what_changed),
        cmocka_unit_test(each_variant_has_its_own_label_settings_and_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
