/* mr3ctl config import */
#include <unistd.h>

#include "base/log.h"
#include "cmd/cli/command.h"
#include "cmd/cli/global.h"
#include "kube/object.h"
#include "mr3env/convert.h"

typedef struct {
    Mr3envSettings settings;
    bool hive3, hive4;
} ImportOptions;

#define AT(field) .offset = offsetof(ImportOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "hive-site", .type = OPTION_PATH, AT(settings.hive_site), .placeholder = "FILE",
      .help = "The hive-site.xml to read (default: the one under conf/ beside env.sh)" },
    { .name = "define", .letter = 'D', .type = OPTION_PAIRS, AT(settings.defines), .placeholder = "NAME=VALUE",
      .help = "A value for a variable of env.sh, such as HOSTNAME" },
    { .name = "hivesrc3", .type = OPTION_FLAG, AT(hive3), .help = "Take the HIVE3_ variables" },
    { .name = "hivesrc4", .type = OPTION_FLAG, AT(hive4), .help = "Take the HIVE4_ variables" },
};
/* clang-format on */

static const OptionGroup import_group = OPTION_GROUP("Import", ImportOptions, rows);

static const Mr3envVariable tpcds_variables[] = {
    { .name = "HIVE_DS_SCALE_FACTOR", .key = "tpcds.scale", .max = 100000, .identifies_script = true },
    { .name = "HIVE_DS_FORMAT", .key = "tpcds.format", .pattern = "orc|parquet|textfile|rcfile" },
    { .name = NULL },
};

static const Mr3envBenchmark tpcds = {
    .conf_folder = "tpcds",
    .variables = tpcds_variables,
    .metastore_tls_note = "The Metastore speaks TLS: give --metastore-tls to tpcds gen and tpcds load.",
};

static void check_import(const CommandInvocation *invocation)
{
    const ImportOptions *flags = options_get(invocation->options, &import_group);
    if (flags->hive3 && flags->hive4)
        options_complain(invocation->options, &flags->hive4, "give either this or --hivesrc3");
    const GlobalOptions *global = options_get(invocation->options, &global_group);
    if (global->local)
        options_complain(invocation->options, &global->local, "MR3's local mode is not imported; see mr3ctl local up");
}

static bool run_import(const CommandInvocation *invocation, GError **error)
{
    const ImportOptions *flags = options_get(invocation->options, &import_group);
    const GlobalOptions *global = options_get(invocation->options, &global_group);
    Mr3envSettings settings = flags->settings;
    settings.benchmark = &tpcds;
    if (flags->hive3 || flags->hive4)
        settings.hive_version = flags->hive3 ? 3 : 4;
    if (global->cluster || global->tpcds)
        settings.conf_folder = global->cluster ? "cluster" : "tpcds";
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_autoptr(json_t) tree = mr3env_convert(invocation->arguments[0], &settings, notes, error);
    if (!tree)
        return false;

    for (guint i = 0; i < notes->len; i++) {
        if (!invocation->json)
            printf("# %s\n", (const char *)notes->pdata[i]);
        if (invocation->json || !isatty(STDOUT_FILENO))
            log_info("%s", (const char *)notes->pdata[i]);
    }
    if (invocation->json) {
        command_print_json(g_steal_pointer(&tree));
        return true;
    }
    g_autoptr(json_t) documents = json_pack("[O]", tree);
    g_autofree char *yaml = kube_to_yaml(documents);
    fputs(yaml, stdout);
    return true;
}

const Command command_config_import = {
    .name = "import",
    .summary = "Print a configuration made from MR3's env.sh and hive-site.xml",
    .description =
        "The files are read, never executed. Passwords are not printed: the result names the variable to put "
        "each in.\n--cluster and --tpcds choose the folder under conf/, as they do in MR3's scripts.",
    .examples = "mr3ctl config import mr3/hadoop/env.sh > mr3ctl.yaml\n"
                "mr3ctl config import env.sh --hivesrc4 --define HOSTNAME=hive.example.com",
    .arguments = "ENV_SH",
    .min_arguments = 1,
    .max_arguments = 1,
    .groups = COMMAND_GROUPS(&import_group),
    .ignores_config = true,
    .check = check_import,
    .run = run_import,
};
