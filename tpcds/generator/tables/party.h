/* A party to a sale: a customer, two demographic profiles and an address, whose keys are adjacent columns. */
#pragma once

#include "tpcds/generator/sales.h"

enum { PARTY_CUSTOMER, PARTY_DEMOGRAPHICS, PARTY_HOUSEHOLD, PARTY_ADDRESS, PARTY_KEYS };

typedef struct {
    int32_t *keys[PARTY_KEYS];
} GenParty;

/* From four streams with consecutive numbers, each with a budget of one. */
GenParty party_draw(GenFill *fill, GenLanes *lanes, int first_stream);
GenParty party_draw_from(GenFill *fill, GenLanes *lanes, const GenStream streams[PARTY_KEYS]);

/* test < limit ? below : otherwise */
GenParty party_choose(GenLanes *lanes, const int32_t *test, int32_t limit, GenParty below, GenParty otherwise);

GenParty party_per_line(GenSales *sales, GenParty of_tickets);

void party_add_keys(GenFill *fill, GenParty party);
