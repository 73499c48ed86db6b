/* The former name of hive/sql/text.h. */
#include "hive/sql/text.h"
