#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/process.h"
#include "tests/unit/unit.h"

#define SHELL(script) .name = "it", .argv = (const char *const[]){ "/bin/sh", "-c", script, NULL }, .log = log_path

static char *folder, *log_path, *lock_path;

static void test_input_reaches_the_program(void **state G_GNUC_UNUSED)
{
    assert_true(process_run(&(Process){ SHELL("grep -qx word /dev/stdin"), .input = "word\n" }, NULL));
    assert_false(process_run(&(Process){ SHELL("grep -qx word /dev/stdin") }, NULL));
}

static void test_a_failure_shows_the_cause_without_its_stack(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    Process process = { SHELL("echo hello; echo 'Exception in main'; seq 99; echo 'Caused by: full'; seq 99; false") };
    assert_false(process_run(&process, &error));
    assert_contains(error->message, "it failed:\n  Exception in main\n  Caused by: full\nThe whole log is /");
}

static void test_a_quiet_failure_shows_the_last_lines(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    assert_false(process_run(&(Process){ SHELL("seq 99; false") }, &error));
    assert_contains(error->message, "failed:\n  94\n  95\n  96\n  97\n  98\n  99\nThe");
}

static void test_a_program_that_is_missing_or_killed_fails(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    assert_false(process_run(&(Process){ .name = "it", .argv = (const char *const[]){ "/absent", NULL } }, &error));
    assert_contains(error->message, "/absent");
    assert_false(process_run(&(Process){ SHELL("kill -KILL $$") }, NULL));
}

static pid_t logged_pid(void)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(log_path, &text, NULL, NULL));
    pid_t pid = (pid_t)g_ascii_strtoll(text, NULL, 10);
    assert_true(pid > 1);
    return pid;
}

static void test_children_stay_only_if_the_program_exits_by_itself(void **state G_GNUC_UNUSED)
{
    assert_false(process_run(&(Process){ SHELL("sleep 60 & echo $!; kill -KILL $$") }, NULL));
    assert_int_equal(kill(logged_pid(), 0), -1);
    assert_true(process_run(&(Process){ SHELL("sleep 60 & echo $!") }, NULL));
    assert_int_equal(kill(logged_pid(), SIGKILL), 0);
}

static void test_a_daemon_is_spared(void **state G_GNUC_UNUSED)
{
    Process process = { SHELL("setsid sh -c 'echo $$; kill -KILL $PPID; exec sleep 60' & wait") };
    assert_false(process_run(&process, NULL));
    assert_int_equal(kill(logged_pid(), SIGKILL), 0);
}

static void test_a_server_is_found_only_while_it_lives(void **state G_GNUC_UNUSED)
{
    assert_int_equal(process_find(lock_path), 0);
    assert_true(process_start(&(Process){ SHELL("exec sleep 60") }, lock_path, NULL));
    pid_t pid = process_find(lock_path);
    assert_true(pid > 0);
    assert_true(process_stop(lock_path, SIGTERM, 30, NULL));
    assert_int_equal(process_find(lock_path), 0);
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(WTERMSIG(status), SIGTERM);
    assert_true(process_stop(lock_path, SIGTERM, 30, NULL));
}

static void test_a_server_that_stays_is_killed(void **state G_GNUC_UNUSED)
{
    assert_true(process_start(&(Process){ SHELL("exec sleep 60") }, lock_path, NULL));
    pid_t pid = process_find(lock_path);
    assert_true(process_stop(lock_path, SIGWINCH, 0.05, NULL));
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(WTERMSIG(status), SIGKILL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_input_reaches_the_program),
        cmocka_unit_test(test_a_failure_shows_the_cause_without_its_stack),
        cmocka_unit_test(test_a_quiet_failure_shows_the_last_lines),
        cmocka_unit_test(test_a_program_that_is_missing_or_killed_fails),
        cmocka_unit_test(test_children_stay_only_if_the_program_exits_by_itself),
        cmocka_unit_test(test_a_daemon_is_spared),
        cmocka_unit_test(test_a_server_is_found_only_while_it_lives),
        cmocka_unit_test(test_a_server_that_stays_is_killed),
    };
    folder = g_dir_make_tmp(NULL, NULL);
    log_path = g_build_filename(folder, "log", NULL);
    lock_path = g_build_filename(folder, "lock", NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_remove(log_path);
    g_remove(lock_path);
    g_remove(folder);
    return failures;
}
