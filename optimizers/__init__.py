"""The update rules, and the runner that applies one to a problem."""

# Importing a module registers its rules, and this order is the picker's.
from . import gradient, rprop, adaptive, searching, conjugate, newton, quasi_newton, marquardt  # noqa: F401, I001
from .per_weight import PerWeightRule
from .problem import Point, Problem
from .rule import RULES, Rule, find_rule, parse_rule
from .runner import Descent, descend
from .stepping import Stop

__all__ = [
    "RULES",
    "Descent",
    "PerWeightRule",
    "Point",
    "Problem",
    "Rule",
    "Stop",
    "descend",
    "find_rule",
    "parse_rule",
]
