"""The reference of every method and surface as Markdown, written from the code itself."""

from collections.abc import Iterable
from itertools import groupby

from ..optimizers import RULES, GradientRule, Rule
from ..optimizers.noise import NOISE_FORMULA
from ..optimizers.schedules import SCHEDULE_FORMULAS, Scheduled
from ..settings import Adjustable, spell
from ..surfaces import SURFACES

INTRODUCTION = """\
E is the error, w the weights, g = ∇E(w) and Δw the step; n counts the weights, and D is the domain's extent.
Each formula is exactly the rule that runs.
An option is spelled `name:setting=value,setting=value`. Where no η is given, a race takes
the surface's suggestion, and training the default listed here."""

# Settings that many rules inherit are listed once, under their own heading.
ESCAPES = list(GradientRule.settings())
BATCHING = [key for key in ESCAPES if GradientRule.settings()[key].needs_cases]
SCHEDULING = [key for key in Scheduled.settings() if key not in ("eta", *ESCAPES)]


def _formula(lines: Iterable[str]) -> str:
    return "$$\n\\begin{aligned}\n" + " \\\\\n".join(f"& {line}" for line in lines) + "\n\\end{aligned}\n$$"


def _settings(kind: type[Adjustable], keys: Iterable[str]) -> str:
    rows, defaults = [], kind().values()
    for key in keys:
        setting, default = kind.settings()[key], defaults[key]
        numeric = f"{setting.low:g} to {setting.high:g}"
        allowed = {"choice": ", ".join(setting.choices), "switch": "on, off"}.get(setting.kind, numeric)
        rows.append(f"| `{key}` | {setting.symbol} | {spell(default)} | {allowed} | {setting.help} |")
    return "\n".join(
        ["| Setting | Symbol | Default | Values | Meaning |", "|---|---|---|---|---|", *rows]
    ) * bool(rows)


def _entry(kind: type[Adjustable], *facts: str) -> list[str]:
    own = [key for key in kind.settings() if not (issubclass(kind, Rule) and key in SCHEDULING + ESCAPES)]
    return [
        f"### {kind.title}: `{kind.name}`",
        kind.summary(),
        _formula(kind().formula),
        _settings(kind, own),
        *facts,
    ]


def _rule(kind: type[Rule]) -> list[str]:
    needs = " It needs a sum of squares." * kind.needs_residuals
    return _entry(kind, f"**Cost of a step.** {kind.cost}.{needs}", f"**Elsewhere.** {kind.convention}")


def sections() -> dict[str, str]:
    """Markdown by heading."""
    parts = {
        family: [block for kind in kinds for block in _rule(kind)]
        for family, kinds in groupby(by_family(), lambda kind: kind.family)
    }
    parts["Schedules"] = [
        "Any rule with an η takes these settings. t counts the steps from 0, and T is the run's length.",
        _formula(rf"\text{{{name}:}} && {line}" for name, line in SCHEDULE_FORMULAS.items()),
        _settings(Scheduled, SCHEDULING),
    ]
    parts["Many starts and noise"] = [
        "In a race, any rule that follows the gradient takes these settings.",
        _formula(NOISE_FORMULA),
        _settings(GradientRule, [key for key in ESCAPES if key not in BATCHING]),
    ]
    parts["Batches"] = [
        "On a surface from data, a per-weight rule can take each g from a few cases. "
        "The other rules need the full batch.",
        _settings(GradientRule, BATCHING),
    ]
    parts["Surfaces"] = [block for kind in SURFACES.values() for block in _entry(kind)]
    return {heading: "\n\n".join(filter(None, blocks)) for heading, blocks in parts.items()}


def by_family() -> list[type[Rule]]:
    families = list(dict.fromkeys(kind.family for kind in RULES.values()))
    return sorted(RULES.values(), key=lambda kind: families.index(kind.family))


def reference() -> str:
    body = "".join(f"\n## {heading}\n\n{text}\n" for heading, text in sections().items())
    return f"# Methods\n\n<!-- Written by `errorscape methods`. -->\n\n{INTRODUCTION}\n{body}"
