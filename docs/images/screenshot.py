"""Makes report.png from a run of the demo: its verdicts, its causes and the wrong sum.

groundsight demo --out DIR && python docs/images/screenshot.py DIR [FILE]
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

WIDTH = 1100


def main(run_folder, out=None):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 1600})
        page.goto(Path(run_folder, "report.html").absolute().as_uri())
        page.add_style_tag(content="#scores, #groups { display: none }")
        page.fill("#search", "ferry")
        page.locator(".claim", has_text="141,600").click()
        page.mouse.move(0, 0)
        last = page.locator(".card:visible").last.bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"] + 14}
        shot = Image.open(io.BytesIO(page.screenshot(clip=clip)))
    shot.convert("RGB").save(out or Path(__file__).with_name("report.png"), optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
