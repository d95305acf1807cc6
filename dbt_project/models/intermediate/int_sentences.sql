{{ config(materialized='incremental', incremental_strategy='append', pre_hook='{{ forget_other_splitters() }}') }}

with uncut as materialized (
    select filing_id, section, text
    from {{ ref('stg_sections') }}
    where filing_id in (
        select filing_id
        from {{ ref('stg_sections') }}
        {% if is_incremental() %}anti join {{ this }} using (filing_id){% endif %}
        order by filing_id
        {{ batch_limit() }}
    )
),

cut as materialized (
    select filing_id, section, split_sentences(text) as found from uncut
),

-- A filing in which nothing was found keeps one row with no text, so that it is not cut again.
listed as (
    select
        filing_id,
        section,
        unnest(range(1, greatest(len(found), 1) + 1))::integer as position,
        unnest(found, recursive := true)
    from cut
)

select
    filing_id,
    section,
    position,
    start_offset,
    end_offset,
    text,
    md5(text) as text_hash,
    detect_language(text) as language,
    (select cogdebias_splitter_version()) as splitter_version
from listed
