/* A user's YAML file as a tree of nodes. */
#pragma once

#include <yaml.h>

#include "base/error.h"

enum { OPTIONS_DEPTH_LIMIT = 32 };

/* Reads UTF-8, or UTF-16 with a byte order mark. No scalar in the result holds a NUL; aliases may form cycles.
 * Faults are ERROR_USAGE and give the line. After success, call yaml_document_delete. */
MUST_CHECK bool options_document_load(const char *path, yaml_document_t *document, GError **error);
