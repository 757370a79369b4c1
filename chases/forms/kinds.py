"""The kinds of chase, and the forms that each one has."""

from typing import Any, NamedTuple

from chases.forms.countdown import moves as countdown
from chases.forms.countdown.setup import CountdownSetup
from chases.forms.escape import moves as escape
from chases.forms.escape.setup import EscapeSetup
from chases.forms.moves import EndTool, MoveForm, NoteTool, SecretsTool
from chases.forms.pursuit import moves as pursuit
from chases.forms.pursuit import tools as pursuit_tools
from chases.forms.pursuit.setup import PursuitSetup
from chases.forms.setup import Setup
from chases.models import Game


class Kind(NamedTuple):
    title: str
    blurb: str
    game: Game
    setup: type[Setup]
    # By the name that a post gives as `move`. The menu lists the tools in this order.
    forms: dict[str, type[MoveForm[Any]]]


# By the tag of the kind's state, which also names its templates in console/ and board/.
KINDS = {
    "countdown": Kind(
        "Countdown",
        "The Forest Escape: each runner races a countdown while the threat closes in.",
        Game.DAGGERHEART,
        CountdownSetup,
        {
            "roll": countdown.RollForm,
            "threat-roll": countdown.ThreatRollForm,
            "fate": countdown.FateForm,
            "runner": countdown.RunnerTool,
            "threat": countdown.ThreatTool,
            "join": countdown.JoinCountdown,
            "secrets": countdown.CountdownSecrets,
            "note": NoteTool,
            "end": EndTool,
        },
    ),
    "escape": Kind(
        "Escape",
        "Compare speeds, add up the bonus, and settle it with one check.",
        Game.FIFTH,
        EscapeSetup,
        {
            "start": escape.StartStep,
            "speeds": escape.SpeedStep,
            "bonus": escape.BonusStep,
            "check": escape.CheckStep,
            "attempt": escape.AttemptForm,
            "result": escape.ResultForm,
            "rest": pursuit.RestForm,
            "creature": escape.EscapeCreature,
            "join": escape.JoinEscape,
            "pursue": pursuit_tools.PursueTool,
            "secrets": SecretsTool,
            "note": NoteTool,
            "end": EndTool,
        },
    ),
    "pursuit": Kind(
        "Pursuit",
        "Round by round, with the feet, Dashes and exhaustion counted for you.",
        Game.FIFTH,
        PursuitSetup,
        {
            "initiative": pursuit.InitiativeForm,
            "turn": pursuit.TurnForm,
            "roll": pursuit.RollForm,
            "die": pursuit.DieForm,
            "reach": pursuit.CatchForm,
            "sight": pursuit.SightForm,
            "rest": pursuit.RestForm,
            "runner": pursuit_tools.RunnerTool,
            "ground": pursuit_tools.GroundTool,
            "join": pursuit_tools.JoinPursuit,
            "secrets": SecretsTool,
            "note": NoteTool,
            "end": pursuit_tools.EndPursuit,
        },
    ),
}
