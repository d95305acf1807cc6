import json
import os
import subprocess

import polars as pl
import pytest
from conftest import COMMAND, cli

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.text.script import fingerprint
from cogdebias.serving.detector.arrays import load_arrays
from cogdebias.serving.detector.encoder import Encoder
from cogdebias.serving.manifest import SHIPPED_MODEL, Manifest
from cogdebias.training.labels import HASHED_LABELS, OWN_EXAMPLES, as_examples, firm_key, read_labels


def test_measuring_firms_and_their_sentences_never_train(tmp_path):
    (tmp_path / "mine.csv").write_text(
        "Firm;Split;Text;Labels\n007;dev;We will win.;overconfidence\n7;train;Sales rose.;\nB;train;WE WILL WIN;\n"
        "B;train;Costs fell.;Sunk Cost\n"
    )
    (tmp_path / "written_dev.csv").write_text("text,recency\nRent was paid.,0\n")
    labels = read_labels([tmp_path])
    training = as_examples(labels.for_training(labels.rows))
    assert (list(training.text), training.targets.tolist(), training.severities.sum()) == (
        ["Costs fell."],
        [[0, 1, 0, 0, 0, 0]],
        0,
    )
    assert [row["text"] for row in labels.measuring] == ["We will win.", "Rent was paid."]


def test_bad_labels_name_the_row(tmp_path):
    (tmp_path / "a.csv").write_text("text,recency\nSales rose.,0\nCosts fell.,maybe\n")
    with pytest.raises(CogDeBiasError, match="row 3: recency is 'maybe'"):
        read_labels([tmp_path / "a.csv"])


def test_the_projects_own_data_holds_nothing_of_the_measuring_data(shared):
    dev = pl.read_parquet(shared / "labels/real.parquet").filter(split="dev")
    keys = set(map(fingerprint, [*dev["text"], *pl.read_csv(shared / "labels/written_dev.csv")["text"]]))
    hashed = pl.read_csv(HASHED_LABELS, infer_schema=False)
    assert keys.isdisjoint([*hashed["fingerprint"], *(row["key"] for row in read_labels([]).own)])
    assert set(map(firm_key, dev["firm"])).isdisjoint(map(firm_key, hashed["firm"]))


def test_a_user_trains_resumes_and_compares_a_model(tmp_path):
    table = (
        pl.read_csv(OWN_EXAMPLES / "written.csv")
        .head(110)
        .with_columns(text=pl.col("text") + " Again.", firm=pl.int_range(pl.len()) % 8)
    )
    table.with_columns(split=pl.when(pl.col("firm") == 7).then(pl.lit("dev")).otherwise(pl.lit("train"))).write_parquet(
        tmp_path / "mine.parquet"
    )
    arguments = [
        "train",
        tmp_path / "mine.parquet",
        "--no-examples",
        "--max-steps",
        "3",
        "--out",
        tmp_path / "model",
    ]
    # A checkpoint after every step, and a line to say so.
    script = (
        "from cogdebias.core import progress; from cogdebias.training import finetune; from cogdebias.cli import main; "
        "progress._SECONDS_BETWEEN_LINES = finetune._SECONDS_BETWEEN_CHECKPOINTS = 0; main()"
    )
    with subprocess.Popen(
        [COMMAND[0], "-c", script, *arguments], stderr=subprocess.PIPE, text=True, env=os.environ
    ) as killed:
        next(line for line in killed.stderr if "Fine-tuning" in line)
        killed.kill()
    done = cli(*arguments)
    assert (done.returncode, "Resuming from step" in done.stderr) == (0, True), done.stderr
    firms = json.loads((tmp_path / "model/firms.json").read_text())
    assert len(firms["held_out"]) == 1
    assert sorted(firms["held_out"] + firms["trained"]) == list("0123456")
    assert "already exists" in cli(*arguments).stderr

    done = cli(
        "evaluate",
        tmp_path / "mine.parquet",
        "--against",
        "shipped",
        "--out",
        tmp_path / "report",
        COGDEBIAS_MODEL=str(tmp_path / "model"),
    )
    report = json.loads((tmp_path / "report/metrics.json").read_text())
    assert report["model_version"] == Manifest.read(tmp_path / "model").version != report["against"]["model_version"]
    assert (sum(group["sentences"] for group in report["groups"]), "McNemar" in done.stdout) == (13, True)
    assert {path.stem for path in (tmp_path / "report").glob("*.png")} == {"f1", "calibration", "confusion"}


def test_another_base_model_of_the_same_shape_is_refused():
    encoder = Encoder(Manifest.read(SHIPPED_MODEL).base_encoder)
    changes = load_arrays(SHIPPED_MODEL / "encoder.npz")
    encoder.body.encoder.layer[0].attention.self.query.weight.data.neg_()
    with pytest.raises(CogDeBiasError, match="not the one"):
        encoder.apply_changes(changes)
