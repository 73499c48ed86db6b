"""report.html in a real browser. The screenshots stay in build/report-screenshots."""

import pytest
from support.harness.made_up_runs import write_run, write_times
from support.harness.product import BUILD, mr3ctl
from support.harness.runs import STACK_SETTINGS, mock_bench, row_of
from support.mocks.hive import Answer
from support.servers.browser import chromium, open_page

HOSTILE = "</script><img src=x onerror=alert(1)><!-- @@data@@"
SETTING = HOSTILE.replace("--", "")  # the mock cannot take a value that holds the start of a comment


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """A folder with a folder for each kind of report."""
    folder = tmp_path_factory.mktemp("reports")
    with mock_bench(folder) as bench:
        delays = {"select a": 0.03, "select b": 0.15, "select c": 0.08}
        bench.answers |= {sql: row_of(1, seconds=seconds) for sql, seconds in delays.items()}
        bench.answers["selec d"] = Answer(compile_error=HOSTILE)
        bench.has_settings(STACK_SETTINGS)
        queries = bench.queries(*delays, "selec d")
        bench.run(*queries, "--streams", 3, "--label", HOSTILE, "--hiveconf", f"k={SETTING}", out="streams", status=1)
        bench.run(*queries, "-q", 4, out="failed", status=1)
        bench.run(*queries, "-q", 1, "--sweep", "k=a,b,c", out="sweep")
        bench.run(*queries, "-q", 1, "--streams", 100, out="crowd")
        bench.run(*queries, "-n", 5, out="base", status=1)
        bench.answers["select a"] = row_of(2, seconds=0.2)
        bench.run(*queries, "-n", 5, "--hiveconf", "k=v", out="patch", status=1)
    (folder / "imported").mkdir()
    (folder / "imported" / "run-times.csv").write_text("filename,status,time,rows\nquery1.sql,success,2,0\n")
    mr3ctl("tpcds", "report", "imported", cwd=folder)
    for out, runs in {"both": "base patch", "mixed": "imported base", "disjoint": "failed base"}.items():
        mr3ctl("tpcds", "compare", *runs.split(), "--allow-different", "--out", out, cwd=folder)
    return folder


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def texts(browser, selector):
    return [element.text for element in find(browser, selector)]


def click(browser, label):
    browser.find_element("xpath", f"//button[text()='{label}']").click()


def chart_order(browser):
    return [column.get_attribute("data-name") for column in find(browser, ".column")]


def is_dark(browser):
    return int(find(browser, "body")[0].value_of_css_property("background-color")[5:].split(",")[0]) < 128


@pytest.mark.parametrize("scheme, width", [("light", 1280), ("dark", 375)])
@pytest.mark.parametrize("name", ["streams", "failed", "sweep", "crowd", "imported", "both", "mixed", "disjoint"])
def test_every_page_draws_by_itself(browser, pages, name, scheme, width):
    open_page(browser, pages / name / "report.html", scheme, width, height=1600)
    (BUILD / "report-screenshots").mkdir(exist_ok=True)
    browser.save_screenshot(BUILD / "report-screenshots" / f"{name}-{scheme}.png")
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert is_dark(browser) == (scheme == "dark")
    assert "not comparable to published TPC-DS results" in texts(browser, "footer")[0]
    drawn = find(browser, "main")[0].get_attribute("innerHTML")
    assert find(browser, "#table td") and not any(word in drawn for word in ("NaN", "undefined", "Infinity"))


def test_a_run_shows_its_figures_and_sorts(browser, pages):
    open_page(browser, pages / "streams" / "report.html")
    assert {"Total time", "Geometric mean", "Throughput", "Slowest stream"} < set(texts(browser, ".figure .name"))
    assert "3 of 4" in texts(browser, ".figure .value") and "incomplete" in texts(browser, ".notice.grave")[0]
    assert len(find(browser, "#times .whisker")) == 3 and len(find(browser, "#timeline .span")) == 4 * 4

    (setup,) = texts(browser, "#setup")
    assert "r.invalid/worker:1" in setup and "Up to 3, each with 1.5 cores and 8192 MiB" in setup

    assert chart_order(browser) == ["1", "2", "3", "4"]
    click(browser, "Slowest first")
    click(browser, "Log")
    assert chart_order(browser) == ["2", "3", "1", "4"]
    heights = [bar.size["height"] for bar in find(browser, "#times .bar")]
    assert heights == sorted(heights, reverse=True) and heights[-1] > 0
    find(browser, ".column")[0].click()
    assert texts(browser, "#tip")[0].startswith("Query 2\n")
    click(browser, "Mean")
    assert texts(browser, "#table td:first-child") == ["2", "3", "1", "4"]
    click(browser, "Dark")
    assert is_dark(browser)


def test_text_from_users_and_servers_stays_text(browser, pages):
    open_page(browser, pages / "streams" / "report.html")
    assert texts(browser, "h1") == texts(browser, "#faults pre") == [HOSTILE]
    assert SETTING in texts(browser, "#setup dd") and not find(browser, "img")


def test_a_comparison_shows_what_changed(browser, pages):
    open_page(browser, pages / "both" / "report.html")
    assert texts(browser, "h1") == ["patch against base"]
    assert texts(browser, "header + #verdict.fail p") == ["patch answers query 1 otherwise than base."]
    assert "patch: query 1 changed its answer" in texts(browser, "#verdict li")
    assert find(browser, "[data-name='1'] .bar")[0].get_attribute("fill") == "var(--slower)"
    assert "patch: Query 1: the answer changed" in texts(browser, "#faults strong")
    assert texts(browser, "#settings td") == ["k", "–", "v"]
    click(browser, "By ratio")
    assert chart_order(browser)[0] == "1"


def test_each_of_several_runs_has_its_verdict_as_text(browser, tmp_path):
    times = {"base": [10, 10, 10], "same": [10, 10, 10], "unsure": [9, 11, 10], "slow": [20, 20, 20]}
    runs = [write_times(tmp_path / name, [seconds] * 8) for name, seconds in times.items()]
    runs.append(write_times(tmp_path / "hostile", [[10, 10, 10]] * 8, label=HOSTILE))
    mr3ctl("tpcds", "compare", *runs, "--fail-on-regression", 5, "--out", tmp_path, status=1)
    open_page(browser, tmp_path / "report.html")
    assert texts(browser, "#verdict p") == ["Fail: 1 of the 4 other runs is worse than base."]
    verdicts = texts(browser, "#verdict > ul > li")
    assert [text.partition(":")[0] for text in verdicts] == ["Pass", "Cannot tell", "Fail", "Pass"]
    assert HOSTILE in verdicts[3] and not find(browser, "img")


@pytest.mark.parametrize("job, fails", [("report", False), ("report", True), ("compare", False)])
def test_a_page_of_100000_timings_is_shown_in_parts(browser, tmp_path, job, fails):
    run = write_run(tmp_path / "run", queries=50000, passes=2, fails=fails)
    mr3ctl("tpcds", job, run, *([run, "--out", tmp_path] if job == "compare" else []))
    open_page(browser, (tmp_path if job == "compare" else run) / "report.html")
    print("milliseconds until drawn:", browser.execute_script("return performance.now()"))
    assert browser.execute_script("return document.querySelectorAll('*').length") < 25000
    for part in "table", "ratios" if job == "compare" else "times":
        find(browser, f"#{part} .pager button")[2].click()
        assert texts(browser, f"#{part} .pager button")[1] == "501–1,000 of 50,000"
    assert find(browser, ".column")[0].get_attribute("data-name") == find(browser, "#table td")[0].text == "501"
    click(browser, "Query")
    assert find(browser, "#table td")[0].text == "49500" and browser.get_log("browser") == []


def test_without_scripts_the_figures_are_still_there(browser, pages):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    open_page(browser, pages / "streams" / "report.html")
    shown = texts(browser, "main pre")
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert "Throughput" in shown[0] and HOSTILE in shown[0]
