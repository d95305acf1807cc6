"""The dashboard, in real Chromium."""

import os
import shutil
import socket
import subprocess

import pytest
from conftest import COMMAND, cli, published
from playwright.sync_api import expect, sync_playwright

from cogdebias.pipeline import reviews
from cogdebias.pipeline.store import open_store

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(panel, tmp_path_factory):
    """The page is first opened on no warehouse, which is then put in place."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    warehouse = tmp_path_factory.mktemp("dashboard") / "w"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*COMMAND, "dashboard", "--port", str(port), "--warehouse", warehouse]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"PYTHONUNBUFFERED": "1"}
    ) as server:
        try:
            next(line for line in server.stdout if "URL" in line)
            with sync_playwright() as driver:
                # No name resolves, so the browser can reach nothing but this server.
                arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
                browser = driver.chromium.launch(executable_path=chromium, args=arguments)
                page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1400, "height": 1000})
                page.goto("/")
                expect(page.get_by_text("No sentences are published yet")).to_be_visible()
                shutil.copytree(panel, warehouse)
                yield page, warehouse
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("", "The sentences"),
        ("trends", "Coverage"),
        ("stress", "Events"),
        ("markets", "Detection differs by language"),
        ("firm", "The sentences"),
        ("watchlist", "3 or more overconfidence flags"),
    ],
)
def test_each_page_shows_its_figure_and_its_sql_during_a_build(site, path, shown):
    page, warehouse = site
    with open_store(warehouse):
        page.goto(f"/{path}")
        expect(page.get_by_text(shown).first).to_be_visible()
        page.get_by_text("SQL", exact=True).first.click()
        expect(page.locator("code", has_text="from").first).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_a_cell_of_the_heat_map_leads_to_its_sentences(site):
    page, warehouse = site
    own = "market = 'US' and sector = 'Energy' and fiscal_year = 2019"
    [(count,)] = published(warehouse, f"select count(*) from bias_flags where {own}")
    page.goto("/")
    page.locator(".mark-rect.role-mark path").first.click()
    expect(page.get_by_text(f"Flags for Energy, 2019: {count}.")).to_be_visible()


def test_the_reader_marks_phrases_and_keeps_text_as_text(site):
    page, warehouse = site
    for condition, shown in (("text like '%<svg%'", "<svg onload=alert(1)>"), ("language = 'zh'", "这一表述")):
        [(filing,)] = published(warehouse, f"select min(filing_id) from bias_flags where {condition}")
        page.goto(f"/reader?filing={filing}")
        expect(page.locator(".annotated")).to_contain_text(shown)
        expect(page.locator(".annotated mark").first).to_be_visible()
        expect(page.locator(".annotated svg")).to_have_count(0)


def test_a_verdict_is_stored(site, tmp_path):
    page, warehouse = site
    cli("review", "--size", "6", "--out", tmp_path / "sheet.csv", "--warehouse", warehouse)
    waiting = reviews.waiting(warehouse)
    page.goto("/review")
    page.get_by_text("sunk cost", exact=True).click()
    page.get_by_role("button", name="Save and go on").click()
    expect(page.get_by_text(f"{len(waiting) - 1} to go")).to_be_visible()
    assert [(text, labels) for text, _, labels in reviews.given_verdicts(warehouse)] == [(waiting[0][1], ["sunk_cost"])]
