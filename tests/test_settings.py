from itertools import combinations

import jax
import pytest

from errorscape.optimizers import RULES
from errorscape.settings import Adjustable, adjustable, setting
from errorscape.surfaces import SURFACES


@pytest.mark.parametrize("register", [RULES, SURFACES], ids=["rules", "surfaces"])
def test_jax_tells_every_kind_from_every_other(register):
    kinds = {name: jax.tree.structure(kind()) for name, kind in register.items()}
    assert [(one, other) for one, other in combinations(kinds, 2) if kinds[one] == kinds[other]] == []


def test_one_jitted_function_keeps_apart_many_classes_that_look_alike():
    def multiplier(factor):
        @adjustable
        class Multiplier(Adjustable):
            value: float = setting(1, name="value", help="")

            def product(self):
                return factor * self.value

        return Multiplier()

    product = jax.jit(lambda one: one.product())
    assert [float(product(multiplier(factor))) for factor in range(100)] == list(range(100))


@pytest.mark.parametrize("kind", [*RULES.values(), *SURFACES.values()])
def test_taken_apart_and_put_together_it_is_the_same(kind):
    changed = kind().adjusted({key: one.high for key, one in kind.settings().items() if one.kind == "number"})
    numbers, structure = jax.tree.flatten(changed)
    assert structure.unflatten(numbers) == changed
