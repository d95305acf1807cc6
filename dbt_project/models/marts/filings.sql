select
    filing_id,
    source_file,
    source_row,
    genre,
    exclusion_reason is null as is_in_study,
    exclusion_reason,
    duplicate_of,
    firm_id,
    company_id,
    company_name,
    ticker,
    market,
    form,
    language,
    fiscal_year,
    period_end_date,
    filed_date,
    accepted_at,
    industries.sector,
    sector_source,
    industries.size_band,
    size_band_source,
    market_value_usd,
    mdna_status,
    to_json(origins)::varchar as fact_sources
from {{ ref('int_filings') }}
inner join {{ ref('int_filing_industries') }} as industries using (filing_id)
order by filing_id
