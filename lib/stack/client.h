/* The settings with which other programs use a Metastore, HiveServer2 and warehouse. To add a program, write its
 * template in data/clients/ and list it in client.c. */
#pragma once

#include "config/installation.h"

typedef struct {
    const char *name;
    const char *file;     /* its template, in data/clients/ */
    bool uses_metastore;  /* it talks to the Metastore and the warehouse, and not to HiveServer2 */
    bool has_hive_jars;   /* it runs Hive's own code, so it can send the Metastore a password, or open its database */
    bool uses_our_driver; /* it needs the path of our ODBC driver */
} StackClient;

/* These two return NULL past the last client. */
const StackClient *stack_client_get(int index);
const char *stack_client_name(int index);

typedef struct {
    const StackClient *client;
    bool direct;             /* the client opens the Metastore's database itself */
    const char *hive_jars;   /* a folder with Hive's jars for Spark; NULL has Spark download them */
    const char *odbc_driver; /* the path of our driver */
    bool show_secrets;       /* else STACK_CLIENT_HIDDEN stands for each */
} StackClientRequest;

#define STACK_CLIENT_HIDDEN "HIDDEN_SECRET"

/* The configured installation, as the client is to reach it. A HiveServer2 that is not open to the outside gets the
 * address of a port forward, and the user is told to start one. */
ConfigInstallation stack_client_read_installation(const StackClient *client, const Options *options);

/* One file in the client's own format. It starts with a comment. */
MUST_CHECK char *stack_client_render(const ConfigInstallation *servers, const StackClientRequest *request,
                                     GError **error);
