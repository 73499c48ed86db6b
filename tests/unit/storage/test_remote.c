/* The order in which uploads take their steps, on a back end that only counts, under many threads. */
#include "tests/unit/unit.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "storage/remote.h"

enum { PART_SIZE = 16, FILES = 300, LONGEST_FILE = 10 * PART_SIZE, WRITERS = 4, CONNECTIONS = 8 };

typedef struct {
    int64_t size;
    bool abandoned;
    atomic_llong sent;
    atomic_int begun, finished, discarded;
    atomic_bool committed, appeared;
    bool earlier[FILES]; /* the files that must appear before this one */
} Trace;

typedef struct {
    RemoteStorage remote;
    RemoteUploadSteps steps;
    size_t failing; /* the file whose last part is refused */
    Trace traces[FILES];
    atomic_int faults; /* cmocka's assertions belong to the main thread */
} Fake;

static Trace *trace_of(RemoteStorage *remote, const RemoteUpload *upload)
{
    return &((Fake *)remote)->traces[g_ascii_strtoull(upload->path, NULL, 10)];
}

static void expect(RemoteStorage *remote, bool holds)
{
    ((Fake *)remote)->faults += !holds;
}

static void appear(RemoteStorage *remote, Trace *trace)
{
    for (size_t i = 0; i < FILES; i++)
        expect(remote, !trace->earlier[i] || ((Fake *)remote)->traces[i].appeared);
    trace->appeared = true;
}

static bool fake_begin(RemoteStorage *remote, RemoteUpload *upload, GError **error G_GNUC_UNUSED)
{
    g_usleep(200);
    trace_of(remote, upload)->begun++;
    upload->id = g_strdup("id");
    return true;
}

static bool fake_send(RemoteStorage *remote, RemoteUpload *upload, RemotePart *part, GError **error)
{
    Fake *fake = (Fake *)remote;
    Trace *trace = trace_of(remote, upload);
    g_usleep((gulong)(part->index * 7919 % 300));
    expect(remote, trace->begun == (trace->size > PART_SIZE));
    expect(remote, !fake->steps.in_order || trace->sent == part->offset);
    for (size_t i = 0; i < part->length; i++)
        expect(remote, part->data[i] == (char)(part->offset + (int64_t)i));
    if (part->last && (size_t)(trace - fake->traces) == fake->failing)
        return (error_set(error, ERROR_FAILED, "refused"), false);
    trace->sent += (int64_t)part->length;
    if (!trace->begun && part->last)
        appear(remote, trace);
    part->receipt = g_strdup_printf("%u", part->index);
    return true;
}

static bool fake_finish(RemoteStorage *remote, RemoteUpload *upload, GError **error G_GNUC_UNUSED)
{
    Trace *trace = trace_of(remote, upload);
    expect(remote, trace->sent == trace->size && upload->size == trace->size && !trace->abandoned);
    for (guint i = 0; i < upload->receipts->len; i++)
        expect(remote, g_ascii_strtoull(upload->receipts->pdata[i], NULL, 10) == i);
    trace->finished++;
    appear(remote, trace);
    return true;
}

static void fake_discard(RemoteStorage *remote, RemoteUpload *upload)
{
    trace_of(remote, upload)->discarded++;
}

static const StorageDriver driver = {
    .create = remote_create,
    .write = remote_write,
    .commit = remote_commit,
    .release = remote_release,
    .flush = remote_flush,
    .fence = remote_fence,
};

static bool write_file(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    Fake *fake = context;
    Trace *trace = &fake->traces[task];
    g_autofree char *path = g_strdup_printf("%zu", task);
    g_autoptr(StorageSink) sink = storage_create(&fake->remote.base, path, error);
    char bytes[LONGEST_FILE];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)i;
    size_t half = (size_t)trace->size / 2;
    if (!storage_sink_write(sink, bytes, half, error) ||
        !storage_sink_write(sink, bytes + half, (size_t)trace->size - half, error))
        return false;
    if (trace->abandoned)
        return true;
    for (size_t i = 0; (task % 10 == 3 || task % 10 == 7) && i < FILES; i++)
        trace->earlier[i] = fake->traces[i].committed;
    sink->follows = task % 10 == 3;
    if (task % 10 == 7)
        storage_fence(&fake->remote.base);
    if (!storage_sink_commit(sink, error) || (task % 10 == 0 && !storage_flush(&fake->remote.base, error)))
        return false;
    trace->committed = true;
    expect(&fake->remote, task % 10 != 0 || (trace->sent == trace->size && trace->finished == trace->begun));
    return true;
}

static bool write_files(bool in_order, size_t failing, GError **error)
{
    g_autofree Fake *fake = g_new0(Fake, 1);
    fake->remote.base = (Storage){ .driver = &driver, .uri = "fake:" };
    fake->steps = (RemoteUploadSteps){ .part_size = PART_SIZE,
                                       .in_order = in_order,
                                       .direct = true,
                                       .begin = fake_begin,
                                       .send = fake_send,
                                       .finish = fake_finish,
                                       .discard = fake_discard };
    fake->failing = failing;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)failing);
    for (size_t i = 0; i < FILES; i++) {
        fake->traces[i].size = g_rand_int_range(random, 0, LONGEST_FILE + 1);
        fake->traces[i].abandoned = i != failing && g_rand_int_range(random, 0, 8) == 0;
    }
    StorageSettings settings = { .connections = CONNECTIONS };
    HttpSettings http = remote_http_settings(&settings);
    assert_true(remote_start(&fake->remote, &settings, &http, &fake->steps, NULL));
    bool written = pool_run(WRITERS, FILES, write_file, fake, error) && storage_flush(&fake->remote.base, error);
    remote_stop(&fake->remote);
    http_client_free(fake->remote.http);

    assert_int_equal(fake->faults, 0);
    for (const Trace *trace = fake->traces; trace < fake->traces + FILES; trace++) {
        assert_int_equal(trace->finished + trace->discarded, trace->begun);
        assert_true(!written || trace->abandoned || (trace->sent == trace->size && !trace->discarded));
    }
    return written;
}

static void every_committed_file_arrives_whole_and_in_its_turn(void **state G_GNUC_UNUSED)
{
    assert_true(write_files(false, FILES, NULL));
    assert_true(write_files(true, FILES, NULL));
}

static void a_failure_is_reported_and_leaves_no_upload_open(void **state G_GNUC_UNUSED)
{
    for (size_t failing = 0; failing < FILES; failing += 23) {
        g_autoptr(GError) error = NULL;
        assert_false(write_files(failing % 2, failing, &error));
        g_autofree char *expected = g_strdup_printf("cannot write fake:/%zu: refused", failing);
        assert_string_equal(error->message, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_committed_file_arrives_whole_and_in_its_turn),
        cmocka_unit_test(a_failure_is_reported_and_leaves_no_upload_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
