"""A pursuit's odds, which are fetched after the page that shows them, and the party's rest."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from chases import board, roster
from chases.board.pursuit import as_seen, route
from chases.forms.fields import problems
from chases.forms.pursuit.setup import PursuitSetup
from chases.odds import worker
from chases.rules.base import Refusal
from chases.rules.pursuit.outlook import HORIZON, Forecast, assumptions
from chases.rules.pursuit.state import Pursuit
from chases.views import access, complications
from chases.views.access import Request


def _forecast(state: Pursuit) -> Forecast:
    forecast: Forecast = worker.ask("chases.odds.pursuit:forecast", state)
    return forecast


def _outlook(state: Pursuit) -> dict[str, Any]:
    try:
        forecast = _forecast(state)
    except worker.Unavailable as cause:
        return {"problem": str(cause)}
    assumed = assumptions(state)
    return {"state": state, "forecast": forecast, "assumed": assumed, "horizon": HORIZON}


def _odds(request: Request, context: dict[str, Any], *, brief: bool = False) -> HttpResponse:
    template = "pursuit/odds.html" if request.htmx else "pursuit/odds_page.html"
    return render(request, template, {"problem": "", "brief": brief} | context)


def setup_odds(request: Request, pk: int) -> HttpResponse:
    form = PursuitSetup(access.campaign(request, pk), request.POST or request.GET or None)
    try:
        context = _outlook(form.state()) if form.is_valid() else {"problem": problems(form)}
    except Refusal as refusal:
        context = {"problem": str(refusal)}
    return _odds(request, context)


@require_safe
def console_odds(request: Request, pk: int) -> HttpResponse:
    state = access.chase(request, pk).state
    # The chase may have moved on since the console asked.
    if not isinstance(state, Pursuit) or state.over:
        return _odds(request, {"problem": "The pursuit is over."})
    return _odds(request, _outlook(state), brief=bool(request.htmx))


@login_not_required
@require_safe
def board_odds(request: HttpRequest, token: str) -> HttpResponse:
    """The worker remembers its answers, so any number of phones cost one forecast a move."""
    if (campaign := board.find(token)) is None:
        raise Http404
    state = campaign.showing.state if campaign.showing else None
    if not (isinstance(state, Pursuit) and route(as_seen(state)).odds):
        return HttpResponse()
    try:
        context = {"chance": _forecast(state).all_away}
    except worker.Unavailable:
        return HttpResponse()
    return HttpResponse(render_to_string("pursuit/board_odds.html", context))


@require_POST
@transaction.atomic
def rest(request: Request, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk, lock=True)
    if roster.rest(campaign):
        messages.info(request, "The party rested, and shook off the exhaustion from pursuits.")
    return redirect(campaign)


urlpatterns = [
    path("campaigns/<int:pk>/new/pursuit/odds/", setup_odds, name="pursuit-setup-odds"),
    path("chases/<int:pk>/pursuit/odds/", console_odds, name="pursuit-odds"),
    path("b/<slug:token>/pursuit/odds/", board_odds, name="pursuit-board-odds"),
    path("campaigns/<int:pk>/rest/", rest, name="rest"),
    *complications.urlpatterns,
]
