/* A certificate for a server on the loopback address, which signs itself. */
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "sandbox/internal.h"

enum { VALID_DAYS = 3650, SECONDS_A_DAY = 24 * 3600 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509, X509_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_EXTENSION, X509_EXTENSION_free)

static bool fill_and_sign(X509 *certificate, EVP_PKEY *key)
{
    X509_NAME *name = X509_get_subject_name(certificate);
    g_autoptr(X509_EXTENSION) addresses =
        X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, "IP:" SANDBOX_HOST ",DNS:localhost");
    return addresses && X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate), g_get_real_time()) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"localhost", -1, -1, 0) &&
           X509_set_issuer_name(certificate, name) &&
           X509_gmtime_adj(X509_getm_notBefore(certificate), -SECONDS_A_DAY) &&
           X509_time_adj_ex(X509_getm_notAfter(certificate), VALID_DAYS, 0, NULL) &&
           X509_set_pubkey(certificate, key) && X509_add_ext(certificate, addresses, -1) &&
           X509_sign(certificate, key, EVP_sha256());
}

static bool save(BIO *pem, const char *folder, const char *name, GError **error)
{
    char *data;
    long length = BIO_get_mem_data(pem, &data);
    g_autofree char *text = g_strndup(data, (size_t)length);
    return sandbox_folder_write(folder, name, text, error);
}

bool sandbox_certificate_write(const char *folder, GError **error)
{
    g_autoptr(EVP_PKEY) key = EVP_EC_gen("P-256");
    g_autoptr(X509) certificate = X509_new();
    g_autoptr(BIO) alone = BIO_new(BIO_s_mem()), with_key = BIO_new(BIO_s_mem());
    bool made = key && fill_and_sign(certificate, key) && PEM_write_bio_X509(alone, certificate) &&
                PEM_write_bio_PrivateKey(with_key, key, NULL, NULL, 0, NULL, NULL) &&
                PEM_write_bio_X509(with_key, certificate);
    if (!made)
        return fail(error, ERROR_FAILED, "OpenSSL cannot make a certificate; check its configuration");
    return save(alone, folder, SANDBOX_CERTIFICATE_FILE, error) && save(with_key, folder, SANDBOX_KEY_FILE, error);
}
