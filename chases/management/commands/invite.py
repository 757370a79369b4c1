from typing import Any

from django.core.management.base import CommandParser

from chases import accounts
from chases.management.commands._account import AccountCommand


class Command(AccountCommand):
    help = "Make a DM's account, and print a link at which they choose its password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> str:
        user = accounts.new(name)
        user.save()
        return accounts.invitation(user)
