/* A party to a sale: a customer, two demographic profiles and an address, which stand together in the tables. */
#pragma once

#include "tpcds/generator/sales.h"

enum { PARTY_CUSTOMER, PARTY_DEMOGRAPHICS, PARTY_HOUSEHOLD, PARTY_ADDRESS, PARTY_KEYS };

typedef struct {
    int32_t *keys[PARTY_KEYS];
} Party;

/* From four streams with consecutive numbers, each with a budget of one. */
Party party_draw(Fill *fill, Lanes *lanes, int first_stream);
Party party_draw_from(Fill *fill, Lanes *lanes, const Stream streams[PARTY_KEYS]);

/* test < limit ? below : otherwise */
Party party_choose(Lanes *lanes, const int32_t *test, int32_t limit, Party below, Party otherwise);

Party party_per_line(Sales *sales, Party of_tickets);

void put_party(Fill *fill, Party party);
