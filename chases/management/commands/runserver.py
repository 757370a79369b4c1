from typing import Any

from django.contrib.staticfiles.management.commands import runserver

from chases import network, signin


class Command(runserver.Command):
    """Django's development server, with a sign-in link. It has no streams, so boards poll."""

    addr: str

    def handle(self, *args: Any, **options: Any) -> Any:
        signin.startup_token()
        return super().handle(*args, **options)

    def on_bind(self, server_port: int) -> None:
        super().on_bind(server_port)
        network.listening_on = self.addr
        link = signin.startup_link(f"http://localhost:{server_port}")
        print(f"DM sign-in: {link}", flush=True)
