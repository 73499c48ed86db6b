/* Opening contacts nothing, so the host names here are only text. */
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "storage/hdfs/hadoop.h"

/* Returns "URI via SERVER", or the error. `properties` is NAME=VALUE with spaces between. */
static char *resolve(const char *location, const char *properties)
{
    g_autoptr(GString) xml = g_string_new("<configuration>");
    g_auto(GStrv) words = g_strsplit_set(properties, " =", -1);
    for (char **word = words; *word; word += 2)
        g_string_append_printf(xml, "<property><name>%s</name><value>%s</value></property>", word[0], word[1]);
    g_string_append(xml, "</configuration>");
    g_autofree char *folder = g_dir_make_tmp("hadoop-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "hdfs-site.xml", NULL);
    assert_true(g_file_set_contents(path, xml->str, -1, NULL));

    g_unsetenv("HADOOP_TOKEN_FILE_LOCATION");
    g_autoptr(GError) error = NULL;
    g_autoptr(Storage) storage = storage_open(location, &(StorageSettings){ .hdfs.conf_dir = folder }, &error);
    assert_int_equal(g_remove(path) | g_rmdir(folder), 0);
    assert_true(storage || error_is(error, ERROR_USAGE));
    return storage ? g_strconcat(storage_uri(storage), " via ", storage_server(storage), NULL)
                   : g_strdup(error->message);
}

#define PLAIN "fs.defaultFS=hdfs://nn.invalid:8020/ dfs.namenode.http-address=0.0.0.0:50070"
#define HA                                                                                                             \
    "fs.defaultFS=hdfs://ns dfs.ha.namenodes.ns=a,b dfs.namenode.rpc-address.ns.a=a.invalid:8020 "                     \
    "dfs.namenode.rpc-address.ns.b=b.invalid:8020 dfs.namenode.http-address.ns.a=web.invalid:1"

static void namenodes_are_found_as_hadoop_finds_them(void **state G_GNUC_UNUSED)
{
    const char *cases[][3] = {
        { "hdfs:///x/", PLAIN, "hdfs://nn.invalid:8020/x via WebHDFS at http://nn.invalid:50070" },
        { "hdfs:/x", PLAIN, "hdfs://nn.invalid:8020/x via" },
        { "hdfs://NN.invalid/x", PLAIN, "at http://NN.invalid:50070" },
        { "hdfs://other.invalid:8020/x", PLAIN, "at http://other.invalid:9870" },
        { "hdfs:///x", PLAIN " dfs.http.policy=https_only", "at https://nn.invalid:9871" },
        { "hdfs:///x", HA, "hdfs://ns/x via WebHDFS at http://web.invalid:1 or http://b.invalid:9870" },
        { "swebhdfs://ns/x", HA, "swebhdfs://ns/x via WebHDFS at https://a.invalid:9871 or https://b.invalid:9871" },
        { "webhdfs://h.invalid:14000", "", "webhdfs://h.invalid:14000 via WebHDFS at http://h.invalid:14000" },
        { "hdfs://f.invalid:9/x",
          "dfs.nameservices=e,f dfs.namenode.rpc-address.f=f.invalid:9 dfs.namenode.http-address.f=f.invalid:7",
          "at http://f.invalid:7" },
        { "hdfs:///x", "fs.defaultFS=file:///", "names no NameNode" },
        { "hdfs:///x", "fs.defaultFS=hdfs://${missing}", "missing" },
        { "hdfs://ns/x", "dfs.ha.namenodes.ns=a", "has no valid address" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *result = resolve(cases[i][0], cases[i][1]);
        assert_contains(result, cases[i][2]);
    }
}

static void add_field(GString *file, const char *text)
{
    size_t length = strlen(text);
    if (length > 127)
        g_string_append_c(file, (char)-113);
    g_string_append(g_string_append_c(file, (char)length), text);
}

static GString *token_file(void)
{
    g_autofree char *long_identifier = g_strnfill(200, 'i');
    const char *fields[] = {
        "job",
        long_identifier,
        "password",
        "mapreduce.job",
        "127.0.0.1:8020",
        "other",
        "id",
        "password",
        "HDFS_DELEGATION_TOKEN",
        "127.0.0.11:8020",
        "ours",
        "\xfb\xff",
        "p",
        "HDFS_DELEGATION_TOKEN",
        "127.0.0.1:8020",
    };
    GString *file = g_string_new_len("HDTS\0\3", 6);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        add_field(file, fields[i]);
    return file;
}

static void only_the_clusters_own_token_is_taken(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) file = token_file();
    g_autofree char *token = NULL;
    assert_true(hadoop_token_find(file, (const char *[]){ "ha-hdfs:ns", NULL }, &token, NULL));
    assert_null(token);
    assert_true(hadoop_token_find(file, (const char *[]){ "127.0.0.1", NULL }, &token, NULL));
    assert_string_equal(token, "Avv_AXAVSERGU19ERUxFR0FUSU9OX1RPS0VODjEyNy4wLjAuMTo4MDIw");
}

static void damaged_token_files_are_refused_safely(void **state G_GNUC_UNUSED)
{
    const char *services[] = { "127.0.0.1", NULL };
    g_autoptr(GString) whole = token_file();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t length = 0; length < whole->len; length++) {
        g_autoptr(GString) cut = g_string_new_len(whole->str, (gssize)length);
        g_autoptr(GError) error = NULL;
        g_autofree char *token = NULL;
        assert_false(hadoop_token_find(cut, services, &token, &error));

        g_autoptr(GString) changed = g_string_new_len(whole->str, (gssize)whole->len);
        changed->str[length] = (char)g_rand_int(random);
        g_clear_error(&error);
        assert_true(hadoop_token_find(changed, services, &token, &error) != (error != NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(namenodes_are_found_as_hadoop_finds_them),
        cmocka_unit_test(only_the_clusters_own_token_is_taken),
        cmocka_unit_test(damaged_token_files_are_refused_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
