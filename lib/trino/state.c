#include "trino/state.h"

/* Without the second, the server rounds every time to the millisecond. */
#define CAPABILITIES "PATH,PARAMETRIC_DATETIME,SESSION_AUTHORIZATION"

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static char *encode(const char *text)
{
    return g_uri_escape_string(text, NULL, false);
}

static char *spell_role(const char *role)
{
    if (g_ascii_strcasecmp(role, "all") == 0 || g_ascii_strcasecmp(role, "none") == 0)
        return g_ascii_strup(role, -1);
    g_autofree char *named = g_strdup_printf("ROLE{%s}", role);
    return encode(named);
}

static GHashTable *table_of(const GArray *pairs, char *(*spell)(const char *value))
{
    GHashTable *table = table_new();
    for (guint i = 0; i < pairs->len; i++) {
        const HivePair *pair = &g_array_index(pairs, HivePair, i);
        g_hash_table_insert(table, encode(pair->key), spell(pair->value));
    }
    return table;
}

TrinoState trino_state_new(const TrinoSettings *settings)
{
    return (TrinoState){
        .settings = settings,
        .catalog = g_strdup(settings->url->catalog),
        .schema = g_strdup(settings->url->schema),
        .path = g_strdup(settings->path),
        .properties = table_of(settings->properties, encode),
        .roles = table_of(settings->roles, spell_role),
        .prepared = table_new(),
    };
}

void trino_state_clear(TrinoState *state)
{
    g_free(state->catalog);
    g_free(state->schema);
    g_free(state->path);
    g_free(state->transaction);
    g_free(state->authorized_user);
    g_hash_table_unref(state->properties);
    g_hash_table_unref(state->roles);
    g_hash_table_unref(state->prepared);
}

/* ---- Replies. Each function is given a header without its prefix. */

/* `clearing` may be NULL. */
static void update_text(char **field, const char *line, const char *setting, const char *clearing)
{
    const char *value = http_header_value(line, setting);
    if (value || (clearing && http_header_value(line, clearing))) {
        g_free(*field);
        *field = g_strdup(value);
    }
}

static void update_table(GHashTable *table, const char *line, const char *setting, const char *clearing)
{
    const char *assignment = http_header_value(line, setting);
    const char *equals = assignment ? strchr(assignment, '=') : NULL;
    if (equals)
        g_hash_table_insert(table, g_strndup(assignment, (size_t)(equals - assignment)), g_strdup(equals + 1));
    const char *cleared = clearing ? http_header_value(line, clearing) : NULL;
    if (cleared)
        g_hash_table_remove(table, cleared);
}

void trino_state_update(TrinoState *state, const GPtrArray *reply_headers)
{
    const char *prefix = state->settings->url->flavour->header_prefix;
    for (guint i = 0; i < reply_headers->len; i++) {
        const char *line = reply_headers->pdata[i];
        if (g_ascii_strncasecmp(line, prefix, strlen(prefix)) != 0)
            continue;
        line += strlen(prefix);
        update_text(&state->catalog, line, "Set-Catalog", NULL);
        update_text(&state->schema, line, "Set-Schema", NULL);
        update_text(&state->path, line, "Set-Path", NULL);
        update_text(&state->transaction, line, "Started-Transaction-Id", "Clear-Transaction-Id");
        update_text(&state->authorized_user, line, "Set-Authorization-User", "Reset-Authorization-User");
        update_table(state->properties, line, "Set-Session", "Clear-Session");
        update_table(state->roles, line, "Set-Role", NULL);
        update_table(state->prepared, line, "Added-Prepare", "Deallocated-Prepare");
    }
}

/* ---- Requests */

/* Adds nothing for a value that is NULL. */
static bool add_text(const TrinoState *state, GPtrArray *headers, const char *name, const char *value, GError **error)
{
    g_autofree char *whole = g_strconcat(state->settings->url->flavour->header_prefix, name, NULL);
    return !value || http_headers_add(headers, whole, value, error);
}

static bool add_table(const TrinoState *state, GPtrArray *headers, const char *name, GHashTable *table, GError **error)
{
    GHashTableIter iterator;
    void *key, *value;
    g_hash_table_iter_init(&iterator, table);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
        if (!add_text(state, headers, name, assignment, error))
            return false;
    }
    return true;
}

bool trino_state_add_user(const TrinoState *state, GPtrArray *headers, GError **error)
{
    if (!state->authorized_user)
        return add_text(state, headers, "User", state->settings->user, error);
    return add_text(state, headers, "User", state->authorized_user, error) &&
           add_text(state, headers, "Original-User", state->settings->user, error);
}

bool trino_state_add_session(const TrinoState *state, GPtrArray *headers, GError **error)
{
    const TrinoSettings *settings = state->settings;
    const struct {
        const char *name, *value;
    } texts[] = {
        { "Catalog", state->catalog },
        { "Schema", state->schema },
        { "Path", state->path },
        { "Transaction-Id", state->transaction ? state->transaction : "NONE" },
        { "Source", settings->source },
        { "Client-Info", settings->client_info },
        { "Client-Tags", settings->client_tags },
        { "Trace-Token", settings->trace_token },
        { "Time-Zone", settings->time_zone },
        { "Client-Capabilities", CAPABILITIES },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!add_text(state, headers, texts[i].name, texts[i].value, error))
            return false;
    }
    g_autoptr(GHashTable) credentials = table_of(settings->extra_credentials, encode);
    return add_table(state, headers, "Session", state->properties, error) &&
           add_table(state, headers, "Role", state->roles, error) &&
           add_table(state, headers, "Prepared-Statement", state->prepared, error) &&
           add_table(state, headers, "Extra-Credential", credentials, error);
}
