/* Hive on MR3 on Kubernetes: from the configuration file to the objects.
 *
 * stack_check validates the options. stack_build works out the templates' values (values.c and secrets.c), and fills
 * the templates in data/ with them (build.c). The resulting Stack is plain JSON, which can be written to files
 * (write.c) or applied to a cluster (cluster.h). */
#pragma once

#include "kube/object.h"

/* The groups that a command must list before it calls anything here. */
#define STACK_GROUPS                                                                                                   \
    &config_basics_group, &config_metastore_group, &config_database_group, &config_hive_group, &config_engines_group,  \
        &config_services_group, &config_docker_group, &config_variables_group, &config_keys_group,                     \
        &config_overrides_group, &config_manifests_group

/* Records every fault of the configuration with options_complain. It also trims text, and unsets what is empty. */
void stack_check(Options *options);

/* The same for the namespace alone. It needs only config_basics_group. */
void stack_check_namespace(Options *options);

typedef struct {
    const char *namespace;
    char *secrets_path;    /* of the generated keys and passwords; NULL when all Secrets are external */
    bool has_secrets_file; /* if not, the keys and passwords were made up for this run */
    json_t *objects;       /* all but the drivers', in the order in which to make them */
    json_t *drivers;       /* an array of objects under each Spark driver's name */
    json_t *all;           /* both kinds, as kube_index gives them */
    json_t *components;    /* both kinds again, as an array under each component's name */
    json_t *needs;         /* the Secrets that someone else must make: under each name, what each key holds */
    json_t *values;        /* what the templates were filled with */
} Stack;

/* Builds the objects of a configuration that stack_check has passed. Generated secrets come from the file beside
 * `config_path`. When it is missing, `save_secrets` creates it; otherwise they last for this run only. */
MUST_CHECK Stack *stack_build(Options *options, const char *config_path, bool save_secrets, GError **error);
void stack_free(Stack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)

/* The stack's `needs` for people to read, with `indent` before each line; empty when there are none. */
char *stack_needs_describe(const Stack *stack, const char *indent);

typedef enum {
    STACK_LAYOUT_SINGLE,    /* run.yaml, and a file for each driver */
    STACK_LAYOUT_KUSTOMIZE, /* kustomization.yaml, and a file for each component */
    STACK_LAYOUT_HELM,      /* a chart, with a template for each component */
} StackLayout;

/* Writes the layout's files, all or none, as stack_write_stamped would; but anyone may read those of a stack that has
 * no Secret. Returns their paths. Removes what an earlier call wrote there and this one does not, unless it has been
 * edited or renamed. */
MUST_CHECK GStrv stack_write(const Stack *stack, StackLayout layout, const char *folder, GError **error);

/* All that stack_write would write, as one array of objects in the order in which to make them. */
json_t *stack_all_objects(const Stack *stack);

/* Writes a file that only its owner can read, and stamps a checksum into the comment that `text` must start with. It
 * replaces only an empty file, or one whose stamp shows that it has not been edited. */
MUST_CHECK bool stack_write_stamped(const char *path, const char *text, GError **error);

/* Writes a file that only its owner can read, unless the path is taken; `written` says which. */
MUST_CHECK bool stack_write_new(const char *path, const char *text, bool *written, GError **error);

/* What one part of the stack asks of the cluster, summed over its Pods. */
typedef struct {
    const char *name; /* lives as long as the Stack */
    int64_t pods, memory_mb;
    double cpu;
} StackRequest;

/* An array of StackRequest, for the stack at its largest. */
GArray *stack_requests(const Stack *stack);

StackRequest stack_requests_total(const GArray *requests);

/* An array of sentences about choices that are valid, but that the user may regret. */
json_t *stack_warnings(const Stack *stack);

/* An array of {name, url}, and where there is a generated login its `user` and the `password_name` in the secrets
 * file. `show_secrets` adds the `password` itself, if that file exists. */
json_t *stack_urls(const Stack *stack, bool show_secrets);
