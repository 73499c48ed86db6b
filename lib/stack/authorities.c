/* The certificate authorities that a database's server is checked against. Users have them as PEM, and most JDBC
 * drivers read only Java's key stores. */
#include <openssl/err.h>
#include <openssl/pem.h>

#include "base/file.h"
#include "stack/internal.h"

/* Amazon's bundle for all its regions fits. */
enum { PEM_LIMIT = 300 * 1024 };

enum { JKS_VERSION = 2, JKS_TRUSTED_CERTIFICATE = 2, SHA1_BYTES = 20 };
#define JKS_MAGIC 0xFEEDFEED

GPtrArray *stack_authorities_read(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read(path, PEM_LIMIT, error);
    if (!text)
        return NULL;
    g_autoptr(GPtrArray) certificates = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    BIO *input = BIO_new_mem_buf(text->str, (int)text->len);
    /* Other kinds of block are skipped, so a private key in the same file goes nowhere. */
    for (X509 *certificate; (certificate = PEM_read_bio_X509(input, NULL, NULL, (char *)""));) {
        unsigned char *der = NULL;
        int length = i2d_X509(certificate, &der);
        g_ptr_array_add(certificates, g_bytes_new(der, (size_t)MAX(length, 0)));
        OPENSSL_free(der);
        X509_free(certificate);
    }
    bool reached_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    BIO_free(input);
    if (!reached_end)
        error_set(error, ERROR_USAGE, "certificate %u in %s is damaged; get the file again", certificates->len + 1,
                  path);
    else if (certificates->len == 0)
        error_set(error, ERROR_USAGE, "%s has no certificate in PEM, which starts with -----BEGIN CERTIFICATE-----",
                  path);
    else
        return g_steal_pointer(&certificates);
    return NULL;
}

char *stack_authorities_to_pem(const GPtrArray *certificates)
{
    BIO *output = BIO_new(BIO_s_mem());
    for (guint i = 0; i < certificates->len; i++) {
        size_t length;
        const unsigned char *der = g_bytes_get_data(certificates->pdata[i], &length);
        PEM_write_bio(output, PEM_STRING_X509, "", der, (long)length);
    }
    char *bytes;
    long length = BIO_get_mem_data(output, &bytes);
    char *text = g_strndup(bytes, (size_t)length);
    BIO_free(output);
    return text;
}

/* Appends the low `bytes` of the number, the highest first. */
static void append_number(GByteArray *store, uint64_t number, guint bytes)
{
    uint64_t big_endian = GUINT64_TO_BE(number);
    g_byte_array_append(store, (const guint8 *)&big_endian + sizeof big_endian - bytes, bytes);
}

static void append_text(GByteArray *store, const char *text)
{
    append_number(store, strlen(text), 2);
    g_byte_array_append(store, (const guint8 *)text, (guint)strlen(text));
}

/* A store ends with the SHA-1 of its password in UTF-16, a fixed phrase, and all that comes before. */
static void append_digest(GByteArray *store, const char *password)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    for (const char *letter = password; *letter; letter++)
        g_checksum_update(checksum, (const guchar[]){ 0, (guchar)*letter }, 2);
    g_checksum_update(checksum, (const guchar *)"Mighty Aphrodite", -1);
    g_checksum_update(checksum, store->data, store->len);
    guint8 digest[SHA1_BYTES];
    g_checksum_get_digest(checksum, digest, &(gsize){ sizeof digest });
    g_byte_array_append(store, digest, sizeof digest);
}

char *stack_authorities_to_store(const GPtrArray *certificates, const char *password)
{
    g_autoptr(GByteArray) store = g_byte_array_new();
    append_number(store, JKS_MAGIC, 4);
    append_number(store, JKS_VERSION, 4);
    append_number(store, certificates->len, 4);
    for (guint i = 0; i < certificates->len; i++) {
        g_autofree char *alias = g_strdup_printf("authority-%u", i + 1);
        size_t length;
        const guint8 *der = g_bytes_get_data(certificates->pdata[i], &length);
        append_number(store, JKS_TRUSTED_CERTIFICATE, 4);
        append_text(store, alias);
        append_number(store, 0, 8); /* the entry's date, fixed so that the same input gives the same bytes */
        append_text(store, "X.509");
        append_number(store, length, 4);
        g_byte_array_append(store, der, (guint)length);
    }
    append_digest(store, password);
    return g_base64_encode(store->data, store->len);
}
