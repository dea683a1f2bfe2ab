"""The web page of `compare` and `diff`, in Chromium."""

import shutil
from pathlib import Path

import namekeep
import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from samples import model_of
from selenium import webdriver
from selenium.webdriver.common.by import By

MARKUP = '</script><img src=x onerror="document.title=1"><!--'


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1280,1000"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = shutil.which("chromedriver")
    assert driver, "these tests need Chromium and its chromedriver"
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        chromium.set_network_conditions(offline=True, latency=0, throughput=0)
        yield chromium


def chain(length, odd_name, factor):
    """Negates, but multiplies in the middle."""
    names = ["input.1", *(f"t{i}" for i in range(1, length)), "y"]
    names[length // 2] = odd_name
    nodes = [helper.make_node("Neg", [names[i]], [names[i + 1]]) for i in range(length)]
    nodes[length // 2 - 1].op_type = "Mul"
    nodes[length // 2 - 1].input.append("w")
    return model_of(nodes, [numpy_helper.from_array(np.float32([1, factor]), "w")])


def text_of(browser, selector):
    return [each.text for each in browser.find_elements(By.CSS_SELECTOR, selector)]


def assert_is_clean(browser):
    assert browser.get_log("browser") == []
    assert browser.find_elements(By.TAG_NAME, "img") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_comparison_of_10000_tensors(browser):
    namekeep.compare(
        chain(10000, MARKUP, 1), chain(10000, MARKUP, 2), inputs=([1, 1],), html="page.html"
    )
    browser.get(Path("page.html").absolute().as_uri())
    assert text_of(browser, "#verdict") == [
        "Differ: outputs at 3.0 dB, 10000 of 10000 tensors paired, 1 sample"
    ]
    assert f'first divergence: "{MARKUP}"' in text_of(browser, "#summary")[0]
    assert text_of(browser, "#count") == ["10000 of 10000"]
    assert text_of(browser, "#rows .chosen td")[:2] == ["5000", MARKUP]
    assert len(browser.find_elements(By.CSS_SELECTOR, "#rows tr")) <= 50
    operators = [box.split()[0] for box in text_of(browser, "#graph g")]
    assert operators == ["Neg", "Neg", "Mul", "Neg", "Neg"]
    drawn = "return plot.getContext('2d').getImageData(0, 0, plot.width, plot.height).data"
    assert browser.execute_script(f"{drawn}.some((byte) => byte > 0)")

    for _ in range(2):
        browser.find_element(By.XPATH, "//button[.='Own error']").click()
    assert text_of(browser, "#rows tr:first-child td")[1] == MARKUP
    browser.find_element(By.ID, "search").send_keys("T999")
    assert text_of(browser, "#count") == ["11 of 10000"]
    browser.find_element(By.XPATH, "//td[.='t9995']").click()
    assert text_of(browser, "#graph .chosen")[0].split() == ["Neg", "t9995"]
    assert_is_clean(browser)


def test_models_that_agree_open_on_the_layer_that_adds_most_noise(browser):
    namekeep.compare(chain(60, "noisy", 1), chain(60, "noisy", 1.00001), html="page.html")
    browser.get(Path("page.html").absolute().as_uri())
    assert text_of(browser, "#verdict")[0].startswith("Agree: outputs at ")
    assert text_of(browser, "#rows .chosen td")[1] == "noisy"
    assert_is_clean(browser)


def test_a_diff(browser):
    onnx.save(chain(6, "old", 1), "old.onnx")
    namekeep.diff("old.onnx", chain(6, MARKUP, 2), html="page.html")
    browser.get(Path("page.html").absolute().as_uri())
    assert text_of(browser, "#verdict") == ["Verdict: different"]
    cells = text_of(browser, "#rows td")
    assert [cells[:3], cells[6:10]] == [
        ["changed", "value", "w"],
        ["renamed", "value", "old", MARKUP],
    ]
    assert_is_clean(browser)
