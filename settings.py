"""Settings of rules and surfaces: declared once beside a field, then read by controls, options and docs."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from inspect import cleandoc, get_annotations
from typing import Any, ClassVar, Literal, Self, TypeVar, dataclass_transform

import jax

from .errors import InputError, quoted, unknown

Kind = Literal["number", "whole", "switch", "choice"]
Value = float | int | bool | str

_SWITCH_WORDS = {"on": 1, "true": 1, "yes": 1, "1": 1, "off": 0, "false": 0, "no": 0, "0": 0}


@dataclass(frozen=True, kw_only=True)
class Setting:
    """One adjustable value. Its field always holds a number: a choice is an index, a switch 0 or 1."""

    name: str
    help: str
    symbol: str = ""
    kind: Kind = "number"
    low: float = 0.0
    high: float = 1.0
    slider: tuple[float, float] | None = None  # where it is narrower than what may be typed
    log: bool = False
    choices: Sequence[str] = ()
    only_with: tuple[str, tuple[Value, ...]] | None = None  # it acts while that setting has such a value
    advanced: bool = False  # folded away until asked for
    races_only: bool = False  # training on batches cannot honour it
    needs_cases: bool = False  # it acts only on a surface from data

    @property
    def label(self) -> str:
        return f"{self.symbol} {self.name}".strip()

    def read(self, key: str, value: object) -> float:
        """The number that stands for what a user gave."""
        text = str(value).strip().lower().replace("−", "-")
        if self.kind == "choice":
            if text not in self.choices:
                raise unknown(key, text, self.choices)
            return float(self.choices.index(text))
        if self.kind == "switch":
            if text not in _SWITCH_WORDS:
                raise InputError(f"{key} is a switch: give on or off, not {quoted(value)}.")
            return float(_SWITCH_WORDS[text])
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or (self.kind == "whole" and not number.is_integer()):
            wanted = "a whole number" if self.kind == "whole" else "a number"
            limits = f"from {self.low:g} to {self.high:g}"
            raise InputError(f"{key} ({self.label}) must be {wanted} {limits}, not {quoted(value)}.")
        return number

    def plain(self, number: float) -> Value:
        """The reverse of `read`."""
        if self.kind == "choice":
            return self.choices[int(number)]
        return {"number": float, "whole": int, "switch": bool}[self.kind](number)


def setting(default: float, **details: Any) -> Any:
    """One with `static=True` changes the arithmetic itself, so each of its values is compiled once."""
    static = details.pop("static", False)
    metadata = {"setting": Setting(**details), "static": static}
    return dataclasses.field(default=float(default), metadata=metadata)


def choice(default: str, choices: Sequence[str], **details: Any) -> Any:
    return setting(choices.index(default), kind="choice", choices=choices, **details)


def switch(default: bool, **details: Any) -> Any:
    return setting(default, kind="switch", **details)


class Adjustable:
    """A rule or a surface: something with a name, a formula and settings."""

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]
    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[tuple[str, ...]]  # LaTeX, one line each

    @classmethod
    def summary(cls) -> str:
        return " ".join(cleandoc(cls.__doc__ or "").split("\n\n")[0].split())

    @classmethod
    @cache
    def settings(cls) -> dict[str, Setting]:
        """Main settings first, and among the advanced ones a class's own before those that it inherits."""
        fields = [field for field in dataclasses.fields(cls) if "setting" in field.metadata]
        own = get_annotations(cls)
        fields.sort(key=lambda field: (field.metadata["setting"].advanced, field.name not in own))
        fields.sort(key=lambda field: field.name != "eta")
        return {field.name: field.metadata["setting"] for field in fields}

    def adjusted(self, values: Mapping[str, object]) -> Self:
        """A copy with users' values, each one checked. A symbol may stand for its key: η for eta."""
        settings = self.settings()
        keys = {setting.symbol.lower(): key for key, setting in settings.items() if setting.symbol}
        numbers = {}
        for given, value in values.items():
            key = given if given in settings else keys.get(given)
            if key is None and not settings:
                raise InputError(f"{self.name} has no settings, so leave out {quoted(given)}.")
            if key is None:
                raise unknown(f"{self.name} setting", given, settings)
            numbers[key] = settings[key].read(key, value)
        return dataclasses.replace(self, **numbers)

    def is_changed(self, key: str) -> bool:
        return bool(getattr(self, key) != getattr(type(self), key))

    def has_effect(self, key: str) -> bool:
        """A setting may act only while another has certain values, as a schedule's do."""
        condition = self.settings()[key].only_with
        return condition is None or self.values()[condition[0]] in condition[1]

    def require_trainable(self) -> None:
        for key, setting in self.settings().items():
            if setting.races_only and self.is_changed(key):
                raise InputError(f"{key} works only in a race over a surface, not in training. Leave it out.")

    def values(self) -> dict[str, Value]:
        return {key: setting.plain(getattr(self, key)) for key, setting in self.settings().items()}

    def spelled(self) -> str:
        """The text that `split_spec` reads: every main setting, and the advanced ones that were changed."""
        parts = [
            f"{key}={spell(setting.plain(getattr(self, key)))}"
            for key, setting in self.settings().items()
            if not setting.advanced or self.is_changed(key)
        ]
        return f"{self.name}:{','.join(parts)}" if parts else self.name


AnAdjustable = TypeVar("AnAdjustable", bound=Adjustable)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def adjustable(cls: type[AnAdjustable]) -> type[AnAdjustable]:
    """Make a frozen dataclass whose fields JAX traces, so that a new value never recompiles."""
    fields = dataclasses.fields(dataclass(frozen=True, kw_only=True)(cls))
    static = [field.name for field in fields if field.metadata.get("static")]
    traced = [field.name for field in fields if field.name not in static]

    def take_apart(thing: AnAdjustable) -> tuple[list[Any], tuple[Any, ...]]:
        values = vars(thing)
        return [values[name] for name in traced], tuple(values[name] for name in static)

    def put_together(fixed: tuple[Any, ...], numbers: Iterable[Any]) -> AnAdjustable:
        return cls(**dict(zip(static + traced, [*fixed, *numbers], strict=True)))

    # With `register_dataclass`, two classes with as many fields compare as equal in JAX 0.10,
    # and `jit` now and then runs one's code for the other.
    jax.tree_util.register_pytree_node(cls, take_apart, put_together)
    return cls


def entering(
    register: dict[str, Any], name: str, title: str
) -> Callable[[type[AnAdjustable]], type[AnAdjustable]]:
    """A decorator that makes a class adjustable, and enters it in a register under this name."""

    def enter(cls: type[AnAdjustable]) -> type[AnAdjustable]:
        cls.name, cls.title = name, title
        register[name] = adjustable(cls)
        return cls

    return enter


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """Split `momentum:eta=0.1,gamma=0.9` into its name and its settings."""
    name, _, rest = spec.lower().partition(":")
    values: dict[str, str] = {}
    for part in filter(str.strip, rest.split(",")):
        key, equals, value = (text.strip() for text in part.partition("="))
        if not equals:
            raise InputError(
                f"Cannot read {quoted(part)} in {quoted(spec)}. "
                "Write settings as name=value with a decimal point, such as eta=0.05,gamma=0.9."
            )
        if key in values:
            raise InputError(f"{quoted(key)} is set twice in {quoted(spec)}. Keep one of them.")
        values[key] = value
    return name.strip(), values


def spell(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
