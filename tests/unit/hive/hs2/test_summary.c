/* The forms of Hive's summary that the sandbox cannot show. They follow the sources of Hive on MR3 and of Tez. */
#include "hive/hs2/summary.h"
#include "tests/unit/unit.h"

static void reads_mr3_s_table_and_a_cluster_s_counters(void **state G_GNUC_UNUSED)
{
    static const char *const log[] = {
        "INFO  : Executing command(queryId=q): select '",
        "   SHUFFLE_BYTES: 999",
        ("INFO  :   VERTICES  TOTAL_TASKS  FAILED_ATTEMPTS  KILLED_TASKS   DURATION(ms)  CPU_TIME(ms)  GC_TIME(ms)  "
         "INPUT_RECORDS   OUTPUT_RECORDS"),
        "INFO  : -----------",
        ("INFO  :      Map 1          240                0             0       12500,00     2,774,230       37,712  "
         "550,076,554          854,987"),
        "INFO  : -----------",
        "INFO  : File System Counters:",
        "INFO  :    FILE_BYTES_READ: 5",
        "INFO  :    HDFS_BYTES_READ: 700",
        "INFO  :    S3A_BYTES_READ: 300",
        "INFO  : org.apache.tez.common.counters.TaskCounter:",
        "INFO  :    INPUT_SPLIT_LENGTH_BYTES: 90000",
        "INFO  :    ADDITIONAL_SPILLS_BYTES_READ: 7",
        "27/01/02 09:30:00 INFO mr3.MR3Task:    SHUFFLE_BYTES: 40",
        "INFO  : TaskCounter_Reducer_2_INPUT_Map_1:",
        "INFO  :    SHUFFLE_BYTES: 40",
    };
    g_auto(WireProfile) profile = wire_profile_new();
    Hs2Summary summary = { .profile = &profile };
    for (size_t i = 0; i < G_N_ELEMENTS(log); i++)
        hs2_summary_read(log[i], &summary);
    hs2_summary_finish(&summary);
    assert_int_equal(profile.counters[DRIVER_BYTES_READ], 1000);
    assert_int_equal(profile.counters[DRIVER_SHUFFLE_BYTES], 40);
    assert_int_equal(profile.counters[DRIVER_CPU_SECONDS], 2774);
    assert_int_equal(profile.counters[DRIVER_GC_SECONDS], 37);
    assert_true(profile.counters[DRIVER_ROWS_READ] < 0);
    g_autofree char *stages = json_dumps(profile.stages, JSON_COMPACT | JSON_REAL_PRECISION(9));
    assert_string_equal(stages, "[{\"name\":\"Map 1\",\"tasks\":240,\"seconds\":12.5,\"cpu_seconds\":2774.23,"
                                "\"rows_in\":550076554,\"rows_out\":854987}]");
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(reads_mr3_s_table_and_a_cluster_s_counters) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
