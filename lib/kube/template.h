/* YAML templates, which give Kubernetes objects and Hadoop's site files. They have the directives of base/template.h,
 * and <<site PATH>>, which stands for another YAML template of keys and values, written as a Hadoop XML file.
 *
 * Values go in after the YAML has been parsed. A bare <<name>> keeps its type, and null drops its key or list item; a
 * quoted one is text. The key + merges an object in, and a later key replaces an earlier one. */
#pragma once

#include "base/template.h"

/* The text in `values` must be valid UTF-8. Lists and objects that came from it share their elements with it. */
json_t *kube_template_fill(const char *path, json_t *values);

/* Parses YAML in which <<N>> stands for element N of `deferred`. Bad YAML aborts, with `path` in the message. */
json_t *kube_template_parse(const char *path, const char *text, const json_t *deferred);
