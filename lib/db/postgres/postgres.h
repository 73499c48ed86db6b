/* The parts of PostgreSQL's dialect, which dialect.c joins. */
#pragma once

#include "db/admin.h"
#include "db/client.h"
#include "db/ddl/ddl.h"
#include "db/jdbc.h"

extern const DbJdbcSyntax db_postgres_url;
extern const DbClient db_postgres_client;
extern const DbAdministration db_postgres_admin;
extern const DbDdl db_postgres_ddl;
