/* Choosing a data set's name, which is that of its database and, in the warehouse, of its folder.
 *
 * Its "plain name" says all but the codec, and goes to the data set with the default one. Any other codec adds a
 * suffix, so that they can lie side by side. Version 0.1.0 gave the plain name to every codec, and the default differs
 * between versions of Hive. So a data set that exists under either name keeps it. */
#pragma once

#include "tpcds/dataset/target.h"

/* Sets target->database, unless the user named it. The compression in target->spec must be set, and
 * `codec_was_given` says whether the user asked for it. Looks in the warehouse and, if the target is connected, in the
 * catalog. A storage that was open in the warehouse moves to the name's folder. */
MUST_CHECK bool dataset_naming_settle(DatasetTarget *target, bool codec_was_given, GError **error);

/* The same without looking anywhere, which gives the name of a new data set. */
MUST_CHECK bool dataset_naming_assume(DatasetTarget *target, GError **error);

/* The same with a name that another mr3ctl has settled. */
MUST_CHECK bool dataset_naming_adopt(DatasetTarget *target, const char *database, GError **error);
