/* MR3's own examples give a size of 0 to a part that does not run. So the option tables allow 0, and this
 * file refuses it for each part that does run. */
#include "stack/internal.h"

typedef struct {
    const char *prefix; /* of the part's keys */
    bool unused;
} Part;

static bool is_unused(const StackDesign *design, const char *key)
{
    /* The first prefix that matches counts. */
    const Part parts[] = {
        { .prefix = "basics.createPersistentVolume.", .unused = design->basics->volume_mode != CONFIG_VOLUME_CREATE },
        { .prefix = "basics.persistentVolumeClaim.", .unused = !design->volume },
        { .prefix = "metastore.", .unused = design->metastore->kind == CONFIG_METASTORE_EXTERNAL },
        { .prefix = "worker.llapIo.", .unused = !design->engines->hive.llap },
        { .prefix = "ranger.", .unused = !design->ranger },
        { .prefix = "superset.", .unused = !design->superset },
        { .prefix = "sparkmr3.", .unused = !design->spark },
        { .prefix = "driver.", .unused = design->engines->spark.drivers->len == 0 },
        { .prefix = "timeline.apacheResources.", .unused = !design->gateway },
        { .prefix = "timeline.prometheusResources.", .unused = true }, /* without a size, it gets the rest */
        { .prefix = "timeline.", .unused = !design->services->timeline.enabled },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (g_str_has_prefix(key, parts[i].prefix))
            return parts[i].unused;
    }
    return false;
}

static bool is_zero(const Option *row, const void *field)
{
    return row->type == OPTION_INTEGER ? *(const int64_t *)field == 0 : *(const double *)field == 0;
}

void stack_check_zero_sizes(const StackDesign *design)
{
    const OptionGroup *const groups[] = { STACK_GROUPS };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        const char *values = options_get(design->options, groups[i]);
        for (const Option *row = groups[i]->rows; row < groups[i]->rows + groups[i]->count; row++) {
            const void *field = values + row->offset;
            if (row->takes_zero && is_zero(row, field) && !is_unused(design, row->key))
                options_complain(design->options, field,
                                 "0 is out of range for a part that is used; use %.15g to %.15g", row->min, row->max);
        }
    }
}
