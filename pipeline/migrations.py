"""The landing tables. Each migration runs once, and its number is the warehouse's format version."""

from duckdb import DuckDBPyConnection

from cogdebias.core.errors import CogDeBiasError

_MIGRATIONS = [
    """
    create table raw.filings (
        filing_id varchar primary key, source_file varchar, source_row integer, source_path varchar,
        source_hash varchar, load_number integer,
        company_id varchar, company_name varchar, ticker varchar, market varchar, form varchar, genre varchar,
        language varchar, fiscal_year integer, period_end_date date, filed_date date, accepted_at timestamp,
        sector varchar, sic_code integer, csrc_code varchar, size_band varchar, market_value_usd double,
        is_amendment boolean, origins map(varchar, varchar), mdna_status varchar, section varchar,
        text_hash varchar, text_length integer, integrity double, text varchar
    );
    -- Which version of each file was read last, whether all of it was, and the filings that it holds.
    create table raw.sources (source_path varchar, source_hash varchar, is_whole boolean, filing_ids varchar[]);
    create table raw.overrides (
        filing_id varchar, field varchar, value varchar, is_explicit boolean, primary key (filing_id, field)
    );
    create table raw.quality (filing_id varchar primary key, failure varchar);
    create table raw.errors (source_path varchar, source_file varchar, source_row integer, reason varchar);
    create table raw.events (
        event_id varchar, event_date date, market varchar, sector varchar, event_name varchar, source varchar,
        is_replacement boolean
    );
    create table raw.review_strata (
        design_id integer, market varchar, genre varchar, model_version varchar, stratum varchar, population bigint
    );
    create table raw.review_draws (
        design_id integer, stratum varchar, sentence_id varchar, firm_id varchar, text_hash varchar, text varchar,
        labels varchar[]
    );
    create table raw.review_verdicts (text_hash varchar, labels varchar[]);
    """,
]
FORMAT_VERSION = len(_MIGRATIONS)


def refuse_newer(version: int) -> None:
    if version > FORMAT_VERSION:
        raise CogDeBiasError(
            f"the warehouse has format {version}, and this release reads up to {FORMAT_VERSION}: upgrade cogdebias"
        )


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute("create schema if not exists raw; create table if not exists raw.migrations (version integer)")
    [(version,)] = connection.execute("select coalesce(max(version), 0) from raw.migrations").fetchall()
    refuse_newer(version)
    for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
        connection.execute(f"begin; {statements}; insert into raw.migrations values ({number}); commit")
