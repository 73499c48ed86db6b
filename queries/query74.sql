-- Customers whose net payments grew faster from 2001 to 2002 on the web than in stores.
with yearly as (
    select c_customer_id, c_first_name, c_last_name, d_year, sum(ss_net_paid) as total, 's' as channel
    from customer, store_sales, date_dim
    where ss_customer_sk = c_customer_sk
        and ss_sold_date_sk = d_date_sk
        and d_year in (2001, 2001 + 1)
    group by c_customer_id, c_first_name, c_last_name, d_year
    union all
    select c_customer_id, c_first_name, c_last_name, d_year, sum(ws_net_paid) as total, 'w' as channel
    from customer, web_sales, date_dim
    where ws_bill_customer_sk = c_customer_sk
        and ws_sold_date_sk = d_date_sk
        and d_year in (2001, 2001 + 1)
    group by c_customer_id, c_first_name, c_last_name, d_year
)
select store_second.c_customer_id, store_second.c_first_name, store_second.c_last_name
from yearly store_first, yearly store_second, yearly web_first, yearly web_second
where store_first.c_customer_id = store_second.c_customer_id
    and store_first.c_customer_id = web_first.c_customer_id
    and store_first.c_customer_id = web_second.c_customer_id
    and store_first.channel = 's'
    and store_first.d_year = 2001
    and store_second.channel = 's'
    and store_second.d_year = 2001 + 1
    and web_first.channel = 'w'
    and web_first.d_year = 2001
    and web_second.channel = 'w'
    and web_second.d_year = 2001 + 1
    and store_first.total > 0
    and web_first.total > 0
    -- @trino web_second.total / => cast(web_second.total as double) /
    and case when web_first.total > 0 then web_second.total / web_first.total end
        -- @trino store_second.total / => cast(store_second.total as double) /
        > case when store_first.total > 0 then store_second.total / store_first.total end
order by store_second.c_customer_id
limit 100;
