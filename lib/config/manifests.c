/* The keys that change the stack's finished objects. */
#include "config/deployment.h"
#include "config/rows.h"

/* clang-format off */
#define SECTION ConfigPatch
static const Option patch_rows[] = {
    { TEXT("kind", kind), .required = true, .help = "The kind of the object to change, such as Deployment" },
    { TEXT("name", name), .required = true, .help = "That object's name" },
    { .key = "patch", .type = OPTION_TREE, AT(patch), .required = true, .help = "The fields to merge into it" },
};
static const OptionGroup patch_group = OPTION_GROUP("Patch", ConfigPatch, patch_rows);
#undef SECTION

#define SECTION ConfigManifests
static const Option rows[] = {
    { PAIRS("basics.labels", labels), .help = "Labels for every object and Pod, and for MR3's DAGAppMasters" },
    { PAIRS("basics.annotations", annotations), .help = "Annotations for every object and Pod" },
    { .key = "patches", .type = OPTION_RECORDS, AT(patches), .fields = &patch_group,
      .help = "Changes to the generated objects, for what has no key" },
    { FLAG("secret.external", external_secrets), .name = "external-secrets", .withholds_secrets = true,
      .help = "Refer to Secrets by name, write none, and read no secret" },
    { PAIRS("secret.existingSecrets", existing_secrets),
      .help = "Secrets of your own, each under the name of the one that it stands in for" },
};
/* clang-format on */

const OptionGroup config_manifests_group = OPTION_GROUP("Manifests", ConfigManifests, rows);

const char *config_existing_secret(const ConfigManifests *manifests, const char *secret)
{
    for (guint i = 0; i < manifests->existing_secrets->len; i++) {
        const OptionPair *pair = manifests->existing_secrets->pdata[i];
        if (g_str_equal(pair->key, secret))
            return pair->value;
    }
    return manifests->external_secrets ? secret : NULL;
}
