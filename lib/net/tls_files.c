/* Loads certificates and keys, in PEM or PKCS#12. */
#include "net/tls.h"

#include "base/file.h"

#include <openssl/err.h>
#include <openssl/pkcs12.h>
#include <openssl/ssl.h>

enum { FILE_LIMIT = 16 << 20 };

/* The first bytes of Java's two kinds of key store. */
#define JKS_MAGIC "\xFE\xED\xFE\xED"
#define JCEKS_MAGIC "\xCE\xCE\xCE\xCE"

typedef struct {
    EVP_PKEY *key;
    STACK_OF(X509) * certificates; /* the key's own comes first */
} Bundle;

static void bundle_clear(Bundle *bundle)
{
    EVP_PKEY_free(bundle->key);
    sk_X509_pop_free(bundle->certificates, X509_free);
    ERR_clear_error();
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bundle, bundle_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PKCS12, PKCS12_free)

static bool read_pem(Bundle *bundle, const char *text, const char *path, char *password, bool with_key, GError **error)
{
    g_autoptr(BIO) input = BIO_new_mem_buf(strstr(text, "-----BEGIN"), -1);
    for (X509 *certificate; (certificate = PEM_read_bio_X509_AUX(input, NULL, NULL, password));)
        sk_X509_push(bundle->certificates, certificate);
    if (!with_key || BIO_reset(input) < 0)
        return true;
    bundle->key = PEM_read_bio_PrivateKey(input, NULL, NULL, password);
    return bundle->key || fail(error, ERROR_USAGE, "%s holds no private key, or its password is wrong", path);
}

static bool read_pkcs12(Bundle *bundle, const GString *bytes, const char *path, const char *password, GError **error)
{
    const unsigned char *start = (const unsigned char *)bytes->str;
    g_autoptr(PKCS12) store = d2i_PKCS12(NULL, &start, (long)bytes->len);
    if (!store)
        return fail(error, ERROR_USAGE, "%s is neither PEM nor PKCS#12", path);
    X509 *own = NULL;
    g_clear_pointer(&bundle->key, EVP_PKEY_free);
    if (PKCS12_parse(store, password, &bundle->key, &own, &bundle->certificates))
        return !own || sk_X509_unshift(bundle->certificates, own);
    if (PKCS12_mac_present(store) && !PKCS12_verify_mac(store, password, -1))
        return fail(error, ERROR_USAGE, "the password for %s is wrong or missing", path);
    return fail(error, ERROR_USAGE,
                "%s uses a cipher that OpenSSL has retired; convert it with: openssl pkcs12 -legacy -in %s -out %s.pem",
                path, path, path);
}

static bool bundle_add(Bundle *bundle, const char *path, const char *password, bool with_key, GError **error)
{
    g_autoptr(GString) bytes = file_read(path, FILE_LIMIT, error);
    if (!bytes)
        return false;
    if (g_str_has_prefix(bytes->str, JKS_MAGIC) || g_str_has_prefix(bytes->str, JCEKS_MAGIC)) {
        g_autofree char *quoted = g_shell_quote(path);
        return fail(error, ERROR_USAGE,
                    "%s is a Java key store; convert it with: keytool -importkeystore -srckeystore %s "
                    "-destkeystore %s.p12 -deststoretype PKCS12",
                    path, quoted, quoted);
    }
    /* OpenSSL would prompt on the terminal for a NULL password. */
    if (!password)
        password = "";
    if (strstr(bytes->str, "-----BEGIN"))
        return read_pem(bundle, bytes->str, path, (char *)password, with_key, error);
    return read_pkcs12(bundle, bytes, path, password, error);
}

static bool load_trust(SSL_CTX *context, const TlsSettings *settings, GError **error)
{
    g_auto(Bundle) bundle = { .certificates = sk_X509_new_null() };
    if (!bundle_add(&bundle, settings->trust_file, settings->trust_password, false, error))
        return false;
    if (sk_X509_num(bundle.certificates) <= 0)
        return fail(error, ERROR_USAGE, "%s holds no certificate", settings->trust_file);
    /* As in Java, the file replaces the system's authorities, and any certificate in it is an anchor. */
    X509_STORE *store = X509_STORE_new();
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
    for (int i = 0; i < sk_X509_num(bundle.certificates); i++)
        X509_STORE_add_cert(store, sk_X509_value(bundle.certificates, i));
    SSL_CTX_set0_verify_cert_store(context, store);
    return true;
}

static bool load_identity(SSL_CTX *context, const TlsSettings *settings, GError **error)
{
    g_auto(Bundle) bundle = { .certificates = sk_X509_new_null() };
    const char *certificates = settings->certificate_file;
    const char *key = settings->key_file ? settings->key_file : certificates;
    if (certificates && !bundle_add(&bundle, certificates, settings->key_password, false, error))
        return false;
    if (!bundle_add(&bundle, key, settings->key_password, true, error))
        return false;
    X509 *own = sk_X509_shift(bundle.certificates);
    bool ok = own && bundle.key && SSL_CTX_use_cert_and_key(context, own, bundle.key, bundle.certificates, 1) == 1;
    X509_free(own);
    return ok || fail(error, ERROR_USAGE, "%s does not give a private key with a certificate that matches it", key);
}

bool tls_load_files(SSL_CTX *context, const TlsSettings *settings, GError **error)
{
    if (!settings->trust_file)
        SSL_CTX_set_default_verify_paths(context);
    else if (!load_trust(context, settings, error))
        return false;
    if (!settings->key_file && !settings->certificate_file)
        return true;
    return load_identity(context, settings, error);
}
