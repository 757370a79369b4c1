"""The odds of a chase under way. Pages fetch them after a move, so that they never delay one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from chases.board.countdown import track
from chases.board.pursuit import as_seen, route
from chases.odds import answers
from chases.rules.countdown.state import Countdown
from chases.rules.escape.state import Escape
from chases.rules.pursuit.state import Pursuit
from chases.views import access
from chases.views.access import Request
from chases.views.board import for_players, linked


def _overtaken(request: HttpRequest, version: int) -> bool:
    """After quick taps, only the last move's odds are worth working out."""
    return request.GET.get("version", str(version)) != str(version)


@require_safe
def on_console(request: Request, pk: int) -> HttpResponse:
    chase = access.chase(request, pk)
    state = chase.state
    if request.htmx and _overtaken(request, chase.version):
        return HttpResponse(status=204)
    if state.over or isinstance(state, Escape):
        return redirect(chase)
    if isinstance(state, Countdown):
        answer, context = "odds/from_here.html", answers.from_here(state)
    else:
        answer, context = "pursuit/odds.html", answers.pursuit(state)
    context |= {"answer": answer, "brief": bool(request.htmx)}
    context |= {"chase": chase, "campaign": chase.campaign}
    return render(request, answer if request.htmx else "odds/page.html", context)


@for_players
def on_board(request: HttpRequest, token: str) -> HttpResponse:
    """Phones choose nothing here, and the worker remembers: one forecast a move, for any number."""
    campaign = linked(token)
    if _overtaken(request, campaign.version):
        return HttpResponse(status=204)
    state = campaign.showing.state if campaign.showing else None
    if isinstance(state, Countdown) and track(state).odds:
        odds = answers.from_here(state)["odds"]
        shown = {
            "all_free": odds.all_free if odds else None,
            "pursuing": state.rules.pursuing,
            "overtakes": state.rules.overtakes,
            "some_caught": any(runner.status == "caught" for runner in state.runners),
        }
        return HttpResponse(render_to_string("odds/on_board.html", shown))
    if isinstance(state, Pursuit) and route(as_seen(state)).odds:
        forecast = answers.pursuit(state)["forecast"]
        shown = {"chance": forecast and forecast.all_away, "rest": forecast and forecast.rest}
        return HttpResponse(render_to_string("pursuit/board_odds.html", shown))
    return HttpResponse()
