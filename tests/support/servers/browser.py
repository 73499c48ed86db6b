"""Headless Chromium, with no way to the network. Selenium is installed on first use."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def chromium(profile):
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "selenium==4.27.1"], check=True)
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking"]
    flags += ["disable-component-update", "disable-sync", "host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [f"user-data-dir={profile}", "hide-scrollbars"]
    if os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


def open_page(browser, path, scheme="light", width=1280, height=1000):
    """Opens a file as a user with that colour scheme and that size of window would."""
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.get(path.resolve().as_uri())


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def texts(browser, selector):
    return [element.text for element in find(browser, selector)]


def click(browser, label):
    browser.find_element("xpath", f"//button[text()='{label}']").click()


def chart_order(browser, section="times"):
    return [column.get_attribute("data-name") for column in find(browser, f"#{section} .column")]
