/* Secrets that someone else makes.
 *
 * The templates write every Secret as if it were ours. What is kept elsewhere is then taken out again, and the Pods
 * are pointed at its real place: a whole Secret under secret.external or secret.existingSecrets, or one value that the
 * configuration gives as {secret: NAME, key: KEY}.
 *
 * Nobody could be asked to supply a script with a password inside it. So as soon as anything is kept elsewhere, the
 * template value `plainSecrets` holds: Secrets then have only single values and key files, and scripts read the values
 * from their environment. */
#pragma once

#include "stack/internal.h"

/* Whether any secret at all is kept elsewhere. */
bool stack_existing_any(const StackDesign *design);

/* The name of the Secret that stands in for ours of that name; NULL when we write it ourselves. */
const char *stack_existing_name(const StackDesign *design, const char *secret);

/* Whether the value of `field`, which belongs in our Secret of that name, is kept elsewhere. */
bool stack_existing_holds(const StackDesign *design, char *const *field, const char *secret);

/* That value for the templates: its text, or NULL if it has none. What is kept elsewhere is a stand-in, which holds in
 * an #if and may only be put in a Secret. */
json_t *stack_existing_value(const StackDesign *design, char *const *field, const char *secret);

/* Whether to read a keytab or key store. One that is not read has the content `true` in the templates. */
bool stack_existing_reads_file(const StackDesign *design, const StackKeyFile *file);

/* What has been taken out of one stack's Secrets so far. */
typedef struct StackExisting StackExisting;

/* Adds to `needs` as it goes; see Stack. */
StackExisting *stack_existing_new(const StackDesign *design, json_t *needs);
void stack_existing_free(StackExisting *existing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackExisting, stack_existing_free)

/* Takes what is kept elsewhere out of a Secret, or points another object at it. Objects come in order, each Secret
 * before its Pods. Returns false for a Secret of which nothing is left to write. Faults go to options_complain. */
bool stack_existing_rewrite(StackExisting *existing, json_t *object);

/* After the last object, complains of each entry in secret.existingSecrets that stood in for nothing. */
void stack_existing_check_used(const StackExisting *existing);
