import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape import InputError
from errorscape.experiments.link import from_link, to_link
from errorscape.experiments.scene import Scene
from errorscape.optimizers import RULES
from errorscape.surfaces import SURFACES

VERSION_1 = (
    "v=1&surface=valley:condition=30,angle=-15&start=-4.5,0.25&steps=120"
    "&optimizer=momentum:eta=0.02,gamma=0.8,schedule=cosine&optimizer=adam:eta=0.1,beta1=0.9"
    "&mode=3d&window=-6,2,-3,3&camera=1,-1.5,0.9&measure=gradient&against=evaluations&selected=1&step=7"
)


def test_a_version_1_link_opens_whole():
    scene = from_link(VERSION_1)
    assert (scene.ground.condition, scene.ground.angle, scene.start, scene.steps) == (
        30,
        -15,
        (-4.5, 0.25),
        120,
    )
    momentum, adam = (rule.values() for rule in scene.rules)
    assert (momentum["eta"], momentum["gamma"], momentum["schedule"]) == (0.02, 0.8, "cosine")
    assert (adam["beta2"], adam["epsilon"]) == (0.999, 1e-8)
    assert to_link(scene) == VERSION_1


@st.composite
def rules(draw):
    kind = RULES[draw(st.sampled_from(sorted(RULES)))]
    values = {
        "number": lambda setting: st.floats(setting.low, setting.high),
        "whole": lambda setting: st.integers(int(setting.low), int(setting.high)),
        "choice": lambda setting: st.sampled_from(list(setting.choices)),
        "switch": lambda setting: st.booleans(),
    }
    settings = {key: values[setting.kind](setting) for key, setting in kind.settings().items()}
    return {"name": kind.name, "settings": draw(st.fixed_dictionaries({}, optional=settings))}


@given(
    st.sampled_from(sorted(SURFACES)),
    st.lists(rules(), min_size=1, max_size=8),
    st.tuples(st.floats(-1e9, 1e9), st.floats(-1, 1)),
)
def test_any_scene_comes_back_from_its_link_to_the_last_digit(surface, optimizers, start):
    scene = Scene(surface=surface, optimizers=optimizers, start=start).completed()
    assert from_link(to_link(scene)).model_dump() == scene.model_dump()


def test_a_typed_surface_travels_with_its_domain():
    scene = Scene(residuals=["x + y² − 7", "2·x − 1"], start=(1, 1)).completed()
    assert from_link(to_link(scene)).model_dump() == scene.model_dump()
    assert "domain=" in to_link(scene)


def test_what_a_course_site_appends_is_passed_over():
    assert to_link(from_link(f"?{VERSION_1}&utm_source=course&embed=true")) == VERSION_1


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("v=2&surface=bowl", "version '2'.*Update"),
        ("v=1&surface=vall", "damaged.*Did you mean valley"),
        ("v=1&start=1", "damaged.*start"),
        ("v=1&optimizer=adam:eta=", "damaged.*eta"),
        ("v=1&steps=5&steps=6", "steps twice"),
        ("v=1&window=3,1,0,1", "empty"),
    ],
)
def test_a_bad_link_says_why(link, cause):
    with pytest.raises(InputError, match=cause):
        from_link(link)


@given(st.integers(0, len(VERSION_1)), st.integers(0, 12), st.text("&=,:%-.1ex", max_size=3))
def test_a_mangled_link_opens_or_is_refused_in_words(place, removed, inserted):
    try:
        assert from_link(VERSION_1[:place] + inserted + VERSION_1[place + removed :]).rules
    except InputError as error:
        assert str(error).startswith("This link")
