/* What the files of this folder share. */
#pragma once

#include "stack/stack.h"

#define STACK_DATA "lib/stack/data/"
#define STACK_CHECKSUM "mr3ctl/checksum"
#define STACK_OWNER_LABEL "app.kubernetes.io/managed-by"

/* The sections of the configuration, and which parts of the stack they ask for. */
typedef struct {
    Options *options;
    ConfigBasics *basics;
    ConfigMetastore *metastore;
    ConfigDatabase *database;
    ConfigHive *hive;
    ConfigEngines *engines;
    ConfigServices *services;
    ConfigDocker *docker;
    ConfigVariables *variables;
    ConfigKeys *keys;
    ConfigManifests *manifests;

    bool volume, kerberos, ranger, superset, spark, timeline_server, gateway;
    bool pages;   /* some part serves web pages */
    bool ingress; /* an Ingress leads to them */
    bool uses_s3;
} StackDesign;

/* design.c */

StackDesign stack_design_read(Options *options);

/* ConfigPvType; -1 when pvType is unset and the file does not fill in exactly one of its blocks. */
int stack_design_volume_type(const StackDesign *design);

/* Whether mr3ctl creates the Metastore's schema, in an init container, rather than the script in Hive's image. */
bool stack_design_inits_schema_itself(const StackDesign *design);

/* Prometheus's own size if one is given, and otherwise what the rest of the timeline Pod leaves. */
ConfigResources stack_design_prometheus(const StackDesign *design);

/* key_files.c */

/* A keytab or key store. The pointers are to fields of the options, so that a message can say where each was set. */
typedef struct {
    const char *name; /* in the templates */
    char **path;
    char **data;             /* the content in base 64; when it is given, the path only names the file */
    char **principal;        /* NULL for a store */
    char *expected;          /* the only principal that can work; NULL when any in the realm can */
    const char *required_by; /* names what cannot do without it; NULL when it is optional */
    bool used;               /* false when the stack would ignore it, even if it were given */
} StackKeyFile;

/* An array of every StackKeyFile, which ends with a NULL name. */
GArray *stack_key_files_list(const StackDesign *design);

MUST_CHECK GString *stack_key_file_read(const StackKeyFile *file, GError **error);

/* authorities.c */

/* The certificates in a PEM file, at least one, as an array of GBytes in DER. */
MUST_CHECK GPtrArray *stack_authorities_read(const char *path, GError **error);

char *stack_authorities_to_pem(const GPtrArray *certificates);

/* A Java key store (JKS) that trusts them, in base 64. The password, in ASCII, guards only against damage. */
char *stack_authorities_to_store(const GPtrArray *certificates, const char *password);

/* check_exposure.c */

/* Complains of addresses that cannot work, and of passwords that would leave the cluster in clear. */
void stack_check_exposure(const StackDesign *design);

/* check_sizes.c */

/* Complains of a size of 0 for a part that runs. */
void stack_check_zero_sizes(const StackDesign *design);

/* check_text.c */

/* Trims every field, unsets the empty ones, and checks the form of the others. */
void stack_check_text(Options *options);

/* Whether XML can hold it: UTF-8, with no control character but tabs and line feeds. */
bool stack_text_is_printable(const char *text);

/* values.c */

/* The values for the templates, except the generated secrets and the DAGAppMasters' numbers, which come later. */
MUST_CHECK json_t *stack_values_new(const StackDesign *design, GError **error);

/* secrets.c */

/* Adds the generated secrets to `values`, as generated.NAME. If the file is missing, `save` creates it. */
MUST_CHECK bool stack_secrets_load(json_t *values, const char *path, bool save, GError **error);

/* Adds stand-ins for them instead, for a stack that writes no Secret. */
void stack_secrets_withhold(json_t *values);

/* A digest that is keyed with a generated secret, so that it reveals nothing about passwords in `content`. */
char *stack_secrets_digest(const json_t *values, const json_t *content);

/* build.c */

/* The two programs that run on MR3. A DAGAppMaster's number, modulo their count, is its engine. */
typedef enum { STACK_ENGINE_HIVE, STACK_ENGINE_SPARK, STACK_ENGINE_COUNT } StackEngine;

/* The number in the name of the engine's DAGAppMaster; 0 when the stack lacks the engine. */
int64_t stack_master_id(const Stack *stack, StackEngine engine);

/* The Pod, or the template of a controller's Pods; NULL for any other object. */
json_t *stack_pod_of(json_t *object);
