"""The odds of a countdown. These views wait for the worker, so no move or page calls them."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import replace_url

from chases import board
from chases.board.countdown import track
from chases.forms.countdown.plan import GoalForm, Plan
from chases.forms.countdown.rule_set import saved
from chases.forms.countdown.setup import CountdownSetup
from chases.forms.fields import problems
from chases.forms.kinds import KINDS
from chases.models import HouseRule
from chases.odds.results import Goal, Tuning
from chases.odds.single import endless
from chases.odds.worker import Unavailable, ask
from chases.rules.countdown.ruleset import RuleSet
from chases.rules.countdown.scenes import SHIPPED
from chases.rules.countdown.state import Countdown
from chases.views import access
from chases.views.access import Request
from chases.views.errors import problem
from chases.views.setup import kind_for

# By name, because importing them would load NumPy into the server.
FORECAST = "chases.odds.forecast:forecast"
OUTLOOK = "chases.odds.forecast:outlook"
TUNE = "chases.odds.tuner:tune"


def _endless(state: Countdown) -> str | None:
    return endless(state.rules, [state.modifier(runner) for runner in state.running])


def _forecast(state: Countdown) -> dict[str, Any]:
    answer = {"state": state, "endless": _endless(state), "odds": None, "trouble": ""}
    try:
        return answer | {"odds": ask(FORECAST, state)}
    except Unavailable as why:
        return answer | {"trouble": str(why)}


def _from_here(state: Countdown) -> dict[str, Any]:
    answer = {"state": state, "odds": None, "advice": None, "trouble": _endless(state)}
    try:
        if not answer["trouble"]:
            answer["odds"], answer["advice"] = ask(OUTLOOK, state)
    except Unavailable as why:
        answer["trouble"] = str(why)
    return answer


def _tuned(state: Countdown, goal: Goal) -> tuple[Tuning | None, str]:
    try:
        return ask(TUNE, state, goal), ""
    except Unavailable as why:
        return None, str(why)


def _rule_sets(request: Request) -> dict[str, RuleSet]:
    return SHIPPED | saved(HouseRule.objects.filter(campaign__in=access.campaigns(request)))


@require_safe
def planner(request: Request) -> HttpResponse:
    rule_sets = _rule_sets(request)
    form, goal = Plan(rule_sets, request.GET), GoalForm(request.GET)
    tuning, untuned = None, ""
    if form.is_valid() and (wanted := goal.goal()):
        tuning, untuned = _tuned(form.state(), wanted)
    if tuning:
        form = Plan(rule_sets, QueryDict(form.query(tuning.rules)))
    context = {"form": form, "goal": goal, "tuning": tuning, "untuned": untuned}
    template = "odds/plan_form.html" if request.htmx else "odds/plan.html"
    if not form.is_valid():
        return render(request, template, context, status=422)
    address = f"{reverse('plan')}?{form.query()}"
    context |= _forecast(form.state()) | {"link": request.build_absolute_uri(address)}
    response = render(request, template, context, status=422 if goal.errors else 200)
    return replace_url(response, address)


@require_safe
def before(request: Request) -> HttpResponse:
    """The planner's answer alone, for the setup form and the editor."""
    form = Plan(SHIPPED, request.GET)
    if not form.is_valid():
        return problem(request, 422, "There are no odds for that", problems(form))
    return render(request, "odds/forecast.html", _forecast(form.state()))


@require_POST
def tune(request: Request, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    kind_for(campaign, "countdown")
    form = CountdownSetup(campaign, request.POST)
    tuning, untuned = None, ""
    if not form.is_valid():
        untuned = " ".join(map(str, form.non_field_errors())) or "Check the marked fields."
    elif wanted := form.goal.goal():
        tuning, untuned = _tuned(form.state(), wanted)
    if tuning:
        form.fill_numbers(tuning.rules)
        form = CountdownSetup(campaign, form.posted)
    context = {"campaign": campaign, "form": form, "kind": "countdown", "kinds": KINDS}
    context |= {"refused": False, "tuning": tuning, "untuned": untuned}
    template = form.template if request.htmx else "setup/page.html"
    return render(request, template, context, status=200 if tuning else 422)


@require_safe
def during(request: Request, pk: int) -> HttpResponse:
    chase = access.chase(request, pk)
    state = chase.state
    # After quick taps, only the last move's odds are worth working out.
    if request.htmx and request.GET.get("version") != str(chase.version):
        return HttpResponse(status=204)
    if not isinstance(state, Countdown) or state.over:
        return redirect(chase)
    template = "odds/from_here.html" if request.htmx else "odds/chase.html"
    context = _from_here(state) | {"chase": chase, "campaign": chase.campaign}
    return render(request, template, context)


@login_not_required
@csrf_exempt
@require_safe
def on_board(request: HttpRequest, token: str) -> HttpResponse:
    """Phones choose nothing here, and share the console's question: one forecast for each move."""
    campaign = board.find(token)
    if campaign is None:
        raise Http404
    state = campaign.showing.state if campaign.showing else None
    if not isinstance(state, Countdown) or not track(state).odds:
        return HttpResponse()
    if request.GET.get("version", str(campaign.version)) != str(campaign.version):
        return HttpResponse(status=204)
    odds, rules = _from_here(state)["odds"], state.rules
    shown = {
        "all_free": odds.all_free if odds else None,
        "pursuing": rules.pursuing,
        "overtakes": rules.overtakes,
        "some_caught": any(runner.status == "caught" for runner in state.runners),
    }
    return HttpResponse(render_to_string("odds/on_board.html", shown))


urlpatterns = [
    path("plan/", planner, name="plan"),
    path("plan/odds/", before, name="plan-odds"),
    path("campaigns/<int:pk>/new/countdown/tune/", tune, name="tune"),
    path("chases/<int:pk>/countdown/odds/", during, name="countdown-odds"),
    path("b/<slug:token>/odds/", on_board, name="board-odds"),
]
