/* The tables that each version should have, from sql/metastore.model. */
#pragma once

#include "schema/version.h"

DbStructure *schema_model_load(const DbDialect *dialect, int version);
