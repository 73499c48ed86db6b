#include "hive/site/site.h"

#include <libxml/parser.h>

#include "base/file.h"

/* Hadoop stops at 20 substitutions too. */
enum { SIZE_LIMIT_MB = 8, SIZE_LIMIT = SIZE_LIMIT_MB << 20, SUBSTITUTION_LIMIT = 20 };
enum { INCLUDE_DEPTH_LIMIT = 8, INCLUDE_LIMIT = 256 };

#define DEPTH_LIMIT 255 /* of elements; libxml2's own */

struct Site {
    GHashTable *properties; /* from the files */
    GHashTable *defined;    /* from site_define, and as env.NAME from site_define_variable */
    GHashTable *finals;     /* the names that no later file may change */

    /* Totals for the file that is being read, with all that it includes. */
    unsigned includes;
    size_t bytes;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

static GHashTable *string_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

Site *site_new(void)
{
    Site *site = g_new(Site, 1);
    *site = (Site){ .properties = string_table_new(), .defined = string_table_new(), .finals = string_table_new() };
    site_define(site, "user.name", g_get_user_name());
    site_define(site, "user.home", g_get_home_dir());
    return site;
}

void site_free(Site *site)
{
    if (!site)
        return;
    g_hash_table_unref(site->properties);
    g_hash_table_unref(site->defined);
    g_hash_table_unref(site->finals);
    g_free(site);
}

void site_define(Site *site, const char *name, const char *value)
{
    g_hash_table_insert(site->defined, g_strdup(name), g_strdup(value));
}

void site_define_variable(Site *site, const char *name, const char *value)
{
    g_hash_table_insert(site->defined, g_strconcat("env.", name, NULL), g_strdup(value));
}

const char *site_raw(const Site *site, const char *name)
{
    const char *defined = g_hash_table_lookup(site->defined, name);
    return defined ? defined : g_hash_table_lookup(site->properties, name);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char **site_names(const Site *site)
{
    guint count;
    const char **names = (const char **)g_hash_table_get_keys_as_array(site->properties, &count);
    qsort((void *)names, count, sizeof *names, compare_names);
    return names;
}

/* ---- Reading files */

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && g_str_equal((const char *)node->name, name);
}

/* Finds the last child of that name, which is the one that Hadoop uses. */
static const xmlNode *find_child(const xmlNode *parent, const char *name)
{
    const xmlNode *child = parent->last;
    while (child && !is_element(child, name))
        child = child->prev;
    return child;
}

/* Hadoop takes each field as a child element or as an attribute. */
static char *read_field(const xmlNode *node, const char *name)
{
    const xmlNode *child = find_child(node, name);
    xmlChar *text = child ? xmlNodeGetContent(child) : xmlGetProp(node, (const xmlChar *)name);
    char *copy = g_strdup((const char *)text);
    xmlFree(text);
    return copy;
}

static void read_property(Site *site, const xmlNode *node)
{
    g_autofree char *name = read_field(node, "name");
    g_autofree char *value = read_field(node, "value");
    g_autofree char *final = read_field(node, "final");
    if (!name || g_hash_table_contains(site->finals, g_strstrip(name)))
        return;
    if (final && g_str_equal(g_strstrip(final), "true"))
        g_hash_table_insert(site->finals, g_strdup(name), NULL);
    if (value && *value)
        g_hash_table_insert(site->properties, g_steal_pointer(&name), g_steal_pointer(&value));
}

static bool read_file(Site *site, const char *path, unsigned depth, GError **error);
static bool read_children(Site *site, const xmlNode *parent, const char *path, unsigned depth, GError **error);

static bool read_include(Site *site, const xmlNode *node, const char *path, unsigned depth, GError **error)
{
    g_autofree char *href = read_field(node, "href");
    g_autofree char *local = href && g_uri_peek_scheme(href) ? g_filename_from_uri(href, NULL, NULL) : g_strdup(href);
    if (!local)
        return fail(error, ERROR_USAGE, "%s:%d: an include must name a local file in href", path, node->line);
    if (depth == INCLUDE_DEPTH_LIMIT || ++site->includes > INCLUDE_LIMIT)
        return fail(error, ERROR_USAGE, "%s:%d: includes go over %d deep or %d in all; does a file include itself?",
                    path, node->line, INCLUDE_DEPTH_LIMIT, INCLUDE_LIMIT);

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *target = g_path_is_absolute(local) ? g_strdup(local) : g_build_filename(folder, local, NULL);
    const xmlNode *fallback = find_child(node, "fallback");
    if (fallback && !g_file_test(target, G_FILE_TEST_EXISTS))
        return read_children(site, fallback, path, depth, error);
    return read_file(site, target, depth + 1, error);
}

/* Hadoop finds a property inside any element. */
static bool read_children(Site *site, const xmlNode *parent, const char *path, unsigned depth, GError **error)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (is_element(node, "property"))
            read_property(site, node);
        if (is_element(node, "include")) {
            if (!read_include(site, node, path, depth, error))
                return false;
        } else if (node->type == XML_ELEMENT_NODE && !read_children(site, node, path, depth, error)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    int line;
    const char *cause;
} Fault;

static void note_fault(xmlParserCtxt *parser, int line, const char *cause)
{
    Fault *fault = parser->_private;
    if (!fault->cause)
        *fault = (Fault){ .line = line, .cause = cause };
}

/* libxml2's own messages quote the text, which may be a password. */
static const char *explain(int code)
{
    switch (code) {
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
    case XML_ERR_UNDECLARED_ENTITY:
    case XML_WAR_UNDECLARED_ENTITY:
    case XML_ERR_NAME_REQUIRED:
        return "there is a bare & or <; write & as &amp; and < as &lt;";
    case XML_ERR_TAG_NAME_MISMATCH:
    case XML_ERR_TAG_NOT_FINISHED:
        return "a tag is not closed, or is closed by another name";
    case XML_ERR_RESERVED_XML_NAME:
        return "nothing may come before <?xml, not even a blank line";
    case XML_ERR_INVALID_CHAR:
        return "a character is not valid; save the file as UTF-8";
    case XML_I18N_CONV_FAILED:
    case XML_ERR_INVALID_ENCODING:
    case XML_ERR_UNSUPPORTED_ENCODING:
        return "the file is not in the encoding that its first line names; make both UTF-8";
    case XML_NS_ERR_UNDEFINED_NAMESPACE:
        return "a prefix is not declared; for xi:include, add xmlns:xi=\"http://www.w3.org/2001/XInclude\"";
    case XML_ERR_DOCUMENT_EMPTY:
        return "the file is empty or is not XML";
    default:
        return "this is not well-formed XML";
    }
}

/* Even an error that libxml2 recovers from counts, since it then leaves text out. `details` is untyped because its type
 * gained a const in libxml2 2.12. */
static void on_error(void *context, const void *details)
{
    const xmlError *fault = details;
    /* The code for this differs between versions. */
    bool deep = fault->message && g_str_has_prefix(fault->message, "Excessive depth");
    if (fault->level >= XML_ERR_ERROR)
        note_fault(context, fault->line,
                   deep ? "elements are nested over " G_STRINGIFY(DEPTH_LIMIT) " deep" : explain(fault->code));
}

static void on_entity(void *context, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED int type,
                      G_GNUC_UNUSED const xmlChar *public_id, G_GNUC_UNUSED const xmlChar *system_id,
                      G_GNUC_UNUSED xmlChar *content)
{
    xmlParserCtxt *parser = context;
    note_fault(parser, parser->input->line, "entities are not read; write the value in place");
    xmlStopParser(parser);
}

static bool read_file(Site *site, const char *path, unsigned depth, GError **error)
{
    g_autoptr(GString) text = file_read(path, SIZE_LIMIT, error);
    if (!text)
        return false;
    if ((site->bytes += text->len) > SIZE_LIMIT)
        return fail(error, ERROR_USAGE, "with %s, the included files go over the limit of %d MiB in all", path,
                    SIZE_LIMIT_MB);

    Fault fault = { 0 };
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    parser->_private = &fault;
    parser->sax->serror = (xmlStructuredErrorFunc)on_error;
    parser->sax->entityDecl = on_entity;
    /* Faults of conversion come with no parser, and would be printed with the bytes around them. */
    xmlSetStructuredErrorFunc(parser, (xmlStructuredErrorFunc)on_error);
    g_autoptr(xmlDoc) document = xmlCtxtReadMemory(parser, text->str, (int)text->len, NULL, NULL, XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (fault.cause || !document)
        return fail(error, ERROR_USAGE, "%s:%d: %s", path, MAX(fault.line, 1),
                    fault.cause ? fault.cause : explain(XML_ERR_DOCUMENT_EMPTY));

    const xmlNode *root = xmlDocGetRootElement(document);
    if (!is_element(root, "configuration") && !(depth > 0 && is_element(root, "property")))
        return fail(error, ERROR_USAGE, "%s:%d: the outermost element must be <configuration>", path, root->line);
    return read_children(site, root->parent, path, depth, error);
}

bool site_read(Site *site, const char *path, GError **error)
{
    site->includes = 0;
    site->bytes = 0;
    return read_file(site, path, 0, error);
}

/* ---- Expanding ${...} */

static const char *variable_value(const Site *site, const char *name)
{
    g_autofree char *key = g_strconcat("env.", name, NULL);
    const char *defined = g_hash_table_lookup(site->defined, key);
    return defined ? defined : g_getenv(name);
}

/* The result points into the site, the environment or `reference`. */
static const char *resolve(const Site *site, const char *reference)
{
    if (!g_str_has_prefix(reference, "env."))
        return site_raw(site, reference);
    const char *variable = reference + strlen("env.");
    const char *dash = strchr(variable, '-');
    if (!dash)
        return variable_value(site, variable);

    bool replaces_empty = dash[-1] == ':';
    g_autofree char *name = g_strndup(variable, (size_t)(dash - variable) - replaces_empty);
    const char *value = variable_value(site, name);
    return !value || (replaces_empty && !*value) ? dash + 1 : value;
}

/* Fills references, innermost first, up to one that has no value; *unknown then names it. */
static bool expand(const Site *site, const char *name, char **value, char **unknown, GError **error)
{
    *value = NULL;
    if (!site_raw(site, name))
        return true;
    g_autoptr(GRegex) pattern = g_regex_new("\\$\\{([^}$ ]+)\\}", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) text = g_string_new(site_raw(site, name));
    for (unsigned round = 0; round <= SUBSTITUTION_LIMIT && text->len <= SIZE_LIMIT; round++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *reference = g_regex_match(pattern, text->str, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
        const char *replacement = reference ? resolve(site, reference) : NULL;
        if (!replacement) {
            *unknown = g_steal_pointer(&reference);
            *value = g_strdup(text->str);
            return true;
        }
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_insert(g_string_erase(text, start, end - start), start, replacement);
    }
    return fail(error, ERROR_USAGE, "%s needs over %d substitutions of ${...}, or %d MiB; does it refer to itself?",
                name, SUBSTITUTION_LIMIT, SIZE_LIMIT_MB);
}

bool site_get(const Site *site, const char *name, char **value, GError **error)
{
    g_autofree char *unknown = NULL;
    if (!expand(site, name, value, &unknown, error))
        return false;
    if (unknown) {
        g_clear_pointer(value, g_free);
        return fail(error, ERROR_USAGE, "%s uses ${%s}, which has no value; set that %s", name, unknown,
                    g_str_has_prefix(unknown, "env.") ? "environment variable" : "property");
    }
    if (*value)
        g_strstrip(*value);
    return true;
}

bool site_get_secret(const Site *site, const char *name, char **value, GError **error)
{
    g_autofree char *unknown = NULL;
    return expand(site, name, value, &unknown, error);
}
