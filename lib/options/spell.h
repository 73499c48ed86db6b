/* Writing values back as flags, for a command that hands its work to another mr3ctl. */
#pragma once

#include "options/options.h"

/* Adds the flags that would give a field its value again; none if it still has its default. The row must have a flag,
 * and hold neither a secret nor pairs, which may be secret, nor a list of integers. */
void options_spell(const Options *options, const void *field, GStrvBuilder *flags);

/* The same for each field of a group but those in `except`, which is NULL or ends in NULL. */
void options_spell_group(const Options *options, const OptionGroup *group, const void *const *except,
                         GStrvBuilder *flags);
