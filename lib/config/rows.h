/* Shorthands for the option tables in this folder; nothing outside it includes them. Each table defines SECTION as its
 * struct. */
#pragma once

#include "config/config.h"

/* clang-format off */
#define AT(field) .offset = offsetof(SECTION, field)
#define TEXT(path, field) .key = (path), AT(field)
#define SECRET(path, field) .key = (path), AT(field), .secret = true
#define STACK_SECRET(path, field) SECRET(path, field), .takes_reference = true
#define FILE_PATH(path, field) .key = (path), .type = OPTION_PATH, AT(field)
#define FLAG(path, field) .key = (path), .type = OPTION_FLAG, AT(field)
#define WORDS(path, field) .key = (path), .type = OPTION_WORDS, AT(field)
#define PAIRS(path, field) .key = (path), .type = OPTION_PAIRS, AT(field)
#define INTEGER(path, field, low, high) .key = (path), .type = OPTION_INTEGER, AT(field), .min = (low), .max = (high)
#define NUMBER(path, field, low, high) .key = (path), .type = OPTION_NUMBER, AT(field), .min = (low), .max = (high)
#define PORT(path, field) INTEGER(path, field, 0, 65535)
#define CHOICE(path, field, ...) \
    .key = (path), .type = OPTION_CHOICE, AT(field), .choices = (const char *const[]){ __VA_ARGS__, NULL }

enum { MAX_CORES = 1024, MAX_MEMORY_MB = 16 * 1024 * 1024, MAX_COUNT = 100000 };

/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a field's name. */
#define LABEL_ROWS(path, field, what) \
    { TEXT(path ".key", field.key), .help = what ": its key" }, \
    { TEXT(path ".value", field.value), .help = what ": its value" }

#define SIZE_ROWS(path, field, whose, cores, megabytes, least_megabytes, optional) \
    { NUMBER(path ".cpu", field.cpu, 0.01, MAX_CORES), .fallback = (cores), .takes_zero = (optional), \
      .help = "Cores for " whose }, \
    { INTEGER(path ".memoryInMb", field.memory_mb, least_megabytes, MAX_MEMORY_MB), .fallback = (megabytes), \
      .takes_zero = (optional), .help = "Memory for " whose ", in MiB" }

/* OPTIONAL_RESOURCE_ROWS also accepts sizes of 0, for a part that a stack can do without. lib/stack/check_sizes.c
 * refuses them when the part is used, so list the part there too. */
#define RESOURCE_ROWS(...) SIZE_ROWS(__VA_ARGS__, false)
#define OPTIONAL_RESOURCE_ROWS(...) SIZE_ROWS(__VA_ARGS__, true)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* HOST or HOST:PORT for a URL, with brackets around an IPv6 address. A port of 0 is left out. */
char *config_authority(const char *host, int64_t port);
