/* What a Hadoop client finds out before it connects: the NameNodes behind a location, and a job's token. */
#pragma once

#include "hive/site/site.h"
#include "storage/remote.h"

/* Adds a file of Hadoop's configuration folder to the site. The file may be missing, but the folder may not. */
MUST_CHECK bool hadoop_read_site(Site *site, const char *folder, const char *name, GError **error);

typedef struct {
    char *authority;                   /* of the file system: HOST[:PORT] or an HA name service */
    GPtrArray *namenodes;              /* of GUri *: their web addresses; never empty */
    bool kerberos;                     /* the configuration says so; a server may still ask when it does not */
    char *principal;                   /* of the NameNodes' web servers */
    char *trust_file, *trust_password; /* from ssl-client.xml; NULL for none */
} HadoopCluster;

MUST_CHECK bool hadoop_find_cluster(const StorageLocation *location, const HdfsSettings *settings,
                                    HadoopCluster *cluster, GError **error);
void hadoop_cluster_clear(HadoopCluster *cluster);

/* Looks in the bytes of a token file, such as YARN gives a container, for an HDFS delegation token whose service is
 * one of `services`, or one of them and a port. Sets *token to its form in a URL, or to NULL when there is none. */
MUST_CHECK bool hadoop_token_find(const GString *file, const char *const *services, char **token, GError **error);

/* The same for the cluster and the file that HADOOP_TOKEN_FILE_LOCATION names, if any. */
MUST_CHECK bool hadoop_job_token(const HadoopCluster *cluster, char **token, GError **error);
