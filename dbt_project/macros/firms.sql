{# Each filing of a relation with its `firm_id`, which core/firms.py works out. With `is_hindsight`, later filings
   inform earlier ones. Filings that their files no longer hold inform only each other. #}
{% macro firm_ids(filings, is_hindsight=false) -%}
    with sightings as (
        select
            filing_id,
            is_current,
            [market, company_id, ticker, company_name] as mention,
            {% if is_hindsight -%}
            []::varchar[] as days
            {%- else -%}
            list_transform(
                [filed_date, coalesce(period_end_date, make_date(greatest(fiscal_year, 1), 12, 31))],
                lambda day: if(year(day) between 1900 and 9999, day::varchar, null)
            ) as days
            {%- endif %}
        from {{ filings }}
    ),

    identified as materialized (
        select
            list(filing_id order by filing_id) as filing_ids,
            cogdebias_firm_ids(to_json(list([mention, days] order by filing_id))::varchar) as firm_ids
        from sightings
        group by is_current
    )

    select unnest(filing_ids) as filing_id, unnest(firm_ids) as firm_id from identified
{%- endmacro %}
