/* Single WebHDFS operations: finding the active NameNode, logging in, and going on to a DataNode. Safe from any
 * thread. Nothing here retries, but a transient fault gets a code that http_retry will retry. */
#pragma once

#include <jansson.h>

#include "storage/hdfs/hadoop.h"

typedef struct NameNode NameNode;

/* Borrows the cluster and the client. Contacts nothing. */
MUST_CHECK NameNode *namenode_new(const HadoopCluster *cluster, const HdfsSettings *settings, HttpClient *http,
                                  GError **error);

/* Cancels any token that was fetched. */
void namenode_free(NameNode *namenode);

typedef struct {
    const char *method;
    const char *path;  /* absolute and not escaped; empty for the root */
    const char *query; /* escaped, from op= on */
} NameNodeOperation;

/* Returns the reply's JSON, or an empty object when it has no body. */
MUST_CHECK json_t *namenode_call(NameNode *namenode, const NameNodeOperation *operation, GError **error);

/* For CREATE, APPEND and OPEN: the URL at which a DataNode will do it. The URL may hold a token. */
MUST_CHECK char *namenode_locate(NameNode *namenode, const NameNodeOperation *operation, GError **error);

/* Makes a request to such a URL. *token_refused says whether it failed for its token, which no DataNode would take. */
MUST_CHECK bool namenode_transfer(NameNode *namenode, const HttpRequest *request, bool *token_refused, GError **error);
