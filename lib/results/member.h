/* Members of any JSON object. A missing or mistyped one reads as "", 0 or false. */
#pragma once

#include <stdbool.h>

#include "base/json.h"

const char *member_text(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);
int member_count(const json_t *object, const char *key);
bool member_flag(const json_t *object, const char *key);
bool member_is(const json_t *object, const char *key, const char *text);

/* Sets text that may not be valid UTF-8. NULL sets nothing. */
void member_set_text(json_t *object, const char *key, const char *text);

void member_set_number(json_t *object, const char *key, double number);
void member_set_count(json_t *object, const char *key, int64_t count);
