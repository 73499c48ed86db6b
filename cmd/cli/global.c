#include "cmd/cli/global.h"

#include <sys/stat.h>

#include "base/cpu.h"
#include "base/log.h"

#define DEFAULT_FILE "mr3ctl.yaml"
#define PROFILE_FILE "mr3ctl.%s.yaml"

#define AT(field) .offset = offsetof(GlobalOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "config", .env = "MR3CTL_CONFIG", .type = OPTION_PATH, AT(config), .placeholder = "FILE",
      .help = "The configuration file (default: ./mr3ctl.yaml, if there is one)" },
    { .name = "profile", AT(profile), .placeholder = "NAME",
      .help = "Use ./mr3ctl.NAME.yaml, or else ~/.config/mr3ctl/NAME.yaml" },
    { .name = "cluster", .type = OPTION_FLAG, AT(cluster), .help = "Short for --profile cluster" },
    { .name = "tpcds", .type = OPTION_FLAG, AT(tpcds), .help = "Short for --profile tpcds" },
    { .name = "local", .type = OPTION_FLAG, AT(local), .help = "Use the sandbox, and no configuration file" },
    { .name = "json", .type = OPTION_FLAG, AT(json), .help = "Print the result as JSON" },
    { .name = "quiet", .type = OPTION_FLAG, AT(quiet), .help = "Show no progress" },
    { .name = "verbose", .type = OPTION_FLAG, AT(verbose), .help = "Show more detail" },
    { .name = "help", .letter = 'h', .type = OPTION_FLAG, AT(help), .help = "Show this help" },
    { .name = "version", .type = OPTION_FLAG, AT(version), .help = "Show the version" },
    { .env = "MR3CTL_CPU", .type = OPTION_CHOICE, AT(cpu), .choices = cpu_variant_names, .fallback = "avx512",
      .help = "The widest vector instructions to use" },
    { .key = "version", .type = OPTION_INTEGER, AT(config_version), .fallback = "1",
      .help = "The version of the configuration format" },
};
/* clang-format on */

const OptionGroup global_group = OPTION_GROUP("Common flags", GlobalOptions, rows);

void global_apply(const GlobalOptions *global)
{
    if (global->verbose)
        log_set_level(LOG_VERBOSE);
    else
        log_set_level(global->quiet ? LOG_QUIET : LOG_NORMAL);
    cpu_limit_variant((CpuVariant)global->cpu);
}

void global_check(Options *options)
{
    const GlobalOptions *global = options_get(options, &global_group);
    if (global->config_version != 1)
        options_complain(options, &global->config_version, "this mr3ctl reads version 1 of the file%s",
                         global->config_version > 1 ? "; a newer mr3ctl wrote it, so upgrade" : "");
}

/* A broken link counts: passing over it would send the command to another server. */
static bool is_there(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

/* NULL when no profile is asked for. */
static const char *profile_name(const GlobalOptions *global)
{
    if (global->cluster)
        return "cluster";
    return global->tpcds ? "tpcds" : global->profile;
}

char *global_new_config_path(const GlobalOptions *global)
{
    const char *profile = profile_name(global);
    if (profile)
        return g_strdup_printf(PROFILE_FILE, profile);
    return g_strdup(global->config ?: DEFAULT_FILE);
}

static bool find_profile(const char *name, char **path, GError **error)
{
    g_autofree char *here = g_strdup_printf(PROFILE_FILE, name);
    g_autofree char *home = g_strdup_printf("%s/mr3ctl/%s.yaml", g_get_user_config_dir(), name);
    if (is_there(here))
        *path = g_steal_pointer(&here);
    else if (is_there(home))
        *path = g_steal_pointer(&home);
    else
        return fail(error, ERROR_USAGE, "there is no profile \"%s\"; save its configuration as ./%s or %s", name, here,
                    home);
    return true;
}

bool global_find_config(const Options *options, char **path, GError **error)
{
    const GlobalOptions *global = options_get(options, &global_group);
    int choices = options_given_by_flag(options, &global->config) + (global->profile != NULL) + global->cluster +
                  global->tpcds + global->local;
    if (choices > 1)
        return fail(error, ERROR_USAGE, "give only one of --config, --profile, --cluster, --tpcds and --local");

    const char *profile = profile_name(global);
    if (profile)
        return find_profile(profile, path, error);
    if (global->local)
        return true;
    if (global->config)
        *path = g_strdup(global->config);
    else if (is_there(DEFAULT_FILE))
        *path = g_strdup(DEFAULT_FILE);
    else if (is_there("mr3ctl.yml"))
        return fail(error, ERROR_USAGE, "rename mr3ctl.yml to mr3ctl.yaml, or give --config mr3ctl.yml or --local");
    return true;
}
