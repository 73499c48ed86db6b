#include "tests/unit/unit.h"

#include "kube/logs.h"
#include "kube/trouble.h"

/* The cases are JSON with single quotes. Each trouble begins at BEGIN. */
#define BEGIN "'2027-01-01T00:00:00Z'"
#define LATER "'2027-01-01T00:00:05Z'"
static const int64_t begin = 1798761600;

#define EVENT_AT(time, reason, message)                                                                                \
    "{'involvedObject': {'uid': 'u', 'name': 'claim'}, 'firstTimestamp': " time ", 'reason': '" reason                 \
    "', 'message': '" message "'}"
#define EVENT(reason, message) EVENT_AT(BEGIN, reason, message)
#define CONTAINER(fields) "'startTime': " BEGIN ", 'containerStatuses': [{'name': 'c', " fields "}]"
#define WAITING(reason) CONTAINER("'state': {'waiting': {'reason': '" reason "'}}")
#define ENDED "{'terminated': {'reason': 'Completed', 'exitCode': 0}}"
#define BACKING_OFF "'state': {'waiting': {'reason': 'CrashLoopBackOff'}}, 'lastState': " ENDED
#define UNPLACED(message)                                                                                              \
    "'conditions': [{'type': 'PodScheduled', 'status': 'False', 'reason': 'Unschedulable', 'message': '" message       \
    "', 'lastTransitionTime': " BEGIN "}]"

enum { NEVER = -1 };

static json_t *parse(const char *before, const char *middle, const char *after)
{
    g_autofree char *text = g_strconcat(before, middle, after, NULL);
    json_t *parsed = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    assert_non_null(parsed);
    return parsed;
}

static const struct {
    const char *status, *events;
    int patience; /* the seconds after which it counts as lasting */
    const char *words;
} cases[] = {
    { CONTAINER("'state': {'running': {}}"), "", NEVER, "container c: running, but not ready" },
    { CONTAINER("'restartCount': 1, " BACKING_OFF), "", NEVER, "ended 2 times, last with status 0" },
    { CONTAINER("'restartCount': 2, " BACKING_OFF), "", 0, "ended 3 times" },
    { CONTAINER("'restartCount': 2, 'state': " ENDED), "", 0, "ended 3 times" },
    { CONTAINER("'restartCount': 5, 'state': {'running': {}}, 'lastState': " ENDED), "", NEVER, "it ended 5 times" },
    { CONTAINER("'state': {'running': {}}}, {'name': 'second', 'restartCount': 2, " BACKING_OFF), "", 0, "second" },

    { WAITING("InvalidImageName"), "", 0, "InvalidImageName" },
    { WAITING("ImagePullBackOff"), EVENT("Failed", "Failed to pull image x: not found"), 10, "x: not found" },
    { WAITING("ImagePullBackOff"), EVENT("Failed", "Failed to pull image x: i/o timeout"), 60, "i/o timeout" },
    { WAITING("ErrImagePull"), EVENT_AT(LATER, "Failed", "Error: ErrImagePull"), 65, "ErrImagePull" },
    { WAITING("CreateContainerConfigError"), "", 60, "CreateContainerConfigError" },

    { WAITING("ContainerCreating"), "", NEVER, "ContainerCreating" },
    { WAITING("ContainerCreating"), EVENT("FailedMount", "mount failed\\nOutput: denied"), 60,
      "failed Output: denied" },
    { WAITING("PodInitializing"), EVENT("FailedMount", "hostPath type check failed"), 10, "hostPath" },
    { WAITING("ContainerCreating"), EVENT("FailedMount", "") "," EVENT_AT(LATER, "Pulling", ""), NEVER, "Creating" },
    { WAITING("ContainerCreating"),
      EVENT("FailedMount", "MountVolume.SetUp failed") "," EVENT_AT(LATER, "FailedMount",
                                                                    "Unable to attach or mount volumes"),
      60, "SetUp failed" },
    { WAITING("ContainerCreating"), "{'involvedObject': {'uid': 'earlier'}, 'reason': 'FailedMount'}", NEVER,
      "Creating" },

    { UNPLACED("Insufficient cpu"), "", 60, "Unschedulable, Insufficient cpu" },
    { UNPLACED(""), EVENT("TriggeredScaleUp", "1->2"), NEVER, "TriggeredScaleUp, 1->2" },
    { UNPLACED(""), EVENT("Nominated", "nodeclaim/a"), NEVER, "nodeclaim/a" },
    { UNPLACED(""), EVENT_AT(LATER, "NotTriggerScaleUp", "max") "," EVENT("TriggeredScaleUp", ""), 60, "max" },
    { UNPLACED("") ", 'nominatedNodeName': 'a'", "", NEVER, "Unschedulable" },
    { UNPLACED("unbound claims"), EVENT("Provisioning", ""), NEVER, "Provisioning" },
    { UNPLACED("unbound claims"), EVENT("ProvisioningFailed", "no class") "," EVENT_AT(LATER, "Provisioning", ""), 60,
      "no class" },
    { "'phase': 'Failed', 'reason': 'Evicted', 'message': 'low on memory'", "", NEVER, "Evicted, low on memory" },
};

static bool lasts(const json_t *pod, const json_t *events, int seconds)
{
    g_auto(KubeTrouble) trouble = kube_trouble_of_pod(pod, events, begin + seconds);
    return trouble.lasting;
}

static void each_trouble_is_named_and_gets_its_time(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) pod = parse("{'metadata': {'uid': 'u'}, 'spec': {'volumes': [{'persistentVolumeClaim': "
                                      "{'claimName': 'claim'}}]}, 'status': {",
                                      cases[i].status, "}}");
        g_autoptr(json_t) events = parse("[", cases[i].events, "]");
        g_auto(KubeTrouble) trouble = kube_trouble_of_pod(pod, events, begin + 3600);
        int patience = cases[i].patience;
        if (!strstr(trouble.cause, cases[i].words) || trouble.lasting != (patience != NEVER))
            fail_msg("case %zu: %s", i, trouble.cause);
        if (patience != NEVER && (!lasts(pod, events, patience) || (patience > 0 && lasts(pod, events, patience - 1))))
            fail_msg("case %zu does not last from %d s on", i, patience);
        json_object_set_new(json_get(pod, "metadata"), "deletionTimestamp", json_string(""));
        assert_false(lasts(pod, events, 3600));
    }
}

static void a_pod_that_is_never_restarted_fails_at_its_first_end(void **state G_GNUC_UNUSED)
{
    g_autoptr(json_t) pod =
        parse("{'spec': {'restartPolicy': 'Never'}, 'status': {", CONTAINER("'state': " ENDED), "}}");
    assert_true(lasts(pod, NULL, 0));
}

static void a_controller_fails_until_it_has_made_a_pod(void **state G_GNUC_UNUSED)
{
    g_autoptr(json_t) controller = parse("{'metadata': {'uid': 'u'}}", "", "");
    g_autoptr(json_t) events = parse("[", EVENT("FailedCreate", "over quota"), "]");
    g_auto(KubeTrouble) early = kube_trouble_of_controller(controller, events, begin + 59);
    g_auto(KubeTrouble) late = kube_trouble_of_controller(controller, events, begin + 60);
    assert_true(!early.lasting && late.lasting);
    assert_string_equal(late.cause, "FailedCreate, over quota");
    json_array_append_new(events, parse("", EVENT_AT(LATER, "SuccessfulCreate", ""), ""));
    assert_null(kube_trouble_of_controller(controller, events, begin + 60).cause);
}

static void an_excerpt_has_the_errors_and_the_end(void **state G_GNUC_UNUSED)
{
    g_autofree char *excerpt = kube_log_excerpt("starting\nCaused by: a.BException: why\r\n\tat a.B.c(B.java:1)\n"
                                                "\t... 9 more\nnoise\nx\ny\n\n10:01 z\n10:02 z\n");
    assert_string_equal(excerpt, "Caused by: a.BException: why\nx\ny\n10:01 z\n");

    g_autoptr(GString) log = g_string_new(NULL);
    for (int letter = 'a'; letter <= 'z'; letter++)
        g_string_append_printf(log, "ERROR %c\n", letter);
    g_autofree char *ends = kube_log_excerpt(log->str);
    assert_string_equal(ends, "ERROR a\nERROR b\nERROR c\nERROR w\nERROR x\nERROR y\nERROR z\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_trouble_is_named_and_gets_its_time),
        cmocka_unit_test(a_pod_that_is_never_restarted_fails_at_its_first_end),
        cmocka_unit_test(a_controller_fails_until_it_has_made_a_pod),
        cmocka_unit_test(an_excerpt_has_the_errors_and_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
