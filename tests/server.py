"""A real `headlong` process on loopback."""

import os
import signal
import subprocess
import sys
import tempfile
from urllib.parse import urlsplit

import httpx

# Not localhost, where browsers allow things that they withhold at a real table.
TABLE_HOST = "table.test"


class Server:
    def __init__(self, data_dir, env=None, command=(sys.executable, "-m", "chases"), cwd=None):
        self.data_dir, self.command, self.cwd, self.port = data_dir, command, cwd, 0
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HEADLONG_", "DJANGO_", "DATABASE_URL"))
        }
        self.env = inherited | {"HEADLONG_HOSTS": TABLE_HOST} | (env or {})

    def start(self):
        """Starting again uses the same port, so that open pages find the server."""
        options = ["--host", "127.0.0.1", "--port", str(self.port), "--no-browser"]
        self.stderr = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*self.command, *options, "--data-dir", str(self.data_dir)],
            env=self.env,
            cwd=self.cwd,
            stdout=subprocess.PIPE,
            stderr=self.stderr,
            text=True,
        )
        self.banner = {}
        for line in self.process.stdout:
            if line.startswith("Press Ctrl-C"):
                break
            label, _, value = line.partition(": ")
            self.banner[label] = value.strip()
        else:
            raise AssertionError(f"The server did not start:\n{self.errors()}")
        link = urlsplit(self.banner["DM sign-in"])
        self.port, self.sign_in_path = link.port, link.path
        self.url, self.table_url = (
            f"http://{host}:{self.port}" for host in ("127.0.0.1", TABLE_HOST)
        )
        return self

    def errors(self):
        self.stderr.seek(0)
        return self.stderr.read()

    def stop(self, *, kill=False):
        if self.process.poll() is None:
            if kill or os.name == "nt":
                self.process.kill()
            else:
                self.process.send_signal(signal.SIGINT)
        self.process.wait(10)
        self.process.stdout.close()

    def dm(self):
        """An HTTP client that is signed in."""
        client = httpx.Client(base_url=self.url, trust_env=False, follow_redirects=True)
        client.get(self.sign_in_path).raise_for_status()
        client.headers["X-CSRFToken"] = client.cookies["headlong_csrf"]
        return client

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
