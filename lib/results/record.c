#include "results/record.h"

#include "base/file.h"
#include "runner/rows.h"
#include "runner/secrets.h"

enum { MAX_RECORD_BYTES = 1 << 30 };

Record *record_new(const char *folder, json_t *head)
{
    Record *record = g_rc_box_new(Record);
    *record =
        (Record){ g_strdup(folder), head, g_array_new(false, false, sizeof(Execution)), g_string_chunk_new(4096) };
    return record;
}

static void clear_record(void *pointer)
{
    Record *record = pointer;
    g_free(record->folder);
    json_decref(record->head);
    g_array_unref(record->executions);
    g_string_chunk_free(record->strings);
}

void record_unref(Record *record)
{
    if (record)
        g_rc_box_release_full(record, clear_record);
}

Execution *record_add(Record *record, const Execution *execution)
{
    g_array_append_vals(record->executions, execution, 1);
    Execution *copy = record_execution(record, record->executions->len - 1);
    execution_keep_texts(copy, record->strings);
    return copy;
}

static bool read_execution(Scan *scan, Record *record)
{
    Execution execution;
    if (record->executions->len == RECORD_MAX_EXECUTIONS || !execution_read(&execution, scan, record->strings))
        return false;
    g_array_append_val(record->executions, execution);
    return true;
}

static bool read_member(Scan *scan, GString *key, void *context)
{
    Record *record = context;
    if (!g_str_equal(key->str, "executions"))
        return json_object_set_new(record->head, key->str, scan_value(scan)) == 0;
    if (!scan_take(scan, "["))
        return false;
    for (bool first = true; !scan_take(scan, "]"); first = false) {
        if (!(first || scan_take(scan, ",")) || !read_execution(scan, record))
            return false;
    }
    return true;
}

static const json_t *sweep_of(const Record *record)
{
    return json_object_get(json_object_get(record->head, "plan"), "sweep");
}

static bool read_record(Record *record, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_RECORD_BYTES, error);
    if (!text)
        return false;
    Scan scan = { text, text + strlen(text) };
    bool whole = scan_object(&scan, read_member, record) && scan_ended(&scan);
    const json_t *head = record->head;
    if (member_is(head, "kind", RECORD_KIND) && member_count(head, "version") > RECORD_VERSION)
        return fail(error, ERROR_USAGE, "%s has version %d, and this mr3ctl reads only up to %d; use a newer mr3ctl",
                    path, member_count(head, "version"), RECORD_VERSION);
    if (!whole) {
        int line = 1;
        for (const char *at = text; at < scan.at; at++)
            line += *at == '\n';
        return fail(error, ERROR_USAGE, "%s:%d: the record is damaged here; mend it, or restore it", path, line);
    }
    return (member_is(head, "kind", RECORD_KIND) && json_is_array(json_object_get(head, "statements")) &&
            json_array_size(json_object_get(sweep_of(record), "values")) <= RECORD_MAX_SWEEP_VALUES) ||
           fail(error, ERROR_USAGE, "%s is not the record of a run of mr3ctl", path);
}

/* A last line with no end was cut off by a kill or a full disk, and its statement counts as not run. */
static bool read_journal(Record *record, const char *path, GError **error)
{
    g_autoptr(GString) journal = file_read(path, MAX_RECORD_BYTES, error);
    if (!journal)
        return false;
    g_array_set_size(record->executions, 0);
    int number = 1;
    for (const char *line = journal->str, *end; (end = strchr(line, '\n')); line = end + 1, number++) {
        Scan scan = { line, end };
        if (!scan_ended(&scan) && !(read_execution(&scan, record) && scan_ended(&scan)))
            return fail(error, ERROR_USAGE, "%s:%d: this line is damaged; delete it to have its statement run again",
                        path, number);
    }
    return true;
}

Record *record_load(const char *folder, GError **error)
{
    g_autoptr(Record) record = record_new(folder, json_object());
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    g_autofree char *journal = g_build_filename(folder, RECORD_JOURNAL, NULL);
    bool read = read_record(record, path, error) &&
                (!g_file_test(journal, G_FILE_TEST_EXISTS) || read_journal(record, journal, error));
    secrets_hide_in_record(record);
    return read ? g_steal_pointer(&record) : NULL;
}

GString *record_render(const Record *record)
{
    g_autofree char *head = json_dumps(record->head, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    GString *text = g_string_new_len(head, (gssize)(strlen(head) - strlen("\n}")));
    g_string_append(text, ",\n \"executions\": [");
    for (guint i = 0; i < record->executions->len; i++)
        execution_append_json(g_string_append(text, i ? ",\n  " : "\n  "), record_execution(record, i));
    return g_string_append(text, "\n ]\n}\n");
}

/* With one key a variant is named by its value, and with several by all their assignments. */
static Record *take_variant(const Record *record, size_t index, const char *name)
{
    const char *key = member_text(sweep_of(record), "key");
    json_t *head = json_copy(record->head), *settings = json_object();
    if (*key)
        member_set_text(settings, key, name);
    json_object_update(settings, json_array_get(json_object_get(head, "variant_settings"), index));
    json_object_update_missing(settings, json_object_get(head, "settings"));
    json_object_set_new(head, "settings", settings);
    json_object_set_new(head, "label", *key ? json_sprintf("%s=%s", key, name) : json_string(name));
    Record *variant = record_new(record->folder, head);
    for (guint i = 0; i < record->executions->len; i++) {
        if (g_strcmp0(record_execution(record, i)->variant, name) == 0)
            record_add(variant, record_execution(record, i));
    }
    return variant;
}

void record_split(Record *record, GPtrArray *records)
{
    guint before = records->len;
    size_t i;
    json_t *value;
    json_array_foreach (json_object_get(sweep_of(record), "values"), i, value) {
        if (json_is_string(value))
            g_ptr_array_add(records, take_variant(record, i, json_string_value(value)));
    }
    if (records->len == before)
        g_ptr_array_add(records, g_rc_box_acquire(record));
}

char *record_rows_path(const Record *record, const Execution *execution)
{
    g_autofree char *file = g_strdelimit(g_strdup_printf("%s.%s.tsv", execution->name, execution->digest), "/", '_');
    return g_build_filename(record->folder, "rows", file, NULL);
}

char *record_read_rows(const Record *record, const Execution *execution)
{
    g_autofree char *path = record_rows_path(record, execution);
    g_autoptr(GString) bytes = file_read(path, 2 * (size_t)ROWS_MAX_KEPT_BYTES, NULL);
    if (!bytes)
        return NULL;
    /* Values have their own returns escaped, so these are from a checkout on Windows. */
    char *to = bytes->str;
    for (const char *from = to; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
    }
    *to = '\0';
    return rows_have_digest(bytes->str, execution->digest) ? g_string_free(g_steal_pointer(&bytes), false) : NULL;
}
