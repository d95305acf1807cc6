import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_code_the_model_and_the_data_once(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    packed = [name for name in zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist() if ".dist-info" not in name]
    assert len(packed) == len(set(packed))
    needed = [
        "serving/model/zh/encoder.npz",
        "dbt_project/profiles.yml",
        "dbt_project/seeds/sic_sectors.csv",
        "samples/metadata.csv",
        "training/examples/written.csv",
        "udfs/dbt_plugin.py",
        "ingestion/filing.py",
        "core/errors.py",
        "pipeline/build.py",
        "cli/__init__.py",
    ]
    assert {f"cogdebias/{name}" for name in needed} <= set(packed)
    assert not [name for name in packed if "/target/" in name or "/logs/" in name]


def test_the_reference_page_is_current():
    maker = runpy.run_path(str(ROOT / "docs/make_reference.py"))
    assert maker["PAGE"].read_text(encoding="utf-8") == maker["reference"](), "run python docs/make_reference.py"
