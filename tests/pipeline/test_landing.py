from invented import a_share, ten_k

from cogdebias.core.settings import Settings
from cogdebias.pipeline.landing import ingest
from cogdebias.pipeline.store import open_store


def test_a_folders_metadata_keeps_to_its_folder_and_yields_to_the_users(tmp_path):
    files = {
        "a/report.htm": ten_k().decode(),
        "a/metadata.csv": "file,sector,size_band\nreport.htm,Energy,small\nother.txt,Energy,small\n",
        "b/other.txt": a_share(),
        "b/metadata.csv": "",
        "fix.csv": "file,sector\nreport.htm,Utilities\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    with open_store(tmp_path / "w") as store:
        first = ingest(store, Settings(), [tmp_path / "a", tmp_path / "b"], tmp_path / "fix.csv")
        again = ingest(store, Settings(), list((tmp_path / "a").iterdir()))
        stated = store.connection.sql("select field, value from raw.overrides order by 1").fetchall()
    assert (first.new, [failure.source.name for failure in first.failures]) == (2, [str(tmp_path / "b/metadata.csv")])
    assert (again.failures, stated) == ([], [("sector", "Utilities"), ("size_band", "small")])
