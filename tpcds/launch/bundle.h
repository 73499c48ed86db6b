/* This program as an archive, for machines that have none of its libraries. */
#pragma once

#include "base/error.h"

/* Adds bin/mr3ctl and lib/ to what the folder `parent`/`name` holds, and packs it as `parent`/`name`.tar. lib/ has
 * the libraries that this process has loaded, except glibc's, which must match each machine's own loader. */
MUST_CHECK bool launch_bundle_pack(const char *parent, const char *name, GError **error);
