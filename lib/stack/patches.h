/* The configuration's `patches`, applied to a stack's objects. Faults go to options_complain. */
#pragma once

#include "stack/internal.h"

/* Applies, in their order, the patches that name this object. */
void stack_patches_apply(const StackDesign *design, json_t *object);

/* Complains of each patch that names none of `objects`. */
void stack_patches_check_used(const StackDesign *design, const json_t *objects);
