from functools import cached_property

from django import forms
from django.http import QueryDict
from msgspec.structs import replace

from chases.forms import fields
from chases.forms.fields import Number
from chases.forms.setup import Setup
from chases.models import Campaign, Role
from chases.rules.countdown import state as countdown
from chases.rules.countdown.ruleset import (
    MAX_COUNTDOWN,
    MAX_DIFFICULTY,
    MAX_EFFECT,
    RuleSet,
    Threat,
)

FOREST = "forest"
NUMBERS = (
    *("start", "threat_start", "difficulty", "threat_difficulty"),
    *("shared", "threat_turn", "hazard_damage"),
)
THREAT_TURNS = [*fields.THREAT_TURNS, ("never", "Never")]
TRAIT_CHOICES = [(trait, trait.title()) for trait in countdown.TRAITS]


class ThreatFields(forms.Form):
    """What can be set both before a chase and during it."""

    threat_name = fields.Line("The threat")
    hazard = fields.flag("A hazard: it hurts those it overtakes, but can’t hold them")
    note = fields.Text("What being caught means (for you alone)")
    difficulty = Number("Difficulty", 1, MAX_DIFFICULTY, required=True)
    threat_difficulty = Number("Threat’s own Difficulty", 1, MAX_DIFFICULTY)
    threat_turn = forms.ChoiceField(label="The threat rolls", choices=THREAT_TURNS)
    hazard_damage = Number("Hazard’s damage", 0, MAX_EFFECT, 2)

    threat_difficulty.widget.attrs["placeholder"] = "the same"


def typed_as(rules: RuleSet) -> dict[str, object]:
    threat = {"threat_name": rules.threat.name, "hazard": rules.threat.hazard}
    return {name: getattr(rules, name) for name in NUMBERS} | threat | {"note": rules.threat.note}


class CountdownSetup(Setup, ThreatFields):
    template = "setup/countdown.html"
    SECRETS = ("name", "countdown", "difficulty", "odds")
    NEWCOMERS = (Role.CHARACTER,)

    rules = forms.ChoiceField(label="Rule set")
    threat = forms.ChoiceField(label="A saved threat", required=False)
    keep_threat = fields.flag("Save this threat for later chases")
    start = Number("Runners start at", 1, MAX_COUNTDOWN, required=True)
    threat_start = Number("Threat starts at", 1, MAX_COUNTDOWN, required=True)
    shared = fields.flag("The party shares one countdown")
    trait = forms.ChoiceField(label="Runners roll", choices=TRAIT_CHOICES)

    def __init__(self, campaign: Campaign, data: QueryDict | None = None) -> None:
        super().__init__(campaign, data)
        rule_sets = [(key, rules.name) for key, rules in self.rule_sets.items()]
        threats = [(entry.key, entry.name) for entry in self.entries(Role.THREAT)]
        self.fields["rules"].choices = rule_sets  # type: ignore[attr-defined]
        self.fields["threat"].choices = [("", "None"), *threats]  # type: ignore[attr-defined]
        self._follow_choices()

    @cached_property
    def rule_sets(self) -> dict[str, RuleSet]:
        return {FOREST: RuleSet(threat_turn=self.campaign.threat_turn)}  # type: ignore[arg-type]

    def defaults(self) -> dict[str, object]:
        return super().defaults() | {"rules": FOREST, "trait": "agility"}

    def _follow_choices(self) -> None:
        """Choosing a rule set or a saved threat fills in its figures, once."""
        rules, threat = self.posted.get("rules", ""), self.posted.get("threat", "")
        if rules != self.posted.get("filled_rules") and rules in self.rule_sets:
            self.fill(typed_as(self.rule_sets[rules]) | {"filled_rules": rules})
            self.posted.pop("filled_threat", None)
        if threat != self.posted.get("filled_threat"):
            self.fill({"filled_threat": threat})
            if any(entry.key == threat for entry in self.entries(Role.THREAT)):
                saved = self.campaign.participants.get(key=threat)
                self.fill({"threat_name": saved.name, "hazard": saved.hazard, "note": saved.note})
                if saved.difficulty:
                    self.fill({"threat_difficulty": saved.difficulty})

    def rule_set(self) -> RuleSet:
        typed = self.cleaned_data
        base = self.rule_sets[typed["rules"]]
        threat = Threat(typed["threat_name"] or base.threat.name, typed["hazard"], typed["note"])
        return replace(base, threat=threat, **{name: typed[name] for name in NUMBERS})

    def state(self) -> countdown.Countdown:
        runners = [each.runner() for each in self.playing(Role.CHARACTER)]
        return countdown.begin(self.rule_set(), runners, self.cleaned_data["trait"], self.hidden())

    def title(self) -> str:
        return self.rule_set().name

    def remember(self) -> None:
        if self.cleaned_data["keep_threat"]:
            rules = self.rule_set()
            saved = self.campaign.participants.filter(role=Role.THREAT, name=rules.threat.name)
            threat = saved.first() or saved.model(campaign=self.campaign, role=Role.THREAT)
            threat.name, threat.hazard = rules.threat.name, rules.threat.hazard
            threat.note, threat.difficulty = rules.threat.note, rules.threat_difficulty
            threat.save()
