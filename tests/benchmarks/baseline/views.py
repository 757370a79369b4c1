import django_eventstream
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import include, path
from django_eventstream import send_event
from django_eventstream.channelmanager import DefaultChannelManager

from tests.benchmarks.baseline.models import Chase, Step


class Links(DefaultChannelManager):
    """A stream opens only for a link that exists, as Headlong's does."""

    def can_read_channel(self, user, channel):
        return Chase.objects.filter(token=channel).exists()


def sign_in(request):
    login(request, User.objects.get_or_create(username="dm")[0])
    return HttpResponse(get_token(request))


@login_required
def create(request):
    runners = [{"name": f"Runner {n}", "countdown": 12, "status": "running"} for n in range(6)]
    state = {"runners": runners, "turn": 0, "padding": "." * int(request.POST["padding"])}
    chase = Chase.objects.create(owner=request.user, state=state)
    return HttpResponse(f"{chase.pk} {chase.token}")


@login_required
def move(request, pk):
    """No rules, no log and no console to send back: only what any such view must do."""
    with transaction.atomic():
        chase = get_object_or_404(Chase, pk=pk, owner=request.user)
        chase.state["turn"] = (chase.state["turn"] + 1) % 6
        Step.objects.create(chase=chase, state=chase.state)
        chase.save(update_fields=["state"])
    board = render_to_string("board.html", chase.state).replace("\n", "")
    send_event(chase.token, "message", board, json_encode=False)
    return HttpResponse(status=204)


urlpatterns = [
    path("sign-in/", sign_in),
    path("chases/", create),
    path("chases/<int:pk>/", move),
    path("events/<channel>/", include(django_eventstream.urls)),
]
