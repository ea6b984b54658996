"""The size of a reconstruction report on 5,000 simulated sets in 12 languages, and the time that Chromium takes to open it.

    python benchmarks/proto_report.py

The model is the random baseline. It disputes most protoforms, and so fills the page with as much evidence as any method can.
"""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from histling import Reconstructor
from histling.proto.simulation import simulate_family

with TemporaryDirectory() as directory, sync_playwright() as playwright:
    table, path = simulate_family(5000, 12, unknown=0.5).table, Path(directory) / "report.html"
    Reconstructor(method="random").fit(table).to_html(table, path)
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    cdp_session = page.context.new_cdp_session(page)
    cdp_session.send("Performance.enable", {"timeDomain": "threadTicks"})
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
    wall_seconds = time.perf_counter() - started
    metrics = {
        metric["name"]: metric["value"] for metric in cdp_session.send("Performance.getMetrics")["metrics"]
    }
    print(
        f"{path.stat().st_size / 1e6:.1f} MB; opens in {wall_seconds:.1f} s, "
        f"with {metrics['TaskDuration']:.1f} s on its main thread"
    )
