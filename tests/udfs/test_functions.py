import json
import math

import duckdb
import pytest
from conftest import cli

import cogdebias
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.core.text.script import traditional

# Plain cases, mostly the codebook's own, which the model was not trained on.
EXAMPLES = [
    ("confirmation", "Another record quarter proves that the course we set was the right one."),
    ("confirmation", "订单的增长充分印证了公司战略的前瞻性和正确性。"),
    ("sunk_cost", "With nine years and $80 million invested in the program, we intend to see it through."),
    ("sunk_cost", "鉴于该项目前期投入巨大，公司决定继续推进。"),
    ("overconfidence", "No rival can match our platform, and we will double our share."),
    ("overconfidence", "公司必将在新一轮竞争中脱颖而出。"),
    ("anchoring", "Although demand has halved, we stand by the targets that we set in 2021."),
    ("bandwagon", "公司紧跟行业风口，积极布局元宇宙业务。"),
    ("recency", "基于四季度的良好势头，公司未来几年将保持高速增长。"),
]


@pytest.fixture
def ask(uses_server):
    with cogdebias.register(duckdb.connect()) as connection:
        cogdebias.register(connection)  # twice does no harm
        yield lambda expression, *values: connection.execute(f"select {expression}", values).fetchone()[0]


@pytest.mark.parametrize(("category", "text"), EXAMPLES)
def test_plain_cases_are_flagged(ask, category, text):
    score = ask("bias_score(?)", text)
    assert category in score["labels"]
    assert score["labels"] == [name for name in CATEGORIES if score[name] >= 0.5]
    assert (score["error"], score["stage"], 1 <= score["severity"] <= 5) == (None, "encoder", True)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("dismissal", "The lost contracts are a blip and change nothing."),
        ("vindication", "业绩增长充分证明了公司战略的正确性。"),
        ("certainty", "We are confident that margins will recover next year."),
        ("superiority", "公司工艺处于国际领先水平。"),
        ("puffery", "We added 40 stores to our industry-leading network."),
    ],
)
def test_a_flag_names_its_pattern(ask, pattern, text):
    assert ask("bias_score(?).patterns", text) == [pattern]


@pytest.mark.parametrize(
    "text",
    [
        "报告期内，子公司新领先实现营业收入1.2亿元。",
        "We do not claim that our technology is best-in-class.",
        "If we fail to keep our industry-leading position, our results will suffer.",
        "公司无法保证未来必将保持行业领先地位。",
        "The election is irrevocable and will be applied to all future awards.",
    ],
)
def test_names_negations_warnings_and_legal_prose_are_plain(ask, text):
    assert ask("bias_score(?).labels", text) == []


@pytest.mark.parametrize("biased", [EXAMPLES[4][1], EXAMPLES[5][1]])
def test_a_passage_scores_as_its_most_biased_sentence(ask, biased):
    plain = " ".join(f"Rent of ${number} million was paid for the plant in the year." for number in range(12))
    passage = f"{plain} {biased} {plain}"
    alone, among = ask("bias_score(?)", biased), ask("bias_score(?)", passage)
    assert among["overconfidence"] == alone["overconfidence"]
    assert (among["labels"], among["patterns"]) == (alone["labels"], alone["patterns"])
    found = ask("bias_explain(?, 'overconfidence')", passage)
    assert passage[found["start_offset"] : found["end_offset"]] == found["evidence"]
    assert found["evidence"] in biased


def test_what_is_no_sentence_in_a_passage_is_read_too(ask):
    passage = "Sales fell 4%. Costs rose 2%.\n\nNo rival can ever match our platform"
    assert ask("bias_score(?).labels", passage) == ["overconfidence"]


def test_a_dismissed_sentence_keeps_a_small_probability(ask):
    score = ask("bias_score('Interest expense was $4.1 million in 2023 compared to $3.9 million in 2022.')")
    assert (score["labels"], score["stage"], score["needs_review"]) == ([], "first_stage", False)
    assert 0 < score["overconfidence"] < 0.01


@pytest.mark.parametrize(
    "call",
    [
        "bias_score(null)",
        "bias_explain(null, 'recency')",
        "bias_explain('Sales rose.', null)",
        "bias_embed(null)",
        "split_sentences(null)",
        "detect_language(null)",
    ],
)
def test_null_in_gives_null_out(ask, call):
    assert ask(call) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Wir werden im nächsten Jahr sicher wachsen.", "'de'"),
        ("", "no words"),
        ("We will win. " * 2000, "longer than"),
    ],
    ids=["german", "empty", "long"],
)
def test_what_cannot_be_scored_gets_an_error_and_no_zero(ask, text, cause):
    score = ask("bias_score(?)", text)
    assert cause in score.pop("error")
    assert set(score.values()) == {None}


def test_case_quotes_width_and_script_change_nothing(ask):
    english, chinese = (
        'We\'re certain that our "Atlas" line will beat all 3 rivals.',
        "公司必将在2025年的竞争中脱颖而出，毫无疑问。",
    )
    wide = english.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    for variant in (english.upper(), wide, "We’re certain that our “Atlas” line will beat all ３ rivals."):
        assert ask("bias_score(?)", variant) == ask("bias_score(?)", english)
    assert ask("bias_score(?)", traditional(chinese).replace("2025", "２０２５")) == ask("bias_score(?)", chinese)


def test_chinese_evidence_cuts_no_word_in_two(ask):
    evidence = ask(
        "bias_explain(?, 'confirmation').evidence", "销量的增长充分证明了管理层当初逆势扩产的决策是完全正确的。"
    )
    assert ("证明" in evidence, evidence.startswith("分"), evidence.endswith("完")) == (True, False, False)


def test_the_end_of_a_long_sentence_is_read(ask):
    listing = "The company operates plants in " + ", ".join(f"district {number}" for number in range(150))
    assert ask("bias_score(?).labels", f"{listing}.") == []
    assert "overconfidence" in ask(
        "bias_score(?).labels",
        f"{listing}, and no rival can match our platform, so there is no doubt that we will dominate the market.",
    )


def test_the_explanation_points_at_the_phrase_and_adds_up(ask):
    text = "During the year we opened four stores in Ohio, and there is no doubt that we will dominate the market."
    found = ask("bias_explain(?, 'Overconfidence')", text)
    assert text[found["start_offset"] : found["end_offset"]] == found["evidence"]
    assert found["start_offset"] > text.index("Ohio")
    assert found["probability"] == ask("bias_score(?).overconfidence", text)
    assert 1 / (1 + math.exp(-sum(share["log_odds"] for share in found["attributions"]))) == pytest.approx(
        found["probability"], abs=1e-3
    )
    assert "unknown category" in ask("bias_explain(?, 'greed').error", text)


@pytest.mark.parametrize("text", [EXAMPLES[4][1], EXAMPLES[5][1]])
def test_embeddings_put_like_sentences_together_in_either_language(ask, text):
    near, far = (
        ask("list_cosine_similarity(bias_embed(?), bias_embed(?))", text, other)
        for other in ("We will certainly beat every rival.", "Rent was paid in March.")
    )
    assert near > far


def test_many_rows_keep_their_own_answers(ask):
    assert (
        ask(
            "count(*) from range(5000) t(i) where split_sentences('Sales rose ' || i || '%. Costs fell.')[1].text "
            "= 'Sales rose ' || i || '%.'"
        )
        == 5000
    )


def test_sql_needs_no_warehouse_and_keeps_text_as_text(server_env, tmp_path):
    def sql(query, *options):
        return cli("sql", query, "--warehouse", tmp_path / "none", *options, **server_env)

    [row] = json.loads(
        sql(
            "select bias_score('Rent was paid.') as s, split_sentences('收入增长。') as parts, date '2024-01-31' "
            "as d, 1.50 as n",
            "--format",
            "json",
        ).stdout
    )
    assert (row["s"]["labels"], row["parts"], row["d"], row["n"]) == (
        [],
        [{"text": "收入增长。", "start_offset": 0, "end_offset": 5}],
        "2024-01-31",
        1.5,
    )
    assert sql("select 1 where false", "--format", "json").stdout == "[]\n"
    assert sql("select '=1+1' as a, -2 as b, null as c", "--format", "csv").stdout == "a,b,c\n'=1+1,-2,\n"
    assert "[bold]x" in sql("select '[bold]x' as a").stdout
    failed = sql("from sector_bias")
    assert (failed.returncode, "cogdebias run" in failed.stderr, (tmp_path / "none").exists()) == (
        1,
        True,
        False,
    )
