"""One warehouse, through the command line: a user loads a messy folder, mends it, and takes out a mistake."""

import os
import shutil

import duckdb
import pytest
from conftest import all_tables, cli, published
from invented import BODY, CHINESE_BODY, a_share, ten_k

from cogdebias.analyses.export import export_tables
from cogdebias.core.errors import CogDeBiasError
from cogdebias.pipeline import reviews, sampling
from cogdebias.pipeline.published import open_published

SECRET = "No rival can match our Zanzibar platform, and we will double our share."
HEADER = "cik,ticker,market,form,fiscal_year,filed_date,text\n"
FILES = {
    "path.csv": f"{HEADER}123,SAME,US,10-K,2022,2023-03-01,{BODY[0]}\n,SAME,US,10-K,2023,2024-03-01,{BODY[0]}\n",
    "paragraphs.csv": HEADER + "".join(f",PARTS,US,10-K,2023,,{text}\n" for text in BODY),
    "with_market.csv": f"ticker,market,form,year,text\nTWICE,US,annual,2023,{BODY[1]}\n",
    "without_market.csv": f"ticker,form,year,text\nTWICE,annual,2023,{BODY[2]}\n",
    "whole.htm": ten_k().decode(),
    "scrap.csv": f"company,form,year,filed_date,text\nLarkspur Tools,10-K,2024,2025-02-20,{BODY[0]}\n",
    "bilingual.csv": "ticker,form,year,language,text\n"
    f'0993.HK,annual,2023,en,"{" ".join(BODY)}\n\n{"".join(CHINESE_BODY)}"\n',
    "draft.txt": f"{BODY[0]}\n\n{CHINESE_BODY[0]}",
    "edited.txt": a_share(),
    "rows.csv": f"{HEADER},STAYS,US,10-K,2023,,{BODY[1]}\n,GOES,US,10-K,2023,,{BODY[2]}\n",
    "first.csv": f"ticker,form,year,text\nSAVED,10-K,2023,{BODY[3]}\n,,,Wages rose in May.\n",
    "mistake.csv": f'{HEADER},OOPS,US,10-K,2023,,"{SECRET} {BODY[0]}"\n',
}
MENDED = {
    "edited.txt": a_share().replace("8.2", "9.9"),
    "rows.csv": f"{HEADER},STAYS,US,10-K,2023,,{BODY[1]}\n",
    "second.csv": f"ticker,form,year,sector,text\nSAVED,10-K,2023,Energy,{BODY[3]}\n,,,Materials,Wages rose in May.\n",
}


@pytest.fixture(scope="module")
def story(tmp_path_factory, server_env):
    """The warehouse before and after the removal, and what the second run said."""
    folder = tmp_path_factory.mktemp("corrections")
    inputs, warehouse = folder / "in", folder / "w"
    inputs.mkdir()

    def succeed(*arguments):
        done = cli(*arguments, "--warehouse", warehouse, **server_env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    for name, text in FILES.items():
        (inputs / name).write_text(text, encoding="utf-8")
        os.utime(inputs / name, (0, 0))
    succeed("run", inputs)
    sampling.draw(warehouse, 1000, "annual")
    sampling.write_sheet(warehouse, inputs / "review.csv")
    reviews.save_verdicts(
        warehouse, {id_: ["overconfidence"] * (text == SECRET) for id_, text in reviews.waiting(warehouse)}
    )
    with open_published(warehouse) as marts:
        for form in ("parquet", "csv", "excel", "stata"):
            export_tables(
                marts, ["sentences", "sections", "bias_flags", "filings", "warehouse_info"], form, inputs / "out"
            )
    shutil.copytree(warehouse, inputs / "backup")
    for name, text in MENDED.items():
        (inputs / name).write_text(text, encoding="utf-8")
    said = succeed("run", inputs)
    before = shutil.copytree(warehouse, folder / "before")
    succeed("remove", inputs / "mistake.csv")
    return before, warehouse, said


@pytest.fixture
def counted(story):
    def rows(columns, condition):
        joined = "filings join filing_bias using (filing_id)"
        return published(
            story[1], f"select {columns} from {joined} where filings.is_in_study and {condition} order by all"
        )

    return rows


def test_a_firms_path_goes_on_under_its_other_name(story):
    path = "select firm_id, previous_filing_id is not null from firm_paths where ticker = 'SAME' order by fiscal_year"
    assert published(story[1], path) == [("US:123", False), ("US:123", True)]


def test_paragraphs_are_one_filing(story):
    sentences = "select text from sentences join filings using (filing_id) where ticker = 'PARTS' and is_in_study"
    assert published(story[1], f"{sentences} order by position") == [(text,) for text in BODY]


def test_a_report_with_and_without_its_market_counts_once(counted):
    assert counted("filings.market", "filings.ticker = 'TWICE'") == [("US",)]


def test_the_whole_report_counts_with_the_date_that_only_its_scrap_gave(counted):
    found = counted("sentence_count, filings.filed_date::varchar", "filings.company_name like 'Larkspur%'")
    assert found == [(len(BODY), "2025-02-20")]


def test_one_language_of_a_report_counts_and_both_of_a_draft(counted):
    found = counted("filings.genre, sentence_count, translation_count", "is_bilingual")
    assert found == [("annual", len(BODY), len(CHINESE_BODY)), ("document", 2, 0)]


def test_an_edit_and_a_deleted_row_take_effect(story, counted):
    assert counted("filings.ticker", "source_file like '%rows.csv'") == [("STAYS",)]
    edited = "select text like '%9.9%', is_in_study from sections join filings using (filing_id) where market = 'CN'"
    assert published(story[1], f"{edited} order by 1") == [(False, False), (True, True)]


def test_a_table_saved_again_with_sectors_counts_once_and_has_them(counted):
    found = counted("filings.sector", "parse_filename(source_file) in ('first.csv', 'second.csv')")
    assert found == [("Energy",), ("Materials",)]


def test_our_own_files_are_skipped(story):
    assert "Read 3 new filings" in story[2]
    assert published(story[1], "from ingest_errors") == []


def test_an_export_overwrites_an_export_but_no_input(story, tmp_path):
    (tmp_path / "filings.csv").write_text(FILES["rows.csv"])
    with open_published(story[1]) as marts:
        for _ in range(2):
            assert len(export_tables(marts, [], "excel", tmp_path)) > 10
        with pytest.raises(CogDeBiasError, match="would be overwritten"):
            export_tables(marts, [], "csv", tmp_path)
    assert (tmp_path / "filings.csv").read_text() == FILES["rows.csv"]


def test_a_removed_file_is_in_no_table_and_neither_file(story):
    before, after, _ = story
    [(filing_id,)] = published(before, "select filing_id from filings where ticker = 'OOPS'")
    assert published(before, f"select count(*) > 0 from mitigations where filing_id = '{filing_id}'") == [(True,)]
    assert b"Zanzibar" in (before / "work.duckdb").read_bytes()
    for name in ("work.duckdb", "bias.duckdb"):
        assert b"Zanzibar" not in (after / name).read_bytes()
        with duckdb.connect(after / name, read_only=True) as database:
            for (table,) in database.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall():
                rows = str(database.table(table).fetchall())
                assert "Zanzibar" not in rows, table
                assert filing_id not in rows or "review" in table, table


def test_a_removal_keeps_the_verdicts_and_the_other_filings(story, server_env):
    before, after, _ = story
    verdicts = "select sentence_id, verdict from reviews order by 1"
    assert published(after, verdicts) == published(before, verdicts)
    assert (SECRET, "US:OOPS", ["overconfidence"]) in reviews.given_verdicts(after)
    assert len(all_tables(after)["sentences"]) == len(all_tables(before)["sentences"]) - 2
    assert "Up to date" in cli("status", "--warehouse", after, **server_env).stdout
