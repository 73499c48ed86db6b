/* Bytes as Hive's operation log, as Trino's account of a query, and as a plan. */
#include "hive/hs2/summary.h"
#include "results/plans.h"
#include "tests/fuzz/fuzz.h"
#include "trino/profile.h"

#define STATISTICS "{\"rootStage\":{\"stageId\":\"0\",\"subStages\":[{\"stageId\":\"1\"}]}}"
#define QUERY "\"queryStats\":{\"createTime\":\"2027-01-02T09:30:00.000Z\"},"

static void check_profile(const WireProfile *profile)
{
    for (int i = 0; i < DRIVER_COUNTER_COUNT; i++)
        g_assert_true(profile->counters[i] == -1 || profile->counters[i] >= 0);
    g_autofree char *stages = json_dumps(profile->stages, JSON_COMPACT);
    g_assert_true(stages && !strchr(stages, '\n'));
}

static void read_log(const char *text)
{
    g_auto(WireProfile) profile = wire_profile_new();
    Hs2Summary summary = { .profile = &profile };
    hs2_summary_read("INFO  : VERTICES TOTAL_TASKS DURATION(ms) CPU_TIME(ms)", &summary);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *entry = g_strconcat("INFO  : ", *line, NULL);
        hs2_summary_read(entry, &summary);
    }
    hs2_summary_finish(&summary);
    check_profile(&profile);
}

static void read_account(const char *text)
{
    g_auto(WireProfile) profile = wire_profile_new();
    g_autofree char *query = g_strconcat(QUERY, text, NULL);
    trino_profile_read_statistics(&profile, STATISTICS);
    trino_profile_read_statistics(&profile, text);
    trino_profile_read_query(&profile, query);
    check_profile(&profile);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* A page marks a printed line by its place in the normalized plan. */
static void read_plan(const char *text, size_t engine)
{
    static const char *const servers[] = { "Apache Hive", "Spark SQL", "Trino" };
    static PlanReader *readers[G_N_ELEMENTS(servers)];
    engine %= G_N_ELEMENTS(servers);
    if (!readers[engine])
        readers[engine] = plan_reader_new(&(RunHeader){ .server.name = servers[engine], .dataset.database = "d" });
    g_autofree char *normalized = plan_reader_normalize(readers[engine], text);
    g_assert_cmpuint(count_lines(normalized), ==, count_lines(text));
    int counts[SQL_PLAN_FEATURE_COUNT];
    plan_reader_count(readers[engine], text, counts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    read_log(text);
    read_account(text);
    read_plan(text, size);
    return 0;
}
