import csv
from pathlib import Path

import polars as pl
import pytest

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.firms import Mention
from cogdebias.core.taxonomy import PATTERNS
from cogdebias.core.text.script import fingerprint
from cogdebias.training import labels as label_files
from cogdebias.training.firms import Known, Roster, Typed
from cogdebias.training.fit import split_by_firm
from cogdebias.training.labels import HASHED_LABELS, as_examples, hashed_labels, read_labels
from cogdebias.training.recipe import Recipe

TWO_BIASES = "Our “world-class” plants grew, which proves our strategy."


def read(folder, **tables):
    for name, content in tables.items():
        (folder / f"{name}.csv").write_text(content, encoding="utf-8")
    return read_labels([folder])


def training_texts(labels):
    return [row["text"] for row in labels.for_training(labels.rows)]


def test_measuring_firms_and_their_sentences_never_train(tmp_path):
    labels = read(
        tmp_path,
        mine="Firm;Split;Text;Labels\n007;dev;We will win.;overconfidence\n7;train;Sales rose.;\nB;train;WE WILL WIN;\n"
        "B;train;Costs fell.;Sunk Cost\n",
        written_dev="text,recency\nRent was paid.,0\n",
    )
    training = as_examples(labels.for_training(labels.rows))
    assert list(training.text) == ["Costs fell."]
    assert training.targets.tolist() == [[0, 1, 0, 0, 0, 0]]
    assert training.severities.sum() == 0
    assert [row["text"] for row in labels.measuring] == ["We will win.", "Rent was paid."]


def test_a_firm_is_one_by_its_cik_its_ticker_and_its_name(tmp_path):
    labels = read(
        tmp_path,
        a="cik,ticker,company,text,labels\n0000123,KILN,Marlow Kilns Inc.,Sales rose.,\n4,OAK,Oak,Rent was paid.,\n",
        b_dev="firm,text,labels\nkiln,We will win.,overconfidence\n",
        c="firm,text,labels\n123,Costs fell.,\nMARLOW KILNS,Prices held.,\n",
    )
    assert training_texts(labels) == ["Rent was paid."]


def test_an_a_share_code_is_not_the_cik_of_the_same_number(tmp_path):
    labels = read(
        tmp_path, a="firm,split,text,labels\n000012,dev,公司必将胜出。,overconfidence\n12,train,Sales rose.,\n"
    )
    assert training_texts(labels) == ["Sales rose."]


@pytest.mark.parametrize("code", ["00700", "000012", "600519"])
def test_a_stock_code_is_one_firm_in_both_languages(tmp_path, code):
    rows = [f"{code},dev,公司必将胜出。,overconfidence", f"{code},train,Sales rose.,", "OAK,train,Costs fell.,"]
    assert training_texts(read(tmp_path, a="\n".join(["firm,split,text,labels", *rows]))) == ["Costs fell."]


def test_the_firms_of_a_format_1_model_are_known(tmp_path):
    (tmp_path / "firms.json").write_text('{"trained": ["marlowinc", "brkb", "mine-3", "12"], "held_out": []}')
    namings = [
        Typed("Marlow Inc."),
        Typed("BRK.B"),
        Mention(company_name="mine-3"),
        Typed("000012", "CN"),
        Typed("OAK"),
    ]
    roster = Roster(rows := [{"naming": naming} for naming in namings], start_from=tmp_path)
    assert [row["firm"] in roster.known.trained for row in roster.identified(rows)] == [True] * 4 + [False]


def test_a_model_knows_its_firms_by_every_name_that_it_saw(tmp_path):
    Roster([{"naming": Mention("US", "123", "KILN")}]).write(tmp_path, Known({"US:123"}, set()))
    roster = Roster(rows := [{"naming": Typed("kiln")}, {"naming": Typed("oak")}], start_from=tmp_path)
    assert [row["firm"] in roster.known.trained for row in roster.identified(rows)] == [True, False]


@pytest.mark.parametrize(("label", "is_held_out"), [("recency", True), ("", False)])
def test_firms_with_whole_documents_are_the_ones_held_out_if_they_hold_labels(tmp_path, label, is_held_out):
    rows = [
        f"{at % 10},{'running' if at == 1 else 'mined'},Sales rose {at}%.,{label * (at < 100)}" for at in range(200)
    ]
    examples = as_examples(read(tmp_path, a="\n".join(["firm,stratum,text,labels", *rows])).rows)
    held_out = set(examples.firm[split_by_firm(examples, Recipe(), Known(set(), set())) == 0])
    assert (held_out == {"US:1"}) == is_held_out


@pytest.mark.parametrize(
    "table",
    [
        f'text,patterns,spans\n"{TWO_BIASES}",puffery;vindication,world-class” plants || proves our strategy\n',
        f'Text;Pattern;Span\n"{TWO_BIASES}";Vindication, Puffery;PROVES OUR STRATEGY||world class plants\n',
        f'text,confirmation,overconfidence,patterns,spans\n"{TWO_BIASES}",1,1,vindication+puffery,'
        "proves our strategy || world-class” plants\n",
    ],
)
def test_patterns_and_spans_as_people_type_them(tmp_path, table):
    examples = as_examples(read(tmp_path, a=table).rows)
    assert examples.targets.tolist() == [[1, 0, 1, 0, 0, 0]]
    assert [PATTERNS[at] for at in examples.patterns[0] if at >= 0] == ["vindication", "puffery"]
    assert list(filter(None, examples.spans[0])) == ["proves our strategy", "world-class” plants"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("text,recency\nSales rose.,0\nCosts fell.,maybe\n", "row 3: recency is 'maybe'"),
        ("text,patterns\nSales rose.,greed\n", "'greed' is no pattern"),
        ("text,recency,patterns\nSales rose.,1,puffery\n", "no label for overconfidence"),
        ("text,patterns,spans\nSales rose.,recency,costs fell\n", "not in the sentence"),
        ("text,patterns,spans\nSales rose.,recency,sales || rose\n", "2 spans for 1 labels"),
        ("text,recency,is_judged\nSales rose.,0,perhaps\n", "true or false"),
    ],
)
def test_bad_labels_name_the_row_and_the_cause(tmp_path, table, cause):
    with pytest.raises(CogDeBiasError, match=cause):
        read(tmp_path, a=table)


def test_a_hashed_span_is_found_under_another_parsers_spacing(tmp_path, monkeypatch):
    with HASHED_LABELS.open(encoding="utf-8") as file:
        row = dict.fromkeys(next(csv.reader(file)), "0")
    row |= {"fingerprint": fingerprint(TWO_BIASES), "confirmation": "2", "patterns": "vindication", "spans": "28-45"}
    (tmp_path / "hashed.csv").write_text(f"{','.join(row)}\n{','.join(row.values())}\n")
    monkeypatch.setattr(label_files, "HASHED_LABELS", tmp_path / "hashed.csv")
    respaced = 'Our "world class" plants grew , which proves  our strategy'
    [found] = hashed_labels({fingerprint(respaced): {"text": respaced}})
    assert (found["strengths"][0], found["spans"][0]) == (2, "proves  our strategy")


def test_the_projects_own_data_holds_nothing_of_the_measuring_data(shared):
    tables = [pl.read_parquet(shared / "labels" / f"{name}.parquet") for name in ("real", "running")]
    dev = pl.concat(table.filter(split="dev").select("text", "firm") for table in tables)
    invented = [shared / "labels/written_dev.csv", Path(__file__).parents[1] / "serving/invented_dev.csv"]
    keys = set(map(fingerprint, [*dev["text"], *(text for path in invented for text in pl.read_csv(path)["text"])]))
    hashed = pl.read_csv(HASHED_LABELS, infer_schema=False)
    assert keys.isdisjoint([*hashed["fingerprint"], *(row["key"] for row in read_labels([]).own)])
    assert set(dev["firm"]).isdisjoint(hashed["firm"])
