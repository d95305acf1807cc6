import json
from pathlib import Path

import numpy as np
import pytest
from tiny_encoder import write_tiny_encoder

from cogdebias.core.settings import Settings
from cogdebias.serving.manifest import Manifest
from cogdebias.serving.scorer import Scorer
from cogdebias.training.job import Job
from cogdebias.training.labels import OWN_EXAMPLES
from cogdebias.training.recipe import Recipe

RELEASED = Path(__file__).parent / "released_model"
ANSWERS = [json.loads(line) for line in (RELEASED / "answers.jsonl").read_text(encoding="utf-8").splitlines()]
TEXTS = [answer["text"] for answer in ANSWERS]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("base"))


def test_a_format_1_model_answers_as_it_did_and_names_no_pattern(base):
    scorer = Scorer(Settings(model=RELEASED / "model", base_model=base))
    for answer, row, embedded in zip(ANSWERS, scorer.score(TEXTS), scorer.embed(TEXTS), strict=True):
        assert (row["stage"], row.get("patterns")) == (answer["stage"], None)
        # A processor with bf16 rounds otherwise.
        np.testing.assert_allclose(row["probabilities"], answer["probabilities"], atol=0.03)
        np.testing.assert_allclose(embedded["embedding"], answer["embedding"], atol=0.03)
    assert "Ohio" not in scorer.explain(TEXTS[:1], ["overconfidence"])[0]["evidence"]


def test_training_carries_on_from_a_format_1_model_and_never_calibrates_on_its_firms(base, tmp_path):
    header, *lines = (OWN_EXAMPLES / "written.csv").read_text(encoding="utf-8").splitlines()
    rows = [f"{at % 12 + 1},{line}" for at, line in enumerate(lines[::10])]
    (tmp_path / "mine.csv").write_text("\n".join([f"firm,{header}", *rows]), encoding="utf-8")
    job = Job([tmp_path / "mine.csv"], False, [], None, str(RELEASED / "model"))
    manifest = job.run(Recipe(max_steps=2, search_trials=0), tmp_path / "model", Settings(base_model=base))
    assert [part.base for part in manifest.parts] == [Manifest.read(RELEASED / "model").parts[0].base]
    before, after = (json.loads((each / "model/firms.json").read_bytes()) for each in (RELEASED, tmp_path))
    assert {firm.partition(":")[2] for firm in after["held_out"]} == set(before["held_out"])
    [row] = Scorer(Settings(model=tmp_path / "model", base_model=base)).embed(TEXTS[:1])
    assert np.dot(row["embedding"], ANSWERS[0]["embedding"]) > 0.9
