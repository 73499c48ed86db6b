/* mr3ctl stack json-schema */
#include "base/json.h"
#include "cmd/cli/command.h"
#include "config/export.h"

/* lib/config defines this key, but knows nothing of the benchmark that uses it too. */
static void describe_image_uses(json_t *schema)
{
    json_t *key = json_get(schema, "properties.docker.properties.mr3ctlImage");
    json_t *description =
        json_sprintf("%s, for `--on kubernetes` and metastore.initSchema", json_get_text(key, "description"));
    json_object_set_new(key, "description", description);
}

static bool run_json_schema(const CommandInvocation *invocation, GError **error G_GNUC_UNUSED)
{
    g_autofree const OptionGroup **groups = command_groups(invocation->root);
    json_t *schema = config_export_schema(groups);
    describe_image_uses(schema);
    command_print_json(schema);
    return true;
}

const Command command_stack_json_schema = {
    .name = "json-schema",
    .summary = "Print the configuration file's JSON Schema, for editors",
    .examples = "mr3ctl stack json-schema > mr3ctl.schema.json",
    .ignores_config = true,
    .run = run_json_schema,
};
