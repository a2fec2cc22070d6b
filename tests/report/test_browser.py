"""The report in Chromium."""

import csv
import json
import os
import shutil
import time
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from seqcal.report.page import write_report

from .made_up_tables import Experiment

HOSTILE = "=1+1 <img src=x onerror=\"document.title='ran'\"></script>\\input{x}_50%"
QUIET = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking "
    "disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    ece = {"nll": 0.1, HOSTILE: 0.095, "ls": 0.2, "pssr": 0.02}
    Experiment(ece=ece, name=HOSTILE, text=HOSTILE, datasets=(HOSTILE,), gallery=True).write(folder)
    write_report(folder, folder / "report.html")
    return folder


@pytest.fixture(scope="module")
def browser(folder):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*QUIET.split(), *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(folder)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.get("about:blank")
        browser.get_log("performance")
        browser.get((folder / "report.html").as_uri())
        yield browser
        assert browser.get_log("browser") == []


def click(browser, section, label):
    buttons = browser.find_elements(By.CSS_SELECTOR, f"#{section} button")
    next(button for button in buttons if button.text == label).click()


def saved(browser, folder, section, label, extension):
    click(browser, section, label)
    path, deadline = folder / f"{section}-1.{extension}", time.monotonic() + 30
    while not (path.exists() and path.stat().st_size) and time.monotonic() < deadline:
        time.sleep(0.05)
    return path.read_text(encoding="utf-8-sig")


def test_it_asks_for_nothing_and_runs_no_label(browser, folder):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [e["params"]["request"]["url"] for e in events if e["method"].endswith("WillBeSent")]
    assert [url for url in asked if not url.startswith("data:")] == [browser.current_url]
    assert browser.title == f"Confidence calibration: {HOSTILE}"
    assert set(browser.execute_script("return [...document.images].map(i => i.naturalWidth)")) == {
        30
    }


def test_a_column_sorts_by_its_numbers_and_then_in_reverse(browser):
    for order in (1, -1):
        click(browser, "results", "ECE (floor)")
        table = browser.find_element(By.CSS_SELECTOR, "#results tbody")
        methods = [cell.text for cell in table.find_elements(By.TAG_NAME, "th")]
        assert methods == ["pssr", HOSTILE, "nll", "ls"][::order]


def test_a_table_saves_as_csv_and_latex_in_which_labels_stay_text(browser, folder):
    rows = csv.DictReader(saved(browser, folder, "results", "CSV", "csv").splitlines())
    ece = {row["Method"]: row["ECE (floor)"] for row in rows}
    assert ece["pssr"] == "2.00 (1.23) [1.50, 2.50]" and f"'{HOSTILE}" in ece
    latex = saved(browser, folder, "results", "LaTeX", "tex")
    assert r"\textbackslash{}input\{x\}\_50\% & 9.50 (1.23)" in latex
    assert {line.count(" & ") for line in latex.splitlines() if line.endswith(r"\\")} == {10}


def test_a_figure_saves_as_svg_with_its_labels_and_colours(browser, folder):
    drawing = ElementTree.fromstring(saved(browser, folder, "findings", "SVG", "svg"))
    assert {"pssr", HOSTILE, "ECE, %"} <= {text.text for text in drawing.iterfind(".//{*}text")}
    assert "rgb(213, 56, 30)" in {dot.get("fill") for dot in drawing.iterfind(".//{*}circle")}


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (720, "print")])
def test_nothing_sticks_out_of_a_phone_or_a_sheet(browser, width, media):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
