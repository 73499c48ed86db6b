/* The keys and passwords that are generated once and saved, so that the same input gives the same objects. */
#include <errno.h>
#include <glib/gstdio.h>
#include <sys/random.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/log.h"
#include "stack/internal.h"

enum { SECRETS_VERSION = 1, SECRETS_LIMIT = 64 * 1024, DIGEST_DIGITS = 32 };

/* In a pattern, x is a random hexadecimal digit. Ranger wants both cases and a digit in a password. */
#define UUID "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx"
#define PASSWORD "Mr3xxxxxxxxxxxxxxxxxxxxxxxxxxxx"
#define KEY "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"

static const struct {
    const char *name, *pattern;
} secrets[] = {
    { "gatewayPassword", PASSWORD },
    { "grafanaPassword", PASSWORD },
    { "supersetPassword", PASSWORD },
    { "solrPassword", PASSWORD },
    { "rangerKeyadminPassword", PASSWORD },
    { "rangerTagsyncPassword", PASSWORD },
    { "rangerUsersyncPassword", PASSWORD },
    { "rangerUnixPassword", PASSWORD },
    { "hiveTokenKey", UUID },
    { "sparkTokenKey", UUID },
    { "timelineKey", UUID },
    { "sessionId", "xxxxxxxx" },
    { "grafanaKey", KEY },
    { "supersetKey", KEY },
    { "solrSalt", KEY },
    { "checksumKey", KEY },
};

static json_t *generate(void)
{
    json_t *file = json_pack("{s:i}", "version", SECRETS_VERSION);
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        unsigned char random[sizeof KEY];
        if (getentropy(random, sizeof random) != 0)
            g_error("the system gives no random bytes: %s", g_strerror(errno));
        g_autofree char *text = g_strdup(secrets[i].pattern);
        for (size_t j = 0; text[j]; j++) {
            if (text[j] == 'x')
                text[j] = "0123456789abcdef"[random[j] % 16];
        }
        json_object_set_new(file, secrets[i].name, json_string(text));
    }
    return file;
}

static bool create(const char *path, GError **error)
{
    g_autoptr(json_t) file = generate();
    g_autofree char *text = json_dumps(file, JSON_INDENT(2));
    bool written;
    if (!stack_write_new(path, text, &written, error)) {
        g_prefix_error(error, "the generated passwords must be kept, here or in secret.generatedFile: ");
        return false;
    }
    if (written)
        log_info("Generated keys and passwords are in %s. Keep it, and keep it out of version control.", path);
    return true;
}

static bool check_file(const json_t *file, const char *path, GError **error)
{
    json_int_t version = json_integer_value(json_object_get(file, "version"));
    if (version > SECRETS_VERSION)
        return fail(error, ERROR_USAGE, "%s comes from a newer mr3ctl; upgrade this one", path);
    if (version < 1)
        return fail(error, ERROR_USAGE, "%s is not a file of generated secrets; restore it from a copy", path);
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        const char *text = json_get_text(file, secrets[i].name);
        if (!*text || text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")])
            return fail(error, ERROR_USAGE, "%s: %s must be there, and have only letters, digits and -_.", path,
                        secrets[i].name);
    }
    return true;
}

static json_t *read_file(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, SECRETS_LIMIT, error);
    g_autoptr(json_t) file = text ? json_loads(text, 0, NULL) : NULL;
    if (!text || !check_file(file, path, error))
        return NULL;
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)) && g_chmod(path, 0600) != 0)
        log_warning("others can read %s; run chmod 600 on it", path);
    return g_steal_pointer(&file);
}

/* Hashes `rounds` times, and gives base64. */
static char *hash(GChecksumType type, const char *text, int rounds)
{
    guint8 digest[32];
    gsize length = 0;
    for (int round = 0; round < rounds; round++) {
        g_autoptr(GChecksum) checksum = g_checksum_new(type);
        if (round == 0)
            g_checksum_update(checksum, (const guchar *)text, -1);
        else
            g_checksum_update(checksum, digest, (gssize)length);
        length = sizeof digest;
        g_checksum_get_digest(checksum, digest, &length);
    }
    return g_base64_encode(digest, length);
}

/* The forms in which httpd and Solr store a password, and a fingerprint of this file. The fingerprint is stored in
 * the cluster, to notice when a stack is applied with another file. */
static void add_digests(json_t *values, const json_t *file)
{
    g_autofree char *gateway = hash(G_CHECKSUM_SHA1, json_get_text(file, "gatewayPassword"), 1);
    const char *salt = json_get_text(file, "solrSalt");
    g_autofree char *salted = g_strconcat(salt, json_get_text(file, "solrPassword"), NULL);
    g_autofree char *solr = hash(G_CHECKSUM_SHA256, salted, 2);
    g_autofree char *stored_salt = g_base64_encode((const guchar *)salt, strlen(salt));
    g_autofree char *fingerprint = stack_secrets_digest(values, json_null());
    json_object_set_new(values, "generated.gatewayHash", json_string(gateway));
    json_object_set_new(values, "generated.solrHash", json_sprintf("%s %s", solr, stored_salt));
    json_object_set_new(values, "generated.fingerprint", json_string(fingerprint));
}

bool stack_secrets_load(json_t *values, const char *path, bool save, GError **error)
{
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (save && !exists && !create(path, error))
        return false;
    g_autoptr(json_t) file = save || exists ? read_file(path, error) : generate();
    if (!file)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        g_autofree char *name = g_strconcat("generated.", secrets[i].name, NULL);
        json_object_set(values, name, json_object_get(file, secrets[i].name));
    }
    add_digests(values, file);
    return true;
}

void stack_secrets_withhold(json_t *values)
{
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        g_autofree char *name = g_strconcat("generated.", secrets[i].name, NULL);
        json_object_set_new(values, name, json_true());
    }
    json_object_set_new(values, "generated.gatewayHash", json_true());
    json_object_set_new(values, "generated.fingerprint", json_null());
    /* The objects then hold nothing that a checksum could give away. */
    json_object_set_new(values, "generated.checksumKey", json_string("public"));
}

static void hash_value(XXH3_state_t *state, const json_t *value)
{
    const struct {
        size_t type, size;
        double number;
    } head = {
        .type = json_typeof(value),
        .size = json_string_length(value) + json_array_size(value) + json_object_size(value),
        .number = json_number_value(value),
    };
    XXH3_128bits_update(state, &head, sizeof head);
    XXH3_128bits_update(state, json_string_value(value), json_string_length(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        hash_value(state, json_array_get(value, i));
    const char *key;
    json_t *child;
    json_object_foreach ((json_t *)value, key, child) {
        XXH3_128bits_update(state, key, strlen(key) + 1);
        hash_value(state, child);
    }
}

/* XXH3 is fast, but a short password could be guessed from it. So only an HMAC of it is published. */
char *stack_secrets_digest(const json_t *values, const json_t *content)
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    hash_value(state, content);
    XXH128_canonical_t plain;
    XXH128_canonicalFromHash(&plain, XXH3_128bits_digest(state));
    XXH3_freeState(state);
    const json_t *key = json_object_get(values, "generated.checksumKey");
    g_autofree char *keyed = g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)json_string_value(key),
                                                     json_string_length(key), plain.digest, sizeof plain.digest);
    return g_strndup(keyed, DIGEST_DIGITS);
}
