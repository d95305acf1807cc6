"""Write `56d054f.tar.xz`: the stores of a user of that release, by the release's own code, from invented inputs.

PYTHONPATH=tests python tests/pipeline/released/write_stores.py CHECKOUT_OF_56d054f
"""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

from fake_llm import fake_llm
from invented import BODY, a_share, ten_k

ARCHIVE = Path(__file__).resolve().with_name("56d054f.tar.xz")
HOME = Path("/tmp/cogdebias-released")
COMMAND = [sys.executable, "-m", "cogdebias"]
BOAST = "No rival can match our platform, and we will double our share."
ROWS = f"""ticker,market,form,fiscal_year,filed_date,text
KEPT,US,10-K,2022,2023-03-01,"{BOAST} {BODY[0]}"
KEPT,US,10-K,2023,2024-03-01,"{BOAST} {BODY[1]}"
PARTS,US,10-K,2023,2024-03-01,{BODY[2]}
PARTS,US,10-K,2023,2024-03-01,{BODY[3]}
"""
FILES = {
    "filings/report.htm": ten_k().decode(),
    "filings/qinghe.txt": a_share(),
    "filings/broken.pdf": "%PDF-1.4 broken",
    "filings/metadata.csv": "file,sector\nreport.htm,Industrials\n",
    "filings/texts.csv": ROWS + "EDIT,US,10-K,2023,,Rent rose in March.\nGONE,US,10-K,2023,,Wages rose in May.\n",
    "facts.csv": "ticker,sector\nKEPT,Energy\nPARTS,Utilities\n",
    "events.csv": "event_date,market,sector,event_name\n2024-02-01,US,Energy,A storm\n",
    "labels.csv": "text;labels\n"
    + "".join(f"No rival can match our {number} plants.;overconfidence\n" for number in range(10, 22))
    + "".join(f"{text};\n" for text in BODY),
}


def use(variables):
    def run(*arguments):
        subprocess.run([*COMMAND, *arguments], env=os.environ | variables, check=False)

    run("ingest", "filings")
    Path("filings/texts.csv").write_text(ROWS + "EDIT,US,10-K,2023,,Rent rose in April.\n")
    run("ingest", "filings", "--metadata", "facts.csv")
    run("events", "events.csv")
    run("build")
    run("review", "--seed", "1")
    with Path("review.csv").open(encoding="utf-8-sig") as sheet:
        rows = [(row["id"], "overconfidence" if row["text"] == BOAST else "none") for row in csv.DictReader(sheet)]
    Path("verdicts.csv").write_text("id,verdict\n" + "".join(f"{id_},{verdict}\n" for id_, verdict in rows))
    run("review", "verdicts.csv")
    run("calibrate", "labels.csv")
    run("export", "--format", "csv", "--out", "export")
    run("report")


def main():
    os.environ["PYTHONPATH"] = str(Path(sys.argv[1], "src").resolve())  # for the commands below
    (HOME / "filings").mkdir(parents=True)
    os.chdir(HOME)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    with fake_llm() as llm:
        variables = os.environ | {"COGDEBIAS_LLM_URL": llm.url, "COGDEBIAS_LLM_CACHE": "llm.sqlite"}
        with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, env=variables) as server:
            try:
                use({"COGDEBIAS_SERVER_URL": server.stdout.readline().decode().strip().rpartition("=")[2]})
            finally:
                server.terminate()
    with closing(sqlite3.connect("llm.sqlite")) as cache:
        cache.execute("pragma wal_checkpoint(truncate)")
    Path("notes.json").write_text(json.dumps({"home": str(HOME), "llm_url": llm.url, "asked": BOAST}))
    shutil.rmtree("warehouse/dbt")
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        archive.add(HOME, ".")
    shutil.rmtree(HOME)


if __name__ == "__main__":
    main()
