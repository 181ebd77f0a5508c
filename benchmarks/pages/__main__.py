"""Generates a large course, and times every GET page and API list in it."""

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gradeline_server.app import create_app
from gradeline_server.interpreter import settle
from gradeline_server.settings import Settings

from ..figures import p95
from .term import disturber, kept_course, support, walk

LIMIT_MS = 100
READERS = ("student", "ta", "instructor", "admin")
WHOLE_CLASS_DOWNLOADS = {"grades.export_csv", "grades.export_xlsx", "grades.download_all"}
"""Not pages: they grow with the class, and are timed only when `--only` names them."""


class Timing(NamedTuple):
    endpoint: str
    reader: str
    status: int
    p95_ms: float
    median_ms: float
    cpu_ms: float
    first_ms: float
    queries: int


def timings(world: Any, arguments: dict[str, Any], only: str, runs: int) -> Iterator[Timing]:
    """Each as a student if they may, and as the first of the staff who may."""
    addresses = world.app.url_map.bind("localhost")
    routes = world.app.extensions["gradeline.features"].routes
    clients = {name: (world.browser(name), world.program(name)) for name in READERS}
    disturb = disturber(world)
    for rule in sorted(world.app.url_map.iter_rules(), key=lambda each: each.endpoint):
        endpoint = rule.endpoint
        is_wanted = re.search(only, endpoint) if only else endpoint not in WHOLE_CLASS_DOWNLOADS
        if "GET" not in rule.methods or not is_wanted:
            continue
        url = addresses.build(endpoint, {name: arguments[name] for name in rule.arguments})
        allowed = [name for name in READERS if name in walk.ALLOWED[endpoint]]
        for reader in allowed[: 2 if "student" in allowed else 1]:
            client = clients[reader][routes[endpoint].by_token]
            took_ms, cpu_ms = [], []
            for _ in range(runs + 1):
                disturb()
                with support.counted_queries(world) as queries:
                    start, cpu_start = time.perf_counter(), time.process_time()
                    status = client.get(url, buffered=True).status_code
                    took_ms.append(1000 * (time.perf_counter() - start))
                    cpu_ms.append(1000 * (time.process_time() - cpu_start))
            medians = statistics.median(took_ms[1:]), statistics.median(cpu_ms[1:])
            figures = p95(took_ms[1:]), *medians, took_ms[0]
            yield Timing(endpoint, reader, status, *figures, len(queries))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--students", type=int, default=2_000)
    parser.add_argument("--submissions", type=int, default=200_000)
    parser.add_argument("--assignments", type=int, default=20)
    parser.add_argument("--runs", type=int, default=20, help="for each page, after a first one")
    parser.add_argument("--only", default="", help="a regular expression for endpoints")
    parser.add_argument("--database-url", default="", help="an empty database; else SQLite")
    parser.add_argument("--data", type=Path, help="keeps the course, and uses it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        data_dir = options.data or Path(temporary)
        app = create_app(Settings(data_dir=data_dir, database_url=options.database_url))
        sizes = options.students, options.submissions, options.assignments
        world, arguments = kept_course(app, data_dir, *sizes)
        settle()  # As the server does.
        found = list(timings(world, arguments, options.only, options.runs))
        world.database.close()
    print("| Endpoint | Reader | Status | p95 ms | Median ms | CPU ms | First ms | Queries |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for each in sorted(found, key=lambda each: -each.p95_ms):
        cells = (f"{cell:.0f}" if isinstance(cell, float) else str(cell) for cell in each)
        print(f"| {' | '.join(cells)} |")
    pages = [each for each in found if each.endpoint not in WHOLE_CLASS_DOWNLOADS]
    bad = [each for each in pages if each.p95_ms > LIMIT_MS or each.status != 200]
    print(f"\n{len(pages) - len(bad)} of {len(pages)} answered within {LIMIT_MS} ms at p95.")
    return int(bool(bad))


if __name__ == "__main__":
    sys.exit(main())
