#include "tpcds/generator/tables/party.h"

GenParty party_draw_from(GenFill *fill, GenLanes *lanes, const GenStream streams[PARTY_KEYS])
{
    static const GenTableIndex tables[] = { GEN_CUSTOMER, GEN_CUSTOMER_DEMOGRAPHICS, GEN_HOUSEHOLD_DEMOGRAPHICS,
                                            GEN_CUSTOMER_ADDRESS };
    GenParty party;
    for (int i = 0; i < PARTY_KEYS; i++)
        party.keys[i] = fill_draw_key(fill, lanes, streams[i], tables[i]);
    return party;
}

GenParty party_draw(GenFill *fill, GenLanes *lanes, int first_stream)
{
    GenStream streams[PARTY_KEYS];
    for (int i = 0; i < PARTY_KEYS; i++)
        streams[i] = STREAM(first_stream + i, 1);
    return party_draw_from(fill, lanes, streams);
}

GenParty party_choose(GenLanes *lanes, const int32_t *test, int32_t limit, GenParty below, GenParty otherwise)
{
    GenParty party;
    for (int i = 0; i < PARTY_KEYS; i++)
        party.keys[i] = lanes_choose(lanes, test, limit, below.keys[i], otherwise.keys[i]);
    return party;
}

GenParty party_per_line(GenSales *sales, GenParty of_tickets)
{
    GenParty party;
    for (int i = 0; i < PARTY_KEYS; i++)
        party.keys[i] = sales_per_line(sales, of_tickets.keys[i]);
    return party;
}

void party_add_keys(GenFill *fill, GenParty party)
{
    for (int i = 0; i < PARTY_KEYS; i++)
        fill_add_numbers(fill, party.keys[i]);
}
