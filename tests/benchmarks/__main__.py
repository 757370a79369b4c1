"""Every benchmark, or those named: uv run --group benchmark python -m tests.benchmarks [NAME...]"""

import argparse
import inspect
import os
import platform
import resource
import subprocess
import sys
from functools import partial

import uvloop

from tests.benchmarks import live, pages, phone, starting


def script(name):
    return partial(subprocess.run, [sys.executable, "-m", f"tests.benchmarks.{name}"], check=False)


BENCHMARKS = {
    "boards": live.boards,
    "club": live.club,
    "postgres": live.club_on_postgres,
    "long-chase": live.long_chase,
    "tuning": live.beside_tuning,
    "pages": pages.growth,
    "waits": pages.waits,
    "phone": phone.phones,
    "start": starting.start_and_stop,
    **{name: script(name) for name in ("odds", "pursuit", "keeping", "crowds", "kills")},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    # Without cached bytecode, starting would mostly measure Python's compiler.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # For thousands of boards. The baseline inherits it.
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(10_000, hard), hard))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names:
        print(f"\n{name}", flush=True)
        if inspect.iscoroutinefunction(BENCHMARKS[name]):
            uvloop.run(BENCHMARKS[name]())
        else:
            BENCHMARKS[name]()
