from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_safe

from chases import signin
from chases.views import sharing
from chases.views.access import Request


@login_not_required
@require_safe
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    return render(request, "sign_in.html", {"expired": False})


@login_not_required
@require_GET
def by_link(request: HttpRequest, token: str) -> HttpResponse:
    user = signin.user_for(token)
    if user is None:
        return render(request, "sign_in.html", {"expired": True}, status=403)
    # Signing in afresh would change the CSRF token under every console that is open.
    if request.user != user:
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("home")


def phone(request: Request) -> HttpResponse:
    """The code appears only when asked for, since the laptop's screen may be facing the table."""
    code = None
    if request.method == "POST":
        token = signin.phone_token(request.user)
        code = sharing.qr(sharing.origin(request) + reverse("sign-in-link", args=[token]))
    return render(request, "phone.html", {"code": code, "seconds": signin.PHONE_LINK_SECONDS})
