-- Months of 1999 in which a store's sales of a brand in chosen classes were over 10% off the monthly average.
select *
from (
    select
        i_category, i_class, i_brand, s_store_name, s_company_name, d_moy,
        sum(ss_sales_price) as sales,
        -- @trino avg(sum(ss_sales_price)) => avg(cast(sum(ss_sales_price) as decimal(38, 6)))
        avg(sum(ss_sales_price))
            over (partition by i_category, i_brand, s_store_name, s_company_name) as avg_sales
    from item, store_sales, date_dim, store
    where ss_item_sk = i_item_sk
        and ss_sold_date_sk = d_date_sk
        and ss_store_sk = s_store_sk
        and d_year in (1999)
        and (
            (
                i_category in ('Books', 'Electronics', 'Sports')
                and i_class in ('computers', 'stereo', 'football')
            )
            or (i_category in ('Men', 'Jewelry', 'Women') and i_class in ('shirts', 'birdal', 'dresses'))
        )
    group by i_category, i_class, i_brand, s_store_name, s_company_name, d_moy
) periods
-- @trino abs(sales - avg_sales) / => cast(abs(sales - avg_sales) as double) /
where case when avg_sales <> 0 then abs(sales - avg_sales) / avg_sales end > 0.1
order by sales - avg_sales, s_store_name
limit 100;
