"""Finds or installs a Chromium for the browser tests, which skip if there is none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

from tests.servers import launch_chromium


def has_browser():
    with sync_playwright() as playwright:
        try:
            launch_chromium(playwright).close()
        except Error:
            return False
    return True


def installers():
    if shutil.which("apt-get") and os.geteuid() == 0:
        yield [["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", "chromium"]]
    yield [[sys.executable, "-m", "playwright", "install", "chromium"]]


if __name__ == "__main__" and not has_browser():
    for commands in installers():
        if all(subprocess.run(command).returncode == 0 for command in commands) and has_browser():
            break
    else:
        print("No Chromium could be installed. Set VVB_CHROMIUM to one, or its tests will skip.")
