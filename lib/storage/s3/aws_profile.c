/* GKeyFile cannot read these files, since it knows neither indented settings nor comments that start with ";". */
#include "storage/s3/aws_profile.h"

#include "base/file.h"
#include "storage/s3/aws.h"

enum { FILE_LIMIT = 4 << 20, KEY_LIMIT = 256 };

struct AwsProfile {
    char *name;
    bool found;           /* some file has a section for it */
    GHashTable *settings; /* values by key */
    GHashTable *services; /* such a table for each [services NAME] section, by name */
};

typedef struct {
    AwsProfile *profile;
    AwsFileKind kind;
    bool in_section;
    GHashTable *table; /* takes the section's settings; NULL when they are of no interest */
    char *parent;      /* the last key that was not indented under another */
    size_t parent_indent;
} Parser;

static void parser_clear(Parser *parser)
{
    g_free(parser->parent);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_clear)

static GHashTable *settings_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

AwsProfile *aws_profile_new(const char *name)
{
    AwsProfile *profile = g_new(AwsProfile, 1);
    *profile = (AwsProfile){
        .name = g_strdup(name),
        .settings = settings_new(),
        .services = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
    };
    return profile;
}

void aws_profile_free(AwsProfile *profile)
{
    if (!profile)
        return;
    g_hash_table_unref(profile->services);
    g_hash_table_unref(profile->settings);
    g_free(profile->name);
    g_free(profile);
}

/* ---- Parsing */

/* The name in a heading such as `profile "my name"`, or NULL when the heading is of another type. */
static char *heading_name(const char *heading, const char *type)
{
    g_auto(GStrv) words = NULL;
    int count = 0;
    if (!g_shell_parse_argv(heading, &count, &words, NULL) || count != 2 || !g_str_equal(words[0], type))
        return NULL;
    return g_strdup(words[1]);
}

static bool heading_is_ours(const Parser *parser, const char *heading)
{
    const char *wanted = parser->profile->name;
    if (parser->kind == AWS_CREDENTIALS_FILE || g_str_equal(heading, "default"))
        return g_str_equal(heading, wanted);
    g_autofree char *name = heading_name(heading, "profile");
    return g_strcmp0(name, wanted) == 0;
}

static bool parse_heading(Parser *parser, char *line)
{
    char *end = strchr(line, ']');
    if (!end)
        return false;
    *end = '\0';
    const char *heading = g_strstrip(line + 1);
    AwsProfile *profile = parser->profile;
    g_autofree char *services = parser->kind == AWS_CONFIG_FILE ? heading_name(heading, "services") : NULL;
    parser->in_section = true;
    parser->table = NULL;
    g_clear_pointer(&parser->parent, g_free);
    if (services) {
        parser->table = settings_new();
        g_hash_table_insert(profile->services, g_steal_pointer(&services), parser->table);
    } else if (heading_is_ours(parser, heading)) {
        parser->table = profile->settings;
        profile->found = true;
    }
    return true;
}

static bool parse_setting(Parser *parser, char *line, size_t indent)
{
    bool nested = parser->parent && indent > parser->parent_indent;
    size_t key_length = strcspn(line, "=:");
    /* An indented line may also continue a long value, and none that we use is long. */
    if (!line[key_length] || key_length > KEY_LIMIT || !parser->in_section)
        return nested;
    g_autofree char *key = g_strstrip(g_ascii_strdown(line, (gssize)key_length));
    if (parser->table) {
        char *whole_key = nested ? g_strconcat(parser->parent, ".", key, NULL) : g_strdup(key);
        g_hash_table_insert(parser->table, whole_key, g_strdup(g_strstrip(line + key_length + 1)));
    }
    if (!nested) {
        g_free(parser->parent);
        parser->parent = g_steal_pointer(&key);
        parser->parent_indent = indent;
    }
    return true;
}

static bool parse_line(Parser *parser, char *line)
{
    size_t indent = strspn(line, " \t");
    g_strstrip(line);
    if (!*line || *line == '#' || *line == ';')
        return true;
    if (*line == '[')
        return parse_heading(parser, line);
    return parse_setting(parser, line, indent);
}

bool aws_profile_parse(AwsProfile *profile, const char *text, AwsFileKind kind, const char *path, GError **error)
{
    g_auto(Parser) parser = { .profile = profile, .kind = kind };
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        if (!parse_line(&parser, lines[i]))
            return fail(error, ERROR_USAGE, "%s:%zu: write a [section], or KEY = VALUE under one", path, i + 1);
    }
    return true;
}

/* ---- Loading */

static char *file_path(const char *variable, const char *usual)
{
    const char *path = aws_variable(variable) ?: usual;
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL) : g_strdup(path);
}

static bool read_if_there(AwsProfile *profile, const char *path, AwsFileKind kind, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autofree char *text = file_read_text(path, FILE_LIMIT, error);
    return text && aws_profile_parse(profile, text, kind, path, error);
}

AwsProfile *aws_profile_load(GError **error)
{
    const char *name = aws_variable("AWS_PROFILE") ?: aws_variable("AWS_DEFAULT_PROFILE");
    g_autoptr(AwsProfile) profile = aws_profile_new(name ?: "default");
    g_autofree char *config = file_path("AWS_CONFIG_FILE", "~/.aws/config");
    g_autofree char *credentials = file_path("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials");
    if (!read_if_there(profile, config, AWS_CONFIG_FILE, error) ||
        !read_if_there(profile, credentials, AWS_CREDENTIALS_FILE, error))
        return NULL;
    if (!profile->found && !g_str_equal(profile->name, "default")) {
        error_set(error, ERROR_USAGE, "the AWS profile \"%s\" is in neither %s nor %s; check AWS_PROFILE", name, config,
                  credentials);
        return NULL;
    }
    return g_steal_pointer(&profile);
}

/* ---- Settings */

static const char *settings_get(GHashTable *settings, const char *key)
{
    const char *value = g_hash_table_lookup(settings, key);
    return value && *value ? value : NULL;
}

const char *aws_profile_name(const AwsProfile *profile)
{
    return profile->name;
}

const char *aws_profile_get(const AwsProfile *profile, const char *key)
{
    return settings_get(profile->settings, key);
}

bool aws_profile_endpoint(const AwsProfile *profile, const char *service, const char **url, GError **error)
{
    *url = aws_profile_get(profile, "endpoint_url");
    const char *section = aws_profile_get(profile, "services");
    if (!section)
        return true;
    GHashTable *services = g_hash_table_lookup(profile->services, section);
    if (!services)
        return fail(error, ERROR_USAGE, "the AWS profile \"%s\" needs a section [services %s]; add it to AWS's config",
                    profile->name, section);
    g_autofree char *key = g_strconcat(service, ".endpoint_url", NULL);
    *url = settings_get(services, key) ?: *url;
    return true;
}
