/* The installation of Hive, or of its standalone Metastore, in which mr3ctl stands in for schematool. */
#pragma once

#include "base/error.h"

/* Each string is NULL when there is no such thing. */
typedef struct {
    char *version;     /* that of the Metastore's jar, such as 3.1.3 */
    GStrv site_files;  /* later ones win */
    char *launcher;    /* bin/hive or bin/base */
    GStrv environment; /* the process's, before hive-env.sh changed it */
} SchemaInstallation;

/* Looks where Hive's scripts and classes look. `link` is the path by which the program was started, if it was through a
 * link named schematool, and otherwise NULL. With a link, this runs the installation's hive-env.sh or metastore-env.sh,
 * as the real tool does, and the process takes on the variables that the script exports. */
MUST_CHECK SchemaInstallation *schema_installation_find(const char *link, GError **error);
void schema_installation_free(SchemaInstallation *installation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SchemaInstallation, schema_installation_free)
