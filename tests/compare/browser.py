"""Headless Chromium, through ChromeDriver on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

QUIET = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage"""


def require_browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        print("SKIPPED: no chromium and chromedriver on the path")
        sys.exit(77)


class Browser:
    def __init__(self):
        self.driver = subprocess.Popen(
            ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
        )
        lines = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.address = f"http://127.0.0.1:{next(filter(None, lines))[1]}/session"
        arguments = QUIET.split() + (["--no-sandbox"] if os.geteuid() == 0 else [])
        wishes = {
            "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": arguments},
            "goog:loggingPrefs": {"browser": "ALL"},
        }
        try:
            self.address += "/" + self.call("", capabilities={"alwaysMatch": wishes})["sessionId"]
        except BaseException:
            self.driver.kill()
            raise

    def call(self, path, method="POST", **body):
        request = urllib.request.Request(
            self.address + path, json.dumps(body).encode(), method=method
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=120) as response:
            return json.load(response)["value"]

    def emulate(self, **features):
        listed = [
            {"name": name.replace("_", "-"), "value": value} for name, value in features.items()
        ]
        self.call(
            "/goog/cdp/execute", cmd="Emulation.setEmulatedMedia", params={"features": listed}
        )

    def open(self, path, width):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=metrics)
        self.call("/url", url="about:blank")
        self.call("/url", url=Path(path).resolve().as_uri())

    def evaluate(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def complaints(self):
        return [entry["message"] for entry in self.call("/se/log", type="browser")]

    def close(self):
        try:
            self.call("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.communicate()
