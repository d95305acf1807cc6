import json
import subprocess
from collections import Counter

import duckdb
import pytest
from conftest import COMMAND, cli
from hypothesis import given
from hypothesis import strategies as st

import cogdebias
from cogdebias.core.taxonomy import CATEGORIES, LANGUAGES
from cogdebias.core.text.script import letters, traditional
from cogdebias.serving.mitigation.edits import edited
from cogdebias.serving.mitigation.facts import fact_faults
from cogdebias.serving.mitigation.strategies import knowledge_base
from cogdebias.training.rewrites import rouge_l

BOAST = "There is no doubt that Orion will reach $40 million of sales in 2026."
DRAFT = f"Draft letter\n\nRent was paid in March.\nCosts fell by 2%. {BOAST}\n\n"
DRAFT += "No rival can match our <script>alert(1)</script> tools.\n"


@pytest.fixture
def mitigate(uses_server):
    with cogdebias.register(duckdb.connect()) as connection:
        yield lambda *pair: connection.execute("select bias_mitigate(?, ?)", pair).fetchone()[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_knowledge_base_has_the_methods_42_strategies(language):
    assert list(Counter(each.category for each in knowledge_base(language)).values()) == [8, 7, 8, 6, 7, 6]
    for each in knowledge_base(language):
        assert each.applies
        assert fact_faults("sales rose", each.alternative("sales rose.")) == [], each.id


@pytest.mark.parametrize(
    ("text", "category"),
    [
        (BOAST, "overconfidence"),
        ("Having already spent $80 million on the plant, we must finish it.", "sunk_cost"),
        ("鉴于该项目已投入3亿元，公司决定继续推进。", "sunk_cost"),
        (traditional("公司必将在2026年的竞争中脱颖而出。"), "overconfidence"),
    ],
)
def test_a_rewrite_edits_the_sentence_and_keeps_its_facts_and_script(mitigate, text, category):
    row = mitigate(text, category)
    written = [row["revised_text"], *row["suggestions"]]
    assert (row["generator"], row["keeps_facts"], row["is_still_flagged"], row["error"]) == ("rules", True, False, None)
    assert len(set(written)) == 4
    assert not any(letters(text) in letters(each) or fact_faults(text, each) for each in written)
    assert all((traditional(each) == each) == (traditional(text) == text) for each in written)


def test_with_no_sound_edit_there_is_advice_alone(mitigate):
    row = mitigate("Rent was paid in March.", "sunk cost")
    assert (row["generator"], row["revised_text"], len(row["suggestions"])) == ("advice", None, 3)
    assert "No sound edit" in row["rationale"]
    assert (mitigate(None, "recency"), "'de'" in mitigate("Wir werden sicher weiter wachsen.", "recency")["error"]) == (
        None,
        True,
    )


@pytest.mark.parametrize(
    ("rewrite", "faults"),
    [
        ("Orion may reach $40 million of sales in 2026 if [condition].", []),
        ("Orion may reach $40 billion of sales in 2026.", ["lost $40million", "invented $40billion"]),
        ("It may reach $40 million in 2026, says Acme.", ["lost Orion", "invented Acme"]),
    ],
)
def test_lost_and_invented_facts_are_named(rewrite, faults):
    assert fact_faults(BOAST, rewrite) == faults


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [("We will double down on it.", "We will review it."), ("此前以集团资金投入。", "集团资金已经投入。")],
)
def test_an_idiom_is_no_figure_and_a_preposition_no_name(source, rewrite):
    assert fact_faults(source, rewrite) == []


WORDS = "we will no doubt because already spent peers 2021 $3.5 , . ( \\1 {x} 公司 必将 ， 。 鉴于 紧跟".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), max_size=25), st.sampled_from(CATEGORIES), st.sampled_from(LANGUAGES))
def test_edits_leave_none_of_their_own_marks(words, category, language):
    assert not any(mark in edit for edit in edited(" ".join(words), category, language) for mark in "\0¿¡")


def test_rouge_l():
    assert rouge_l("the cat sat down", "The cat lay down here") == pytest.approx(2 * 3 / 9)


def test_check_gives_places_in_each_format_and_stores_nothing(tmp_path, uses_server, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "draft.txt").write_text(DRAFT)
    piped = subprocess.run(
        [*COMMAND, "check", "-", "--format=json"], input=DRAFT, capture_output=True, text=True, check=True
    )
    flags = json.loads(piped.stdout)["flags"]
    assert [(flag["line"], flag["category"]) for flag in flags] == [(4, "overconfidence"), (6, "overconfidence")]
    assert all(flag["evidence"] in flag["text"] and len(flag["suggestions"]) == 3 for flag in flags)
    page = cli("check", "draft.txt", "--format=html", "--max-flags=2")
    assert (page.returncode, "<mark>" in page.stdout, "<script" in page.stdout) == (0, True, False)
    strict = cli("check", "draft.txt", "--max-flags=1")
    assert (strict.returncode, "Line 4" in strict.stdout) == (3, True)
    assert (cli("check", "missing.txt").returncode, [path.name for path in tmp_path.iterdir()]) == (1, ["draft.txt"])
