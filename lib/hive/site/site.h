/* Hadoop's configuration files: core-site.xml, hive-site.xml and their like. */
#pragma once

#include "base/error.h"

/* Properties by name. */
typedef struct Site Site;

Site *site_new(void);
void site_free(Site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)

/* Adds a file's properties, which replace earlier ones unless those are final. Follows xi:include to local files.
 * Refuses a file over 8 MiB with its includes, one that declares entities, and includes over 8 deep. Faults are
 * ERROR_USAGE and give the file and line. */
MUST_CHECK bool site_read(Site *site, const char *path, GError **error);

/* Sets what Java would call a system property: it beats every file, both as a value and inside ${...}. */
void site_define(Site *site, const char *name, const char *value);

/* Gives ${env.NAME} a value, which beats that of this process's environment. */
void site_define_variable(Site *site, const char *name, const char *value);

/* The value as written, or NULL. */
const char *site_raw(const Site *site, const char *name);

/* The names that the files set, sorted; ends in NULL. Free the array, but not its strings, with g_free. */
const char **site_names(const Site *site);

/* Sets *value to the property, without blanks around it and with ${name}, ${env.NAME}, ${env.NAME-default} and
 * ${env.NAME:-default} filled in; or to NULL when it is not set. ${user.name} and ${user.home} are known. Fails when
 * a reference has no value or never ends. */
MUST_CHECK bool site_get(const Site *site, const char *name, char **value, GError **error);

/* The same for a password: blanks stay, and so does a ${...} that has no value, as they do in Hadoop. */
MUST_CHECK bool site_get_secret(const Site *site, const char *name, char **value, GError **error);
