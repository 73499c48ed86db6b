/* Merges a user's fields into a Kubernetes object, as a strategic merge patch does.
 *
 * Mappings are merged key by key, and null removes a key. The lists that Kubernetes merges by a key, such as a Pod's
 * containers by name, are merged in that way here, and new items go last. Any other list is replaced. In a mapping or
 * an item, "$patch: delete" removes it, and "$patch: replace" discards what it had. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* Returns a changed copy of `object`. Unlike kubectl, this refuses what is likely a slip: removing what is not there,
 * naming a container that is not there without giving an image, and changing a mapping or a list into something else.
 * Faults are ERROR_USAGE, and give the path of the field but never a value. */
MUST_CHECK json_t *kube_patch_merge(const json_t *object, const json_t *patch, GError **error);
