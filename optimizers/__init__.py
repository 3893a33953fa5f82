"""The update rules, and the runner that applies one to a problem."""

# Importing a module registers its rules, and this order is the picker's.
from . import gradient, rprop, adaptive, searching, conjugate, newton, quasi_newton, marquardt  # noqa: F401, I001
from . import monte_carlo, annealing, simplex, tabu, homotopy, genetic  # noqa: F401
from .exploring import GlobalRule
from .per_weight import PerWeightRule
from .problem import Point, Problem
from .recording import on_tape
from .rule import RULES, GradientRule, Limits, Rule, find_rule, parse_rule
from .runner import Descent, descend
from .stepping import Stop
from .strategies import Search, Swarm, minimise

__all__ = [
    "RULES",
    "Descent",
    "GlobalRule",
    "GradientRule",
    "Limits",
    "PerWeightRule",
    "Point",
    "Problem",
    "Rule",
    "Search",
    "Stop",
    "Swarm",
    "descend",
    "find_rule",
    "minimise",
    "on_tape",
    "parse_rule",
]
