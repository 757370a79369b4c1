from typing import Any

from django.contrib.auth.models import User

from chases.management.commands._account import AccountCommand


class Command(AccountCommand):
    help = "List the DMs' accounts."

    def handle(self, *args: Any, **options: Any) -> str:
        lines = [
            user.username + ("" if user.has_usable_password() else " (no password yet)")
            for user in User.objects.order_by("username")
        ]
        return "\n".join(lines) or "There are no accounts. `headlong invite NAME` makes one."
