/* A token file is "HDTS", a format byte, a count, and then for each token five counted fields: alias, identifier,
 * password, kind and service. The last four, in URL-safe Base64, are what WebHDFS takes. */
#include <netdb.h>

#include "base/file.h"
#include "storage/hdfs/hadoop.h"

#define MAGIC "HDTS"

enum { WRITABLE_FORMAT = 0, FILE_LIMIT = 16 << 20, WIDTH_BASE = -112 };

typedef struct {
    const guint8 *at, *end;
    bool broken;
} Cursor;

/* Hadoop's variable-length integer: one byte up to 127, or else a byte from -113 down that counts those that follow. */
static size_t read_count(Cursor *cursor)
{
    int first = cursor->at < cursor->end ? (gint8)*cursor->at++ : -1;
    if (first >= 0)
        return (size_t)first;
    int width = WIDTH_BASE - first;
    if (width < 1 || width > 4 || width > cursor->end - cursor->at) {
        cursor->broken = true;
        return 0;
    }
    size_t count = 0;
    while (width--)
        count = count << 8 | *cursor->at++;
    return count;
}

static char *read_field(Cursor *cursor)
{
    size_t length = read_count(cursor);
    if (length > (size_t)(cursor->end - cursor->at)) {
        cursor->broken = true;
        length = 0;
    }
    cursor->at += length;
    return g_strndup((const char *)cursor->at - length, length);
}

static bool is_for(const char *service, const char *const *wanted)
{
    const char *port = strrchr(service, ':');
    g_autofree char *host = g_strndup(service, port ? (size_t)(port - service) : 0);
    return g_strv_contains(wanted, service) || g_strv_contains(wanted, host);
}

static char *encode(const guint8 *data, size_t length)
{
    char *text = g_base64_encode(data, length);
    text[strcspn(text, "=")] = '\0';
    return g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_');
}

bool hadoop_token_find(const GString *file, const char *const *services, char **token, GError **error)
{
    static const char *const kinds[] = { "HDFS_DELEGATION_TOKEN", "WEBHDFS delegation", "SWEBHDFS delegation", NULL };
    *token = NULL;
    if (file->len <= strlen(MAGIC) || !g_str_has_prefix(file->str, MAGIC))
        return fail(error, ERROR_USAGE, "it is not a Hadoop token file");
    if (file->str[strlen(MAGIC)] != WRITABLE_FORMAT)
        return fail(error, ERROR_USAGE,
                    "its format is not the one that YARN writes; convert it with "
                    "`hadoop dtutil append -format java`");
    Cursor cursor = { .at = (const guint8 *)file->str + strlen(MAGIC) + 1,
                      .end = (const guint8 *)file->str + file->len };
    for (size_t left = read_count(&cursor); left && !cursor.broken && !*token; left--) {
        g_free(read_field(&cursor)); /* the alias */
        const guint8 *start = cursor.at;
        g_free(read_field(&cursor)); /* the identifier */
        g_free(read_field(&cursor)); /* the password */
        g_autofree char *kind = read_field(&cursor);
        g_autofree char *service = read_field(&cursor);
        if (!cursor.broken && g_strv_contains(kinds, kind) && is_for(service, services))
            *token = encode(start, (size_t)(cursor.at - start));
    }
    return !cursor.broken || fail(error, ERROR_USAGE, "it is damaged or cut short");
}

/* By default Hadoop names a token's service by IP address. */
static void add_host(GPtrArray *services, const char *host)
{
    g_ptr_array_add(services, g_ascii_strdown(host, -1));
    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found) != 0)
        return;
    char number[NI_MAXHOST];
    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        if (getnameinfo(each->ai_addr, each->ai_addrlen, number, sizeof number, NULL, 0, NI_NUMERICHOST) == 0)
            g_ptr_array_add(services, g_strdup(number));
    }
    freeaddrinfo(found);
}

bool hadoop_job_token(const HadoopCluster *cluster, char **token, GError **error)
{
    const char *path = g_getenv("HADOOP_TOKEN_FILE_LOCATION");
    if (!path || !*path)
        return true;
    g_autoptr(GPtrArray) services = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(services, g_strdup(cluster->authority));
    for (const char *const *scheme = location_hdfs_schemes; *scheme; scheme++)
        g_ptr_array_add(services, g_strdup_printf("ha-%s:%s", *scheme, cluster->authority));
    for (guint i = 0; i < cluster->namenodes->len; i++)
        add_host(services, g_uri_get_host(cluster->namenodes->pdata[i]));
    g_ptr_array_add(services, NULL);

    g_autoptr(GString) file = file_read(path, FILE_LIMIT, error);
    if (file && hadoop_token_find(file, (const char *const *)services->pdata, token, error))
        return true;
    g_prefix_error(error, "cannot use %s, which HADOOP_TOKEN_FILE_LOCATION names: ", path);
    return false;
}
