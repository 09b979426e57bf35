"""Headless Chromium for the web client's tests: a pytest plugin with the fixture `new_tab`.

Tabs load the page from a made-up host name that leads to loopback. So, as on a LAN address, the
browser withholds what needs a secure context. Each server's port gives it storage of its own.

PYTEST_DONT_REWRITE, as the tests import this before pytest loads it.
"""
import os
import re
import shutil

import pytest
from harness import PATIENCE, wait_until
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains

HOST = "lab.test"
DESKTOP, PHONE, PROJECTOR = (1280, 800), (360, 640), (1920, 1080)
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--hide-scrollbars",
         f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# The shown elements that match a selector and contain a text, in the top dialog if one is open.
FIND = """
const find = (selector, text) => {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  return [...scope.querySelectorAll(selector)].filter((element) => element.checkVisibility() &&
    `${element.ariaLabel} ${element.textContent}`.replace(/[\\u2068\\u2069]/g, "").includes(text));
};
"""
CENTRE = FIND + """
const element = find(...arguments).find((each) => !each.matches(":disabled"));
if (!element) return null;
element.scrollIntoView({ block: "nearest" });
const { x, y, width, height } = element.getBoundingClientRect();
const centre = { x: x + width / 2, y: y + height / 2 };
return element.contains(document.elementFromPoint(centre.x, centre.y)) ? centre : null;
"""


def start_chromium():
    programs = [next(filter(None, map(shutil.which, names)), None) for names in (
        ("chromium", "chromium-browser"), ("chromedriver", "chromium.chromedriver"))]
    if not all(programs):
        raise WebDriverException("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    if "snap" not in programs[1]:  # a snap's driver starts its own browser
        options.binary_location = programs[0]
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(programs[1]), options=options)


@pytest.fixture(scope="session")
def chromium():
    try:
        driver = start_chromium()
    except WebDriverException as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"no working browser: {error.msg}")
    driver.set_page_load_timeout(PATIENCE)
    yield driver
    driver.quit()


@pytest.fixture
def new_tab(chromium):
    """new_tab(server, query="", size=DESKTOP). An error on any tab's console fails the test."""
    home = chromium.current_window_handle
    tabs = []

    def open_tab(server, query="", **options):
        chromium.switch_to.window(home)
        chromium.switch_to.new_window("window")
        tabs.append(Tab(chromium, **options))
        tabs[-1].visit(f"http://{HOST}:{server.port}/{query}")
        return tabs[-1]

    yield open_tab
    for handle in set(chromium.window_handles) - {home}:
        chromium.switch_to.window(handle)
        chromium.close()
    chromium.switch_to.window(home)
    # The browser itself logs each failed connection, and servers stop before their tabs close.
    errors = [entry["message"] for entry in chromium.get_log("browser")
              if entry["level"] == "SEVERE"
              and not re.search(r"WebSocket connection to|/ - Failed .* net::", entry["message"])]
    assert not errors, errors


class Tab:
    """The driver's present window, worked with real mouse, touch and key events."""

    def __init__(self, driver, size=DESKTOP, dark=False, motion=False):
        self.driver, self.handle = driver, driver.current_window_handle
        self.emulate(size, dark, motion)

    def emulate(self, size, dark=False, motion=False):
        self.touch = min(size) < 500
        self.cdp("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                 deviceScaleFactor=1, mobile=self.touch)
        self.cdp("Emulation.setTouchEmulationEnabled", enabled=self.touch)
        self.cdp("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"},
            {"name": "prefers-reduced-motion", "value": "no-preference" if motion else "reduce"}])

    @property
    def front(self):
        if getattr(self.driver, "front_tab", None) is not self:
            self.driver.switch_to.window(self.handle)
            self.driver.front_tab = self
        return self.driver

    def cdp(self, command, **parameters):
        return self.front.execute_cdp_cmd(command, parameters)

    def run(self, script, *arguments):
        return self.front.execute_script(script, *arguments)

    def visit(self, url):
        self.front.get(url)

    def reload(self):
        self.front.refresh()

    def close(self):
        self.front.close()

    def duplicate(self):
        """A second tab with a copy of this one's session storage, as "Duplicate tab" makes."""
        return self.opened_by(lambda: self.run("window.open(location.href)"))

    def opened_by(self, action):
        before = set(self.front.window_handles)
        action()
        self.driver.switch_to.window(wait_until(lambda: set(self.driver.window_handles) - before)
                                     .pop())
        return Tab(self.driver)

    def back(self):
        self.front.back()

    def forward(self):
        self.front.forward()

    def texts(self, selector, text=""):
        return self.run(FIND + "return find(...arguments).map((each) => each.textContent)",
                        selector, text)

    def see(self, text, within="*"):
        """Waits until an element that matches `within` is shown and holds the text."""
        try:
            wait_until(lambda: self.run(FIND + "return find(...arguments).length", within, text))
        except AssertionError:
            page = self.run("return document.body.innerText")
            raise AssertionError(f"no {within} with {text!r} in:\n{page}") from None

    def centre(self, selector, text=""):
        return wait_until(lambda: self.run(CENTRE, selector, text), f"{selector} {text}")

    def tap(self, selector, text=""):
        self._stroke([self.centre(selector, text)])

    def double_tap(self, selector, text, between):
        """A double click that is slow enough for the page to change, which `between` awaits."""
        point = self.centre(selector, text)
        self._stroke([point])
        between()
        self._stroke([point], clicks=2)

    def press(self, label):
        """Taps the control with this label."""
        self.tap("button, a, summary, .choice label", label)

    def drag(self, source, target):
        start, end = self.centre(source), self.centre(target)
        self._stroke([start, {axis: (start[axis] + end[axis]) / 2 for axis in "xy"}, end])

    def _stroke(self, points, clicks=1):
        if self.touch:
            self.cdp("Input.dispatchTouchEvent", type="touchStart", touchPoints=points[:1])
            for point in points[1:]:
                self.cdp("Input.dispatchTouchEvent", type="touchMove", touchPoints=[point])
            self.cdp("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        events = [("mousePressed", points[0]), *(("mouseMoved", point) for point in points[1:]),
                  ("mouseReleased", points[-1])]
        for type, point in events:
            self.cdp("Input.dispatchMouseEvent", type=type, button="left", clickCount=clicks,
                     **point)

    def keys(self, *keys):
        ActionChains(self.front).send_keys(*keys).perform()

    def enter(self, selector, text):
        """Replaces a field's text."""
        def takes_focus():  # a tap can miss a field whose dialog is still sliding in
            self.tap(selector)
            return self.run("return document.activeElement.matches(arguments[0])", selector)
        wait_until(takes_focus, f"the focus on {selector}")
        self.run("document.activeElement.select()")
        self.cdp("Input.insertText", text=text)

    def sign_in(self, name, token=None):
        self.enter("[name=name]", name)
        if token:
            self.enter("[name=token]", token)
        self.tap("form button")

    def save_token(self):
        """Answers the dialog that shows a name's own token, and returns the token."""
        self.see("Save your token")
        token = self.run("return document.querySelector('[aria-label=Token]').value")
        self.press("I have saved it")
        return token

    def store(self, values):
        """Opens the page again, with nothing but these values in the browser's storage."""
        self.see("", "#account")
        self.run("localStorage.clear(); for (const [key, value] of Object.entries(arguments[0])) "
                 "localStorage.setItem(`tictactwo:/:${key}`, JSON.stringify(value))", values)
        self.reload()

    @property
    def stored(self):
        return self.run("return JSON.stringify([localStorage, sessionStorage])")

    def move(self, move):
        """Waits for the turn, and makes a move of tic-tac-toe or Tic-Tac-Two by taps."""
        self.see("", ".board .open")
        if move[0] == "m":
            self.tap(f"[data-move={move}]")
            return
        if len(move) == 2 and self.texts(piece(move[0])):
            self.tap(piece(move[0]))
        self.tap(square(move[-1]))

    @property
    def room(self):
        return wait_until(lambda: self.run("return new URL(location).searchParams.get('room')"))

    @property
    def name(self):
        return wait_until(lambda: self.texts("#account .name"))[0]


def square(digit):
    return f"[data-key='{digit}']"


def piece(letter):
    return f"[data-piece='{letter}']"
