"""What a reader does with the page of a study: opens a query, searches, saves and prints, by any device."""

import re
import subprocess
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from support.harness.faults import wait_until
from support.harness.made_up_runs import write_times
from support.harness.product import BUILD, mr3ctl
from support.harness.runs import mock_bench, read_record, row_of, write_queries
from support.harness.studies import HIVE_LOG, write_study
from support.mocks.hive import Answer
from support.servers.browser import chart_order, click, find, open_page, texts

QUERIES = ("select apples", "select pears", "select plums")
TAB, ENTER, ESCAPE = "\ue004", "\ue007", "\ue00c"  # as WebDriver spells them


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The new server joins pears in another way, which takes longer."""
    folder = tmp_path_factory.mktemp("study")
    write_queries(folder / "queries", *QUERIES)
    with mock_bench(folder) as old, mock_bench(folder) as new:
        for bench in old, new:
            for sql in QUERIES:
                seconds, join = (0.4, "Merge") if bench is new and "pears" in sql else (0.1, "Map")
                bench.answers[sql] = row_of(1, seconds=seconds, log=HIVE_LOG)
                plan = [("Reducer 2 <- Map 1 (SIMPLE_EDGE)",), (f"  {join} Join Operator [JOIN_9]",)]
                bench.answers[f"explain {sql}"] = Answer([("Explain", "string")], plan)
        servers = {"old": {"url": old.mock.url}, "new": {"url": new.mock.url}}
        run = {"query-dir": "queries", "runs": 4, "warmup": 1}
        file = write_study(folder / "study.yaml", title="Which?", notes="My words.", servers=servers, run=run)
        mr3ctl("tpcds", "study", file, "--out", folder / "out")
    return folder / "out" / "report.html"


def open_panel(browser):
    return wait_until(lambda: texts(browser, "#panel[open] h2"))


def press(browser, key):
    browser.switch_to.active_element.send_keys(key)


def test_it_opens_with_the_conclusion_and_no_warning(browser, study):
    open_page(browser, study)
    assert texts(browser, "header + #verdict p")[0].startswith("old is faster: new takes")
    assert texts(browser, "h1") == ["Which?"] and texts(browser, "#notes") == ["My words."]
    assert not find(browser, ".notice") and "TPC-DS" not in texts(browser, "body")[0]
    assert texts(browser, "#totals .row text:first-of-type") == ["old", "new"]
    assert texts(browser, "#reasons .why")[0] == "A map join became a shuffle join."
    assert len(find(browser, "#times .bar")) == 2 * len(QUERIES)


def test_added_passes_are_counted(browser, tmp_path):
    run = write_times(tmp_path / "run", [[1, 1, 1, 1, 1]])
    (run / "run.json").write_text((run / "run.json").read_text().replace('"runs": 5', '"runs": 3'))
    mr3ctl("tpcds", "report", run)
    open_page(browser, run / "report.html")
    assert read_record(run)["plan"]["runs"] == 3 and "5 passes" in texts(browser, ".chips span")


def test_an_address_opens_a_query(browser, study):
    browser.get("about:blank")
    browser.get(study.as_uri() + "#query=2")
    assert open_panel(browser) == ["Query 2"]
    assert texts(browser, "#panel h3") == ["Passes", "Counters", "Stages", "Plans", "SQL"]
    assert len(find(browser, "#panel .pass")) == 2 * 4 and texts(browser, "#panel .sql") == ["select pears"]
    assert [mark.split()[0] for mark in texts(browser, "#panel mark")] == ["Map", "Merge"]
    assert texts(browser, "#panel td").count("315,534") == 2
    stages = find(browser, "#panel .sides svg.chart")[0].find_elements("css selector", ".row")
    bars = {row.text.split("\n")[0]: row.find_element("css selector", ".bar").rect for row in stages}
    assert bars["Reducer 2"]["x"] == pytest.approx(bars["Map 1"]["x"] + bars["Map 1"]["width"], abs=1)


def test_searching_and_filtering(browser, study):
    open_page(browser, study)
    for words, names in ("PLUM", ["3"]), ("3, 1", ["1", "3"]), ("figs", []), (" ", ["1", "2", "3"]):
        (field,) = find(browser, "#filters input")
        field.clear()
        field.send_keys(words)
        wait_until(lambda names=names: browser.execute_script(LISTED) == names, words)
    click(browser, "Plan changed")
    assert chart_order(browser) == texts(browser, "#table td:first-child") == ["2"]


LISTED = "return [...document.querySelectorAll('#times .column')].map((column) => column.dataset.name)"


def test_charts_and_figures_are_saved(browser, study, tmp_path):
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    open_page(browser, study)
    for button in find(browser, "#times .saving button"):
        button.click()
    click(browser, "Save CSV")
    wait_until(lambda: {path.name for path in tmp_path.iterdir()} == {"times.svg", "times.png", "report.csv"})
    picture = ElementTree.parse(tmp_path / "times.svg").getroot()
    colours = [shape.get("fill") for shape in picture.iter() if shape.get("class") == "bar"]
    assert len(colours) == 6 and len(set(colours)) == 2 and all(colour.startswith("rgb") for colour in colours)
    assert {"old", "new"} < set(picture.itertext())
    image = (tmp_path / "times.png").read_bytes()
    assert image[1:4] == b"PNG" and int.from_bytes(image[16:20]) == 2 * int(picture.get("width"))
    assert (tmp_path / "report.csv").read_text() == mr3ctl("tpcds", "report", study.parent, "--output", "csv").stdout


def test_the_keyboard_reaches_a_query_and_comes_back(browser, study):
    open_page(browser, study)
    for _ in range(30):
        press(browser, TAB)
        if browser.switch_to.active_element.text == "Query 2":
            break
    press(browser, ENTER)
    assert open_panel(browser) == ["Query 2"] and browser.switch_to.active_element.text == "Close"
    press(browser, ESCAPE)
    wait_until(lambda: "#" not in browser.current_url)
    assert not find(browser, "#panel[open]") and browser.switch_to.active_element.text == "Query 2"


def test_a_finger_opens_a_query_on_a_phone(browser, study):
    open_page(browser, study, width=390, height=844)
    place = "arguments[0].scrollIntoView({block: 'center'}); return arguments[0].getBoundingClientRect()"
    bar = browser.execute_script(place, find(browser, "#times [data-name='3'] .bar")[0])
    point = {"x": bar["x"] + 2, "y": bar["bottom"] - 2}
    for kind, points in ("touchStart", [point]), ("touchEnd", []):
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert open_panel(browser) == ["Query 3"]
    for part in find(browser, "html, #panel"):
        assert part.get_property("scrollWidth") <= 390


def print_page(browser, page, name):
    """The words of each sheet, and how far to the right any of them reaches, in points."""
    open_page(browser, page, "dark", width=390)
    pdf = BUILD / "report-screenshots" / f"{name}.pdf"
    pdf.parent.mkdir(exist_ok=True)
    pdf.write_bytes(b64decode(browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})["data"]))
    boxes = subprocess.check_output(["pdftotext", "-bbox", pdf, "-"], text=True)
    width = float(re.search(r'<page width="([\d.]+)', boxes)[1])
    assert width == pytest.approx(595, abs=1) and max(map(float, re.findall(r'xMax="([\d.]+)', boxes))) < width - 20
    return " ".join(subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True).split())


def between(text, start, end):
    return text.partition(start)[2].partition(end)[0].split()


def test_a_pdf_of_a_run_holds_the_last_bar_and_the_last_column(browser, tmp_path):
    mr3ctl("tpcds", "report", write_times(tmp_path / "run", [[1, 2]] * 602 + [[700, 854]]))
    text = print_page(browser, tmp_path / "run" / "report.html", "run")
    assert "603" in between(text, "Time for each statement", "Statements")
    assert re.search(r" 603 777\.000 [\d. ]* Completed", text) and text.count("Completed") > 603


def test_a_pdf_of_many_runs_holds_the_last_bar_and_the_last_column(browser, tmp_path):
    runs = [write_times(tmp_path / f"candidate-{n}", [[n, n]] * 102 + [[n + 700.5] * 2]) for n in range(1, 13)]
    mr3ctl("tpcds", "compare", *runs, "--out", tmp_path)
    text = print_page(browser, tmp_path / "report.html", "comparison")
    assert "103" in between(text, "Time for each statement", "as a multiple of")
    assert "712.500" in between(text, "Mean times, in seconds", "Against candidate-1")
    assert text.count("Query candidate-1 candidate-2") > 1  # each sheet of the table has its headings
