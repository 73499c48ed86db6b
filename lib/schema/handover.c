#include "schema/handover.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"

/* Hive's launcher may itself run mr3ctl's link, which would loop. To detect that, the launcher is given a variable of
 * this name, and also an open file of this name, which survives a wrapper that clears the environment. */
#define HANDED_OVER "MR3CTL_SCHEMATOOL_HANDED_OVER"

bool schema_handover_want(SchemaHandover *handover)
{
    handover->is_wanted = true;
    return false;
}

bool schema_handover_is_due(const SchemaHandover *handover)
{
    return handover->is_wanted && handover->installation && handover->installation->launcher;
}

void schema_handover_note_refusal(SchemaHandover *handover, const EndpointDatabase *database, const GError *refusal)
{
    /* Java needs no ODBC driver, and reads its own trust stores and Hadoop's key stores. */
    handover->is_wanted = error_is(refusal, ERROR_USAGE) || (error_is(refusal, ERROR_LOGIN) && database->has_key_store);
}

bool schema_handover_check_goal(SchemaHandover *handover, const char *version, GError **error)
{
    if (version || !handover->installation->launcher)
        return true;
    error_set(error, ERROR_USAGE, "no jar tells this Hive's version; set $MR3CTL_SCHEMA_VERSION");
    return schema_handover_want(handover);
}

bool schema_handover_check_database(SchemaHandover *handover, Db *db, const char *assumed, GError **error)
{
    if (!handover->installation->launcher)
        return true;
    SchemaState state;
    if (!schema_read_state(db, &state, error))
        return false;
    const char *found = state.version ? state.version : assumed;
    if (found && !schema_version_find(found, error))
        return schema_handover_want(handover);
    return true;
}

/* Hive's tool ignores MR3CTL_SCHEMA_VERSION, and would upgrade to its own version, which cannot be undone. */
static bool would_pass_chosen_version(const SchemaHandover *handover)
{
    const char *chosen = g_getenv("MR3CTL_SCHEMA_VERSION"), *installed = handover->installation->version;
    if (!chosen || !*chosen || !handover->goes_to_own_version)
        return false;
    const char *schema = schema_version_find(chosen, NULL);
    return !installed || !schema || g_strcmp0(schema, schema_version_find(installed, NULL)) != 0;
}

static bool was_handed_over(void)
{
    if (g_getenv(HANDED_OVER))
        return true;
    g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
    for (const char *number; descriptors && (number = g_dir_read_name(descriptors));) {
        g_autofree char *path = g_build_filename("/proc/self/fd", number, NULL);
        g_autofree char *file = g_file_read_link(path, NULL);
        if (file && g_str_has_prefix(file, "/memfd:" HANDED_OVER))
            return true;
    }
    return false;
}

/* Returns only with an error. */
static void exec_launcher(const SchemaInstallation *installation, char **arguments, GError **error)
{
    if (was_handed_over()) {
        error_set(error, ERROR_FAILED,
                  "%s leads back to mr3ctl, and not to Hive's own schematool; put back the file that came with Hive",
                  installation->launcher);
        return;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* Hive's own schematool has bash read the launcher, which therefore need not be executable. */
    if (!g_file_test(installation->launcher, G_FILE_TEST_IS_EXECUTABLE))
        g_strv_builder_add(builder, "bash");
    g_strv_builder_add_many(builder, installation->launcher, "--service", "schemaTool", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(g_strdupv(installation->environment), HANDED_OVER, "1", true);

    int mark = memfd_create(HANDED_OVER, 0);
    fflush(NULL);
    execvpe(argv[0], argv, environment);
    error_set_errno(error, "cannot run %s", installation->launcher);
    if (mark >= 0)
        close(mark);
}

void schema_handover_run(const SchemaHandover *handover, char **arguments, const GError *reason)
{
    if (would_pass_chosen_version(handover)) {
        log_warning("Hive's own schematool is not run, as it would not keep to $MR3CTL_SCHEMA_VERSION");
        return;
    }
    log_info("Handing over to %s, for what mr3ctl does not do (%.*s)", handover->installation->launcher,
             (int)strcspn(reason->message, "\n"), reason->message);
    g_autoptr(GError) error = NULL;
    exec_launcher(handover->installation, arguments, &error);
    log_error("%s", error->message);
}
