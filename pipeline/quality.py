"""Put newly landed filings through the quality gate, and store the verdicts for staging."""

import pyarrow as pa

from cogdebias.core.progress import note
from cogdebias.pipeline.store import Store

_UNCHECKED = """
    with stated as (select filing_id, map(list(field), list(value)) as stated from raw.overrides group by 1)
    select
        filing_id, integrity, text_length,
        coalesce(stated['company_id'], company_id) as company_id,
        coalesce(stated['language'], language) as language,
        coalesce(stated['fiscal_year']::integer, fiscal_year) as fiscal_year,
        coalesce(stated['filed_date']::date, filed_date) - current_date as days_until_filed,
        coalesce(stated['filed_date']::date, filed_date)
            - coalesce(stated['period_end_date']::date, period_end_date) as days_from_period_end
    from raw.filings
    anti join raw.quality using (filing_id)
    left join stated using (filing_id)
    where text_length > 0
"""


def check_new_filings(store: Store) -> None:
    if not store.value(f"select count(*) from ({_UNCHECKED})"):
        return
    from cogdebias.ingestion.quality import judge

    verdicts, crashes = judge(store.connection.sql(_UNCHECKED).df())
    for crash in crashes:
        note(f"warning: a quality check could not run, and will be tried again by the next build: {crash}")
    table = pa.table(
        {"filing_id": pa.array(verdicts, pa.string()), "failure": pa.array(verdicts.values(), pa.string())}
    )
    store.connection.from_arrow(table).insert_into("raw.quality")
