/* A session's cookies. Every request goes to one URL, so a cookie's domain and path do not matter. */
#include "hive/hs2/internal.h"

/* Twice what RFC 6265 asks a client to hold. */
enum { MAX_COOKIES = 100, MAX_COOKIE_BYTES = 8192 };

void hs2_cookies_note(Hs2Cookies *cookies, const char *header, size_t length)
{
    static const char mark[] = "Set-Cookie:";
    if (length < strlen(mark) || g_ascii_strncasecmp(header, mark, strlen(mark)) != 0)
        return;
    g_autofree char *pair = g_strndup(header + strlen(mark), MIN(length - strlen(mark), MAX_COOKIE_BYTES + 1));
    size_t end = strcspn(pair, ";\r\n");
    char *equals = memchr(pair, '=', end);
    if (!equals || end > MAX_COOKIE_BYTES)
        return;
    *equals = pair[end] = '\0';
    const char *name = g_strstrip(pair), *value = g_strstrip(equals + 1);
    pthread_mutex_lock(&cookies->lock);
    if (*name && (cookies->pairs->len < MAX_COOKIES || hive_pairs_get(cookies->pairs, name)))
        hive_pairs_set(cookies->pairs, name, value);
    pthread_mutex_unlock(&cookies->lock);
}

void hs2_cookie_append(GString *line, const char *name, const char *value)
{
    g_string_append_printf(line, "%s%s=%s", line->len ? "; " : "", name, value);
}

bool hs2_cookies_append(Hs2Cookies *cookies, GString *line, const char *login_name, bool with_login)
{
    bool has_login = false;
    pthread_mutex_lock(&cookies->lock);
    for (unsigned i = 0; i < cookies->pairs->len; i++) {
        const HivePair *cookie = &g_array_index(cookies->pairs, HivePair, i);
        bool is_login = g_str_equal(cookie->key, login_name);
        if (*cookie->value && (with_login || !is_login)) {
            hs2_cookie_append(line, cookie->key, cookie->value);
            has_login |= is_login;
        }
    }
    pthread_mutex_unlock(&cookies->lock);
    return has_login;
}
