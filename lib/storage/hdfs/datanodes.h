/* Steering one WebHDFS operation away from the DataNodes at which it has failed. */
#pragma once

#include "storage/hdfs/namenode.h"

/* It starts as zeros, and serves one thread. */
typedef struct {
    GPtrArray *failed; /* of GUri *; NULL while there is none */
} DataNodes;

void datanodes_clear(DataNodes *datanodes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DataNodes, datanodes_clear)

/* Notes a failure at a URL that datanodes_locate gave. */
void datanodes_exclude(DataNodes *datanodes, const char *url);

/* As namenode_locate, but it gives a DataNode that has failed only when the NameNode offers no other. */
MUST_CHECK char *datanodes_locate(DataNodes *datanodes, NameNode *namenode, const NameNodeOperation *operation,
                                  GError **error);
