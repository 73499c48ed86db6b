/* Writing to S3. A small file is one PUT, a large one a multipart upload; neither shows before it ends. */
#include "base/atomic_file.h"
#include "base/log.h"
#include "storage/s3/checksum.h"
#include "storage/s3/encryption.h"
#include "storage/s3/s3.h"

#define UPLOAD_TAG "x-amz-meta-mr3ctl-upload"

enum { PART_SIZE = 8 << 20, MAX_PARTS = 10000 };

/* ---- What a bucket may demand of an upload: a header that asks for encryption, and a checksum.
 *
 * Neither is sent until the user or the server asks, since not every server that speaks S3's protocol takes them. */

static void add_encryption(GPtrArray *headers, char **encryption)
{
    for (; encryption && *encryption; encryption++)
        g_ptr_array_add(headers, g_strdup(*encryption));
}

/* A policy that demands the header usually wants what the bucket's default would give anyway. Asking for the default
 * changes nothing about the object, so it is safe to try. Returns whether there are now headers to send. */
static bool adopt_default_encryption(S3Storage *s3)
{
    pthread_mutex_lock(&s3->lock);
    if (!s3->asked_for_encryption) {
        s3->asked_for_encryption = true;
        g_autoptr(HttpReply) reply = s3_try_call(s3, &(S3Call){ .method = "GET", .query = "encryption=" }, NULL);
        g_autoptr(xmlDoc) document = reply ? aws_xml_parse(reply->body) : NULL;
        atomic_store(&s3->encryption, s3_encryption_default_headers(xmlDocGetRootElement(document)));
    }
    pthread_mutex_unlock(&s3->lock);
    return atomic_load(&s3->encryption) != NULL;
}

/* Goes from no checksum to CRC32, which costs next to nothing, and from that to MD5, which every server knows. Returns
 * whether the refusal may have been for lack of a checksum, and there is another to try. */
static bool adopt_next_checksum(S3Storage *s3, S3Checksum sent, const char *refusal)
{
    bool missing = g_str_equal(refusal, "InvalidRequest") || g_str_equal(refusal, "MissingContentMD5");
    bool unknown = sent == S3_CHECKSUM_CRC32 && g_str_equal(refusal, "NotImplemented");
    if (s3->checksum_chosen || sent == S3_CHECKSUM_MD5 || !(missing || unknown))
        return false;
    S3Checksum next = sent == S3_CHECKSUM_AUTO ? S3_CHECKSUM_CRC32 : S3_CHECKSUM_MD5;
    if (atomic_compare_exchange_strong(&s3->checksum, &sent, next))
        log_debug("the server refused an upload (%s), so uploads get a checksum: %s", refusal, s3_checksum_names[next]);
    return true;
}

/* Makes a call that creates an object, or that begins a multipart upload. */
static HttpReply *call_to_create(S3Storage *s3, S3Call call, GError **error)
{
    const char *refusal = "";
    call.refusal = call.refusal ?: &refusal;
    char **encryption = atomic_load(&s3->encryption);
    add_encryption(call.headers, encryption);
    g_autoptr(GError) fault = NULL;
    HttpReply *reply = s3_call(s3, &call, &fault);
    if (!reply && !encryption && g_str_equal(*call.refusal, "AccessDenied") && adopt_default_encryption(s3)) {
        g_clear_error(&fault);
        add_encryption(call.headers, atomic_load(&s3->encryption));
        reply = s3_call(s3, &call, &fault);
    }
    if (reply)
        return reply;
    bool denied = g_str_equal(*call.refusal, "AccessDenied");
    error_set(error, (ErrorCode)fault->code, "%s%s", fault->message,
              denied ? ". If the bucket's policy demands encryption, see --s3-encryption and --s3-kms-key" : "");
    return NULL;
}

/* Makes a call that adds to a multipart upload, or completes it. AWS refuses the headers for encryption on these, but
 * MinIO checks each such call against the bucket's policy, and then needs them. */
static HttpReply *call_within_upload(S3Storage *s3, S3Call call, GError **error)
{
    const char *refusal = "";
    call.refusal = call.refusal ?: &refusal;
    char **encryption = atomic_load(&s3->encryption);
    if (atomic_load(&s3->repeats_encryption)) {
        add_encryption(call.headers, encryption);
        return s3_call(s3, &call, error);
    }
    HttpReply *reply = s3_call(s3, &call, error);
    if (reply || !encryption || !g_str_equal(*call.refusal, "AccessDenied"))
        return reply;
    add_encryption(call.headers, encryption);
    reply = s3_call(s3, &call, NULL);
    if (reply) {
        atomic_store(&s3->repeats_encryption, true);
        g_clear_error(error);
    }
    return reply;
}

/* The parts of an upload can carry only the checksum that it was begun with, or MD5. */
static S3Checksum checksum_for(S3Storage *s3, const RemoteUpload *multipart)
{
    S3Checksum wanted = atomic_load(&s3->checksum);
    return !multipart || wanted == (S3Checksum)multipart->checksum ? wanted : S3_CHECKSUM_MD5;
}

/* Sends a whole object, or with `multipart` one of its parts. `declared` is the part's checksum of the kind that the
 * upload was begun with, or NULL. */
static HttpReply *send_put(S3Storage *s3, S3Call call, const RemoteUpload *multipart, const char *declared,
                           GError **error)
{
    for (;;) {
        g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
        if (declared)
            g_ptr_array_add(headers, s3_checksum_header((S3Checksum)multipart->checksum, declared));
        S3Checksum checksum = checksum_for(s3, multipart);
        if (checksum == S3_CHECKSUM_MD5 || (checksum != S3_CHECKSUM_AUTO && !declared)) {
            g_autofree char *value = s3_checksum_compute(checksum, call.body, call.length);
            g_ptr_array_add(headers, s3_checksum_header(checksum, value));
        }
        const char *refusal = "";
        call.method = "PUT";
        call.headers = headers;
        call.refusal = &refusal;
        g_autoptr(GError) fault = NULL;
        HttpReply *reply;
        if (multipart)
            reply = call_within_upload(s3, call, &fault);
        else
            reply = call_to_create(s3, call, &fault);
        if (reply)
            return reply;
        if (!adopt_next_checksum(s3, checksum, refusal)) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
    }
}

/* ---- Uploads. `id` is the query that names a multipart upload.
 *
 * No listing shows an upload's parts, but they are billed. So before any is sent, the upload's id goes in a marker, a
 * small unfinished file whose path is `note`. Whoever removes a marker aborts the upload. Asking the server for open
 * uploads would need another right, would not say whose they are, and on MinIO works for one key at a time. */

char *s3_upload_query(const char *id)
{
    return g_string_free(g_string_append_uri_escaped(g_string_new("uploadId="), id, NULL, FALSE), FALSE);
}

/* A value that is unique to this upload. It goes in the object's metadata, so that we can tell our object from another
 * of the same name. */
static char *upload_tag(const RemoteUpload *upload)
{
    return aws_sha256(upload->note, strlen(upload->note));
}

static bool s3_begin(RemoteStorage *remote, RemoteUpload *upload, GError **error)
{
    S3Storage *s3 = (S3Storage *)remote;
    upload->note = atomic_file_hidden_path(upload->path);
    g_autofree char *tag = upload_tag(upload);
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers, g_strconcat(UPLOAD_TAG ":", tag, NULL));
    /* MD5 is the one kind that needs no announcing. */
    S3Checksum checksum = atomic_load(&s3->checksum);
    upload->checksum = (int)(checksum == S3_CHECKSUM_MD5 ? S3_CHECKSUM_AUTO : checksum);
    if (upload->checksum != S3_CHECKSUM_AUTO)
        g_ptr_array_add(headers, g_strconcat("x-amz-checksum-algorithm:", s3_checksum_names[checksum], NULL));
    S3Call call = { .method = "POST", .path = upload->path, .query = "uploads=", .headers = headers };
    g_autoptr(HttpReply) reply = call_to_create(s3, call, error);
    g_autoptr(xmlDoc) result = s3_parse_reply(reply, "InitiateMultipartUploadResult", error);
    if (!result)
        return false;
    g_autofree char *id = aws_xml_text(xmlDocGetRootElement(result), "UploadId");
    if (!id || !*id)
        return fail(error, ERROR_PROTOCOL, "the server gave the upload no id");
    upload->id = s3_upload_query(id);
    S3Call marker_call = { .path = upload->note, .body = id, .length = strlen(id) };
    g_autoptr(HttpReply) marked = send_put(s3, marker_call, NULL, NULL, error);
    return marked != NULL;
}

/* A receipt is what the request that completes the upload says of a part, after its number. */
static char *part_receipt(const char *etag, S3Checksum algorithm, const char *checksum)
{
    if (!checksum)
        return g_markup_printf_escaped("<ETag>%s</ETag>", etag);
    const char *name = s3_checksum_names[algorithm];
    return g_markup_printf_escaped("<ETag>%s</ETag><Checksum%s>%s</Checksum%s>", etag, name, checksum, name);
}

static bool s3_send(RemoteStorage *remote, RemoteUpload *upload, RemotePart *part, GError **error)
{
    if (part->index >= MAX_PARTS)
        return fail(error, ERROR_FAILED, "a file on S3 can be at most %d MB", MAX_PARTS * (PART_SIZE >> 20));
    g_autofree char *query = upload->id ? g_strdup_printf("partNumber=%u&%s", part->index + 1, upload->id) : NULL;
    S3Checksum algorithm = (S3Checksum)upload->checksum;
    g_autofree char *checksum = NULL;
    if (algorithm != S3_CHECKSUM_AUTO)
        checksum = s3_checksum_compute(algorithm, part->data, part->length);
    S3Call call = { .path = upload->path, .query = query, .body = part->data, .length = part->length };
    g_autoptr(HttpReply) reply = send_put((S3Storage *)remote, call, upload->id ? upload : NULL, checksum, error);
    if (!reply)
        return false;
    const char *etag = http_reply_header(reply, "etag");
    if (!etag || !g_utf8_validate(etag, -1, NULL))
        return fail(error, ERROR_PROTOCOL, "the reply has no ETag; is the endpoint that of the S3 API?");
    part->receipt = part_receipt(etag, algorithm, checksum);
    return true;
}

static bool is_in_place(S3Storage *s3, const RemoteUpload *upload)
{
    g_autoptr(HttpReply) reply = s3_call(s3, &(S3Call){ .method = "HEAD", .path = upload->path }, NULL);
    g_autofree char *tag = upload_tag(upload);
    return reply && g_strcmp0(http_reply_header(reply, UPLOAD_TAG), tag) == 0;
}

static bool s3_finish(RemoteStorage *remote, RemoteUpload *upload, GError **error)
{
    g_autoptr(GString) parts = g_string_new("<CompleteMultipartUpload>");
    for (guint i = 0; i < upload->receipts->len; i++) {
        const char *receipt = upload->receipts->pdata[i];
        g_string_append_printf(parts, "<Part><PartNumber>%u</PartNumber>%s</Part>", i + 1, receipt);
    }
    g_string_append(parts, "</CompleteMultipartUpload>");
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers, g_strdup("content-type:application/xml"));
    S3Call call = { .method = "POST",
                    .path = upload->path,
                    .query = upload->id,
                    .headers = headers,
                    .body = parts->str,
                    .length = parts->len,
                    .needs_body = true };
    g_autoptr(GError) fault = NULL;
    g_autoptr(HttpReply) reply = call_within_upload((S3Storage *)remote, call, &fault);
    g_autoptr(xmlDoc) result = s3_parse_reply(reply, "CompleteMultipartUploadResult", &fault);
    /* If an attempt worked and its reply was lost, the next finds no such upload. */
    if (result || (error_is(fault, ERROR_NOT_FOUND) && is_in_place((S3Storage *)remote, upload)))
        return s3_delete_if_there((S3Storage *)remote, upload->note, NULL, error);
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

static void s3_discard(RemoteStorage *remote, RemoteUpload *upload)
{
    if (s3_delete_if_there((S3Storage *)remote, upload->path, upload->id, NULL))
        s3_delete_if_there((S3Storage *)remote, upload->note, NULL, NULL);
}

const RemoteUploadSteps s3_upload_steps = {
    .part_size = PART_SIZE,
    .direct = true,
    .begin = s3_begin,
    .send = s3_send,
    .finish = s3_finish,
    .discard = s3_discard,
};
