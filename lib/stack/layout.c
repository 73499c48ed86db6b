#include "stack/layout.h"

#include "stack/internal.h"

enum { CHART_DIGEST_DIGITS = 12 };

/* Takes `text` over. */
static void add_file(json_t *files, const char *folder, const char *name, char *text)
{
    g_autofree char *path = g_strconcat(folder, name, ".yaml", NULL);
    json_object_set_new(files, path, json_string_nocheck(text));
    g_free(text);
}

/* A layout's main file starts with a comment on the Secrets that it does not make. Takes `text` over. */
static char *prepend_needs(const Stack *stack, char *text)
{
    g_autofree char *needs = stack_needs_describe(stack, "# ");
    char *whole = g_strconcat(needs, text, NULL);
    g_free(text);
    return whole;
}

static void add_single_files(json_t *files, const Stack *stack)
{
    add_file(files, "", "run", prepend_needs(stack, kube_to_yaml(stack->objects)));
    const char *name;
    json_t *objects;
    json_object_foreach (stack->drivers, name, objects)
        add_file(files, "", name, kube_to_yaml(objects));
}

/* kustomize reads its own JSON as YAML, and so takes this character for a line end, however we escape it. */
static bool check_kustomize_keeps_text(const Stack *stack, GError **error)
{
    const char *name;
    json_t *object;
    json_object_foreach (stack->all, name, object) {
        g_autofree char *text = json_dumps(object, JSON_COMPACT);
        if (strstr(text, "\xC2\x85"))
            return fail(error, ERROR_USAGE,
                        "%s holds the character U+0085, which kustomize would turn into a blank; remove it from the "
                        "configuration",
                        name);
    }
    return true;
}

static void add_kustomization(json_t *files, const Stack *stack)
{
    json_t *resources = json_array(), *objects;
    const char *name;
    json_object_foreach (stack->components, name, objects)
        json_array_append_new(resources, json_sprintf("%s.yaml", name));
    g_autoptr(json_t) index = json_pack("[{s:s, s:s, s:o}]", "apiVersion", "kustomize.config.k8s.io/v1beta1", "kind",
                                        "Kustomization", "resources", resources);
    /* It comes first, so that kustomize fails for as long as one of the others is missing. */
    add_file(files, "", "kustomization", prepend_needs(stack, kube_to_yaml(index)));
    json_object_foreach (stack->components, name, objects)
        add_file(files, "", name, kube_to_yaml(objects));
}

/* Flux upgrades a release only when its chart's version changes, so the version ends in a digest of the objects. */
static char *describe_chart(const Stack *stack)
{
    g_autofree char *digest = stack_secrets_digest(stack->values, stack->components);
    g_autoptr(json_t) chart =
        json_pack("[{s:s, s:s, s:s, s:o}]", "apiVersion", "v2", "name", "hive-on-mr3", "description", "Hive on MR3",
                  "version", json_sprintf("1.0.0+%.*s", CHART_DIGEST_DIGITS, digest));
    return kube_to_yaml(chart);
}

static void add_chart(json_t *files, const Stack *stack)
{
    const char *name;
    json_t *objects;
    json_object_foreach (stack->components, name, objects) {
        g_autofree char *template = kube_to_helm_template(objects);
        /* Helm refuses to install an object that exists, and a namespace with Secrets in it already does. */
        if (g_str_equal(name, "namespace"))
            add_file(files, STACK_LAYOUT_TEMPLATES "/", name,
                     g_strconcat("{{ if .Values.createNamespace -}}\n", template, "{{- end }}\n", NULL));
        else
            add_file(files, STACK_LAYOUT_TEMPLATES "/", name, g_steal_pointer(&template));
    }
    add_file(files, "", "values",
             g_strdup("# If the namespace exists, install with --set createNamespace=false.\ncreateNamespace: true\n"));
    /* It comes last, since Helm would take a chart that lacks some templates for a smaller stack. */
    add_file(files, "", "Chart", prepend_needs(stack, describe_chart(stack)));
}

json_t *stack_layout_files(const Stack *stack, StackLayout layout, GError **error)
{
    if (layout == STACK_LAYOUT_KUSTOMIZE && !check_kustomize_keeps_text(stack, error))
        return NULL;
    json_t *files = json_object();
    if (layout == STACK_LAYOUT_KUSTOMIZE)
        add_kustomization(files, stack);
    else if (layout == STACK_LAYOUT_HELM)
        add_chart(files, stack);
    else
        add_single_files(files, stack);
    return files;
}
