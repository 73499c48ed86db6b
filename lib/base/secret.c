#include "base/secret.h"

#include <pthread.h>

/* A random key is at least this long. */
enum { MIN_RANDOM_LENGTH = 20 };

/* A shorter fragment of a secret says too little about it to be hidden. */
enum { MIN_FRAGMENT_LENGTH = 3 };

typedef enum {
    SECRET_TERM,
    SECRET_KEY,
    DOUBTFUL_KEY,
    POINTER_KEY,
    CERTAIN_KEY,
    HARMLESS_VALUE,
    PLAIN_VALUE,
    ASSIGNMENT,
    SECRET_FORM,
    PATTERN_COUNT,
} Pattern;

/* All match in any letter case. The patterns for keys see them as words with dots between: fsApi_key is fs.Api.key. */
static const char *const pattern_texts[PATTERN_COUNT] = {
    /* These speak of a secret wherever they stand. */
    [SECRET_TERM] = "passw|pass.?phrase|pwd|secret|token|jwt|credential|bindpw|identified\\s+by"
                    "|(access|account|api|app|auth|encryption|license|master|private|shared|signing)[._-]?key",
    /* These mean a secret only in a key. */
    [SECRET_KEY] = "web\\.?hook|pass|pw\\b|\\b(sas|sig|creds?|jaas)\\b|\\bhttp\\.(header|cookie)\\.",
    /* These are as common in settings that are not secret, such as hive.skewjoin.key, so the value decides. */
    [DOUBTFUL_KEY] = "\\.keys?\\b|\\b(signature|authorization|cookie|salt|bearer|connection\\.?string)$",
    /* A key that ends in one of these says where a secret is or how it is used, and does not hold it. */
    [POINTER_KEY] =
        "\\.(provider|store|path|file|dir|location|binary|class|impl|type|algorithm|endpoint|exclude|enabled?"
        "|interval|lifetime|timeout|threshold|size)$",
    /* A key that ends in the name of a secret, or is of a family that adds an account's name after it. */
    [CERTAIN_KEY] = "(password|passwd|bindpw|secret|\\b(pass|pass\\.?phrase|pwd?|token|sig|jaas\\.config)"
                    "|\\b(secret|access|account|api|private|encryption)\\.?key)$"
                    "|^fs\\.azure\\.(account\\.key|sas|.*\\.secret)\\.(?!token\\.provider)",
    /* Nothing, a switch, or a reference to a variable. */
    [HARMLESS_VALUE] = "^(|true|false|\\$\\{[\\w.:]+\\})$",
    /* An amount with its unit, a Java class, or the other side of a join. */
    [PLAIN_VALUE] = "^(-?[0-9]{0,10}(\\.[0-9]+)?[a-z]{0,3}|(org|com|io)(\\.[a-z0-9_$]+){2,}|\\w+\\.\\w*key)$",
    /* The start of key=value, 'key' = 'value' or "key": "value". */
    [ASSIGNMENT] = "(?<![\\w.-])([\\w.-]++)(?:['\"`]?(?:=|[ \\t]++=>?[ \\t]*+)|\"[ \\t]*+:)(?:[ \\t]++(?=['\"]))?",
    /* Secrets that their form gives away. The secret is group 1. */
    [SECRET_FORM] = "(?|://([^\\s/@:\\[]*+:(?![0-9]+[/;,?#\\s])[^\\s;]{1,512})@" /* A login, but no host and port. */
                    "|\\bhttps?://([^\\s/@]++)@"
                    "|\\bjdbc:oracle:\\w+:([^\\s@]{1,512}+)@"
                    "|\\b(?:password|identified(?:\\s+with\\s+\\w+)?\\s+by)\\s+['\"]([^'\"]{1,512}+)"
                    "|\\b(?-i:Bearer|Basic|Negotiate) (?=[a-z]*+[0-9=._+/-]|[a-z]{16})([\\w+/=.~-]{8,}+)"
                    "|(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+)"
                    "|(?<![\\w-])(?-i:(eyJ[\\w-]{8,}+\\.[\\w.-]++" /* A JSON web token, and vendors' keys. */
                    "|(?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|AIza)[\\w-]{16,}+)))",
};

static GRegex *patterns[PATTERN_COUNT];

static void compile_patterns(void)
{
    for (int i = 0; i < PATTERN_COUNT; i++)
        patterns[i] = g_regex_new(pattern_texts[i], G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

static const GRegex *get_pattern(Pattern pattern)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_patterns);
    return patterns[pattern];
}

static bool matches(Pattern pattern, const char *text)
{
    return g_regex_match(get_pattern(pattern), text, 0, NULL);
}

/* ---- Keys */

static char *split_words(const char *key)
{
    GString *words = g_string_new(NULL);
    for (const char *at = key; *at; at++) {
        g_string_append_c(words, g_ascii_isalnum(*at) ? *at : '.');
        if (g_ascii_islower(at[0]) && g_ascii_isupper(at[1]))
            g_string_append_c(words, '.');
    }
    return g_string_free(words, false);
}

static SecretRisk risk_by_key(const char *key, const char *value)
{
    g_autofree char *words = split_words(key);
    bool suspect = matches(SECRET_TERM, key) || matches(SECRET_KEY, words) ||
                   (matches(DOUBTFUL_KEY, words) && !matches(PLAIN_VALUE, value) && !matches(HARMLESS_VALUE, value));
    if (!suspect)
        return SECRET_NONE;
    if (matches(HARMLESS_VALUE, value))
        return SECRET_POSSIBLE;
    if (matches(CERTAIN_KEY, words))
        return SECRET_CERTAIN;
    return matches(POINTER_KEY, words) ? SECRET_POSSIBLE : SECRET_LIKELY;
}

/* ---- Secrets inside free text */

/* Sets the bytes of `hidden` at which `text` has a secret of a known form to its SecretRisk. */
static void mark_forms(const char *text, char *hidden)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(get_pattern(SECRET_FORM), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 1, &start, &end);
        memset(hidden + start, SECRET_CERTAIN, (size_t)(end - start));
    }
}

/* The length of the value at *value, which is moved past an opening quote or brace. */
static size_t measure_value(const char **value)
{
    if (**value != '\'' && **value != '"' && **value != '{')
        return strcspn(*value, " \t\r\n;&'\"");
    int closing = **value == '{' ? '}' : **value;
    const char *end = ++*value;
    if (g_ascii_isspace(*end)) /* The quote closes something else, as in: "password=" is not a key. */
        return 0;
    while (*end && (*end != closing || end[1] == closing)) {
        bool is_doubled_quote = *end == closing;
        bool is_escape = *end == '\\' && closing != '}' && end[1];
        end += is_doubled_quote || is_escape ? 2 : 1;
    }
    return (size_t)(end - *value);
}

/* The same for the values of secret keys. A value can hold settings of its own, as JVM options and URLs do, so the
 * search goes on inside those that are not secret. */
static void mark_assignments(const char *text, char *hidden)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(get_pattern(ASSIGNMENT), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *key = g_match_info_fetch(match, 1);
        if (hidden[start] || risk_by_key(key, "any value") < SECRET_LIKELY)
            continue;
        const char *value_start = text + end;
        size_t length = measure_value(&value_start);
        g_autofree char *value = g_strndup(value_start, length);
        SecretRisk risk = risk_by_key(key, value);
        if (risk >= SECRET_LIKELY)
            memset(hidden + (value_start - text), (int)risk, length);
    }
}

/* A byte for each of the text's, and one for its end: the risk of the secret that it lies in, or 0. */
static char *mark_secrets(const char *text)
{
    char *hidden = g_malloc0(strlen(text) + 1);
    mark_assignments(text, hidden);
    mark_forms(text, hidden);
    return hidden;
}

/* A short password such as "hive" is not looked for inside longer words, where hiding it would give it away. */
static void mark_known(const char *text, const char *secret, char *hidden)
{
    size_t length = strlen(secret);
    for (const char *at = text; length && (at = strstr(at, secret)); at += length) {
        bool inside_word = (at > text && g_ascii_isalnum(at[-1])) || g_ascii_isalnum(at[length]);
        if (length >= 8 || !inside_word)
            memset(hidden + (at - text), SECRET_CERTAIN, length);
    }
}

/* The text without what a server may change as it quotes it: letter case, backslashes and padding. */
static char *fold(const char *text, size_t length)
{
    GString *folded = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\\')
            g_string_append_c(folded, g_ascii_tolower(text[i]));
    }
    return g_strstrip(g_string_free(folded, false));
}

static bool has_fragment(const char *secret, const char *fragment)
{
    size_t length = strlen(fragment);
    for (const char *at = secret; length >= MIN_FRAGMENT_LENGTH && (at = strstr(at, fragment)); at++) {
        if ((at == secret || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[length]))
            return true;
    }
    return false;
}

/* A server that reads the secret abc/def as SQL complains of its tokens: cannot recognize input near 'abc' '/' 'def'.
 */
static void mark_quoted_fragments(const char *text, const char *secret, char *hidden)
{
    g_autofree char *folded = fold(secret, strlen(secret));
    /* A stray apostrophe may come first, so every quote is tried as an opening one. */
    for (const char *quote = text; (quote = strpbrk(quote, "'\"`")); quote++) {
        const char *start = quote + 1, *end = strchr(start, *quote);
        if (!end)
            continue;
        g_autofree char *fragment = fold(start, (size_t)(end - start));
        if (has_fragment(folded, fragment))
            memset(hidden + (start - text), SECRET_CERTAIN, (size_t)(end - start));
    }
}

static void collect(GPtrArray *secrets, const char *text, SecretRisk least)
{
    g_autofree char *hidden = mark_secrets(text);
    for (size_t at = 0; text[at];) {
        size_t length = 0;
        while ((SecretRisk)hidden[at + length] >= least)
            length++;
        if (length)
            g_ptr_array_add(secrets, g_strndup(text + at, length));
        at += MAX(length, 1);
    }
}

void secret_collect(GPtrArray *secrets, const char *text)
{
    collect(secrets, text, SECRET_LIKELY);
}

void secret_collect_certain(GPtrArray *secrets, const char *text)
{
    collect(secrets, text, SECRET_CERTAIN);
}

char *secret_mask(const char *text, const GPtrArray *known)
{
    g_autofree char *hidden = mark_secrets(text);
    for (guint i = 0; known && i < known->len; i++) {
        mark_known(text, known->pdata[i], hidden);
        mark_quoted_fragments(text, known->pdata[i], hidden);
    }
    GString *masked = g_string_new(NULL);
    for (size_t at = 0; text[at]; at++) {
        if (!hidden[at])
            g_string_append_c(masked, text[at]);
        else if (!hidden[at + 1])
            g_string_append(masked, SECRET_HIDDEN);
    }
    return g_string_free(masked, false);
}

static SecretRisk risk_inside(const char *text)
{
    g_autofree char *hidden = mark_secrets(text);
    SecretRisk risk = SECRET_NONE;
    for (size_t at = 0; text[at]; at++)
        risk = MAX(risk, (SecretRisk)hidden[at]);
    return risk;
}

/* Names change between digits, small letters and capitals a few times. A random key does at every second character. */
static bool looks_random(const char *word, size_t length)
{
    size_t changes = 0;
    for (size_t i = 1; i < length; i++) {
        char before = word[i - 1], after = word[i];
        if (g_ascii_isalnum(before) && g_ascii_isalnum(after))
            changes += g_ascii_isdigit(before) != g_ascii_isdigit(after) ||
                       (g_ascii_islower(before) && g_ascii_isupper(after));
    }
    return length >= MIN_RANDOM_LENGTH && 4 * changes >= length;
}

static bool has_random_word(const char *text)
{
    while (*text) {
        size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/_~-");
        if (looks_random(text, length))
            return true;
        text += MAX(length, 1);
    }
    return false;
}

bool secret_in_text(const char *text)
{
    return matches(SECRET_TERM, text) || risk_inside(text) != SECRET_NONE || has_random_word(text);
}

/* ---- Settings */

static SecretRisk risk_by_value(const char *value)
{
    SecretRisk risk = risk_inside(value);
    if (risk != SECRET_NONE)
        return risk;
    const char *scheme = strstr(value, "://");
    bool may_have_login = scheme && strchr(scheme, '@');
    bool has_arguments = strpbrk(value, "= ") != NULL;
    bool may_have_secret = has_arguments && risk_by_key(value, "") != SECRET_NONE;
    return may_have_login || may_have_secret || has_random_word(value) ? SECRET_POSSIBLE : SECRET_NONE;
}

SecretRisk secret_risk(const char *key, const char *value)
{
    SecretRisk by_key = risk_by_key(key, value), by_value = risk_by_value(value);
    return MAX(by_key, by_value);
}

const char *secret_show(const char *key, const char *value)
{
    return secret_risk(key, value) == SECRET_NONE ? value : SECRET_HIDDEN;
}

void secret_collect_setting(GPtrArray *secrets, const char *key, const char *value)
{
    if (risk_by_key(key, value) >= SECRET_LIKELY || has_random_word(value))
        g_ptr_array_add(secrets, g_strdup(value));
    secret_collect(secrets, value);
}
