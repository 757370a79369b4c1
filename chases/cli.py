"""The `headlong` command."""

import argparse
import errno
import os
import socket
import sys
import threading

from chases import folder
from chases.folder import CannotStart

DEFAULT_PORT = 8420


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="headlong", description="Run tabletop chases.")
    commands = top.add_subparsers(dest="command", title="commands")
    serve = commands.add_parser("serve", help="start the server (the default)")
    serve.add_argument("--host", default="0.0.0.0", help="address to listen on (default: all)")
    serve.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")
    serve.add_argument("--data-dir", help=f"default: {folder.data_dir()}".replace("%", "%%"))
    serve.add_argument("--no-browser", action="store_true", help="don't open a browser")
    serve.set_defaults(run=run_server)
    return top


def main() -> None:
    words = sys.argv[1:]
    if not words or words[0].startswith("-"):
        words.insert(0, "serve")
    options = parser().parse_args(words)
    if options.data_dir:
        os.environ["HEADLONG_DATA_DIR"] = options.data_dir
    os.environ["DJANGO_SETTINGS_MODULE"] = "chases.settings"
    try:
        folder.prepare()
        options.run(options)
    except CannotStart as error:
        sys.exit(str(error))


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CannotStart(
                f"Port {port} is in use. Stop what is using it, or choose another with --port."
            ) from error
        raise CannotStart(
            f"Can't listen on {host} port {port}. Choose another --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_server(options: argparse.Namespace) -> None:
    listener = listen(options.host, options.port)
    # Imported late: these need the data folder, and a refusal above should be instant.
    import django

    django.setup()
    from django.core.management import call_command

    from chases import network, signin
    from chases.live.server import serve

    call_command("migrate", verbosity=0, skip_checks=True)
    network.listening_on, port = listener.getsockname()[:2]
    players = network.addresses()[0]
    here = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(network.listening_on, players)
    link = signin.startup_link(f"http://{here}:{port}")

    def ready() -> None:
        print(f"DM sign-in: {link}")
        print(f"Players' address: http://{players}:{port}/ (they scan the code on your console)")
        print(f"Data folder: {folder.data_dir()}")
        print("Press Ctrl-C to stop.", flush=True)
        if not options.no_browser:
            import webbrowser

            # A terminal browser would block until it is closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    serve(listener, ready)
