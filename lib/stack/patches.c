#include "stack/patches.h"

#include "kube/patch.h"

/* Whether the patch has left alone all by which an object is found again. */
static bool keeps_identity(const json_t *before, const json_t *after)
{
    static const char *const paths[] = { "apiVersion", "kind", "metadata.name", "metadata.namespace" };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const json_t *old = json_get(before, paths[i]), *new = json_get(after, paths[i]);
        if ((old || new) && !json_equal(old, new))
            return false;
    }
    const json_t *old_owner = json_object_get(json_get(before, "metadata.labels"), STACK_OWNER_LABEL);
    return !old_owner || json_equal(old_owner, json_object_get(json_get(after, "metadata.labels"), STACK_OWNER_LABEL));
}

void stack_patches_apply(const StackDesign *design, json_t *object)
{
    for (guint i = 0; i < design->manifests->patches->len; i++) {
        const ConfigPatch *patch = design->manifests->patches->pdata[i];
        if (!kube_is(object, patch->kind) || !g_str_equal(json_get_text(object, "metadata.name"), patch->name))
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) merged = kube_patch_merge(object, patch->patch, &error);
        if (!merged) {
            options_complain(design->options, &patch->patch, "%s", error->message);
        } else if (!keeps_identity(object, merged)) {
            options_complain(design->options, &patch->patch,
                             "a patch cannot change an object's apiVersion, kind, name or namespace, nor its label %s",
                             STACK_OWNER_LABEL);
        } else {
            json_object_clear(object);
            json_object_update(object, merged);
        }
    }
}

/* The names of the objects of that kind, or with NULL all the kinds, with commas between. */
static char *list_choices(const json_t *objects, const char *kind)
{
    enum { SHOWN = 20 };
    g_autoptr(json_t) found = json_object();
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(objects) && json_object_size(found) < SHOWN; i++) {
        const json_t *object = json_array_get(objects, i);
        const char *choice = json_get_text(object, kind ? "metadata.name" : "kind");
        if ((kind && !kube_is(object, kind)) || json_object_get(found, choice))
            continue;
        json_object_set_new(found, choice, json_true());
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", choice);
    }
    return g_string_free(text, false);
}

void stack_patches_check_used(const StackDesign *design, const json_t *objects)
{
    for (guint i = 0; i < design->manifests->patches->len; i++) {
        const ConfigPatch *patch = design->manifests->patches->pdata[i];
        if (kube_find(objects, patch->kind, patch->name))
            continue;
        g_autofree char *names = list_choices(objects, patch->kind);
        g_autofree char *kinds = list_choices(objects, NULL);
        if (*names)
            options_complain(design->options, &patch->name, "the stack has no %s %s; it has %s", patch->kind,
                             patch->name, names);
        else
            options_complain(design->options, &patch->kind, "the stack has no %s; it has %s", patch->kind, kinds);
    }
}
