#include "tpcds/generator/tables/party.h"

Party party_draw_from(Fill *fill, Lanes *lanes, const Stream streams[PARTY_KEYS])
{
    static const TableId tables[] = { CUSTOMER, CUSTOMER_DEMOGRAPHICS, HOUSEHOLD_DEMOGRAPHICS, CUSTOMER_ADDRESS };
    Party party;
    for (int i = 0; i < PARTY_KEYS; i++)
        party.keys[i] = draw_key(fill, lanes, streams[i], tables[i]);
    return party;
}

Party party_draw(Fill *fill, Lanes *lanes, int first_stream)
{
    Stream streams[PARTY_KEYS];
    for (int i = 0; i < PARTY_KEYS; i++)
        streams[i] = STREAM(first_stream + i, 1);
    return party_draw_from(fill, lanes, streams);
}

Party party_choose(Lanes *lanes, const int32_t *test, int32_t limit, Party below, Party otherwise)
{
    Party party;
    for (int i = 0; i < PARTY_KEYS; i++)
        party.keys[i] = lanes_choose(lanes, test, limit, below.keys[i], otherwise.keys[i]);
    return party;
}

Party party_per_line(Sales *sales, Party of_tickets)
{
    Party party;
    for (int i = 0; i < PARTY_KEYS; i++)
        party.keys[i] = per_line(sales, of_tickets.keys[i]);
    return party;
}

void put_party(Fill *fill, Party party)
{
    for (int i = 0; i < PARTY_KEYS; i++)
        put(fill, party.keys[i]);
}
