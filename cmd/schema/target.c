#include "cmd/schema/target.h"

#include <math.h>

#include "sandbox/sandbox.h"

#define AT(field) .offset = offsetof(SchemaOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "url", AT(url), .placeholder = "JDBC_URL",
      .help = "The database (default: the one in the configuration file, or else the sandbox's)" },
    { .name = "user", AT(user), .placeholder = "USER", .help = "The database's user" },
    { .name = "password", .env = "MR3CTL_DB_PASSWORD", AT(password), .secret = true, .help = "That user's password" },
    { .name = "hive-site", .type = OPTION_PATH, AT(hive_site), .placeholder = "FILE",
      .help = "Take the database and the login from this hive-site.xml" },
    { .name = "define", .letter = 'D', .type = OPTION_PAIRS, AT(defines), .placeholder = "NAME=VALUE",
      .help = "A value for ${NAME} in that file" },
    { .name = "ca-file", .type = OPTION_PATH, AT(ca_file), .placeholder = "FILE",
      .help = "The PEM certificates to trust, when the URL asks for verified TLS" },
    { .name = "allow-cleartext-password", .env = "MR3CTL_DB_ALLOW_CLEARTEXT_PASSWORD", .type = OPTION_FLAG,
      AT(allow_cleartext), .help = "Let PostgreSQL have the password in clear text, even without TLS" },
    { .name = "odbc-driver", .env = "MR3CTL_ODBC_DRIVER", AT(odbc_driver), .placeholder = "NAME",
      .help = "For SQL Server (default: Microsoft's if it is installed, else FreeTDS)" },
    { .name = "to", .env = "MR3CTL_SCHEMA_VERSION", AT(to), .placeholder = "VERSION",
      .help = "The schema version (default: the one that the configured Hive needs)" },
    { .name = "wait", .type = OPTION_FLAG, AT(wait), .help = "Keep trying while the server is down or starting" },
    { .name = "wait-limit", .type = OPTION_DURATION, AT(wait_limit), .fallback = "5m", .placeholder = "TIME",
      .help = "For how long" },
    { .name = "timeout", .env = "MR3CTL_DB_TIMEOUT", .type = OPTION_DURATION, AT(timeout), .max = 1e6,
      .placeholder = "TIME", .help = "Give up on a statement that takes longer (default: 15m, but none in an upgrade)" },
};
/* clang-format on */

const OptionGroup schema_group = OPTION_GROUP("Database", SchemaOptions, rows);

EndpointDatabase *schema_target_find(const CommandInvocation *invocation, SchemaCaller caller, GError **error)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    EndpointDatabaseRequest request = {
        .local = invocation->local,
        .url = options->url,
        .user = options->user,
        .password = { .text = options->password,
                      .by_flag = options_given_by_flag(invocation->options, &options->password) },
        .site_files = caller.site_files ?: (char *[]){ options->hive_site, NULL },
        .defines = options->defines,
        .obeys_java_flags = caller.site_files != NULL,
        .config_path = invocation->config_path,
        .configured = options_get(invocation->options, &config_database_group),
        .find_sandbox_url = sandbox_database_url,
        .ca_file = options->ca_file,
        .odbc_driver = options->odbc_driver,
        .allows_cleartext = options->allow_cleartext,
    };
    if (caller.password)
        request.password = (EndpointValue){ .text = caller.password, .by_flag = true };
    EndpointDatabase *database = endpoint_database_choose(&request, error);
    if (!database)
        return NULL;
    database->address->only_reads = caller.only_reads;
    if (caller.may_upgrade || options_given(invocation->options, &options->timeout))
        database->address->statement_seconds = (unsigned)ceil(options->timeout);
    return database;
}

double schema_target_wait(const CommandInvocation *invocation)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    return options->wait || options_given(invocation->options, &options->wait_limit) ? options->wait_limit : 0;
}

bool schema_target_version(const CommandInvocation *invocation, const char **version, GError **error)
{
    const SchemaOptions *options = options_get(invocation->options, &schema_group);
    const ConfigBasics *basics = options_get(invocation->options, &config_basics_group);
    if (options->to) {
        *version = schema_version_find(options->to, error);
        return *version != NULL;
    }
    /* A file's default Hive says nothing about a database that was named elsewhere. */
    bool file_names_database = invocation->config_path && !options->url && !options->hive_site;
    bool hive_is_known = file_names_database || options_given(invocation->options, &basics->hive_version);
    *version = hive_is_known ? config_schema_version(basics) : NULL;
    return true;
}
