/* How a stack's objects are divided among files. */
#pragma once

#include "stack/stack.h"

/* The only folder that a layout has. */
#define STACK_LAYOUT_TEMPLATES "templates"

/* The text of each file under its relative path, in the order in which the files should appear. Text that the
 * layout's reader would change is ERROR_USAGE. */
MUST_CHECK json_t *stack_layout_files(const Stack *stack, StackLayout layout, GError **error);
