import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit import net_util
from streamlit.web.server import server_util

from errorscape.optimizers import RULES
from errorscape.server.lifespan import stay_offline
from errorscape.surfaces import SURFACES

FAULT = "Something went wrong"


def test_a_reply_holds_the_path_of_gradient_descent_on_the_bowl(ask):
    scene = {"surface": "bowl", "start": [4, -2], "steps": 3, "optimizers": ["gd:eta=0.25"]}
    path = ask("draw", scene=scene)["runs"][0]["path"].reshape(-1, 2)
    assert path == pytest.approx(np.outer(0.75 ** np.arange(4), [4, -2]))


def test_moving_any_slider_or_the_start_never_recompiles(ask, compilations):
    def draw(eta, gamma, condition, start, steps):
        optimizers = [f"momentum:eta={eta},gamma={gamma}", f"adam:eta={eta},beta1={gamma},schedule=cosine"]
        scene = {
            "surface": f"valley:condition={condition}",
            "start": start,
            "steps": steps,
            "optimizers": optimizers,
        }
        assert "runs" in ask("draw", scene=scene, frame=[-condition, 3, -2, 2])

    draw(0.01, 0.9, 10.5, [1.5, 1.5], 100)
    compilations.clear()
    for settings in [(1, 0, 1, [0, 0], 1), (1e-5, 0.5, 300, [2, -1], 5000), (10, 0.99, 7, [-3.3, 2], 700)]:
        draw(*settings)
    assert compilations == []


@pytest.mark.parametrize("surface", SURFACES)
def test_every_surface_opens_with_contours_and_a_race_that_stays_on_the_map(ask, surface):
    opened = ask("open", link=f"surface={surface}")
    picture = ask("draw", scene=opened["scene"], frame=opened["surface"]["domain"])
    assert sum(len(band["points"]) > 0 for band in picture["ground"]["bands"]) >= 14
    assert any(minimum["is_global"] for minimum in picture["ground"]["minima"])
    assert {run["status"] for run in picture["runs"]}.isdisjoint({"diverged", "undefined"})


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_explains_its_first_steps(ask, rule):
    for step in (0, 1):
        scene = {"surface": "rosenbrock", "optimizers": [rule], "view": {"step": step}}
        explanation = ask("draw", scene=scene)["explanation"]
        assert explanation["marks"]
        assert all("<mn>" in line and "$" not in line and "\\" not in line for line in explanation["lines"])


def test_a_chosen_line_up_comes_along_to_another_surface(ask):
    previous = ask("open", link="surface=bowl&optimizer=gd&optimizer=gd:eta=0.05&optimizer=bfgs")["scene"]
    moved = ask("open", scene={"surface": "rosenbrock"}, previous=previous)["scene"]["optimizers"]
    assert [(choice["name"], choice["settings"].get("eta")) for choice in moved] == [
        ("gd", 0.0015),
        ("gd", 0.00075),
        ("bfgs", None),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "could not read"),
        ("[1]", "could not read"),
        ('{"ask": "nothing"}', "could not read"),
        ("[" * 50_000, "could not read"),
        (" " * 70_000, "too long"),
        ('{"ask": "draw", "scene": {"steps": 10001}}', "at most 10,000 steps"),
        ('{"ask": "draw", "scene": {"start": [NaN, 1]}}', "start"),
        ('{"ask": "draw", "scene": {}, "frame": [1, 1, 0, 1]}', "empty"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_request_gets_its_cause(ask, text, cause):
    assert cause in ask(text=text)["error"]


numbers = st.floats(-1e15, 1e15) | st.floats(-5, 5)


@given(
    surface=st.sampled_from(["valley", "rosenbrock"]),
    rule=st.sampled_from(["gd", "nag", "quickprop", "adam"]),
    eta=st.floats(-30, 30),
    start=st.tuples(numbers, numbers),
    steps=st.integers(1, 600),
    view=st.fixed_dictionaries(
        {
            "measure": st.sampled_from(["error", "gradient", "step", "distance"]),
            "against": st.sampled_from(["steps", "evaluations"]),
            "step": st.none() | st.integers(0, 20),
        }
    ),
)
def test_any_valid_scene_is_drawn_on_usable_axes(ask, surface, rule, eta, start, steps, view):
    scene = {
        "surface": surface,
        "optimizers": [f"{rule}:eta={10**eta}"],
        "start": start,
        "steps": steps,
        "view": view,
    }
    picture = ask("draw", scene=scene)
    run = picture["runs"][0]
    assert len(run["path"]) == 2 * len(run["measured"]) == 2 * (run["steps"] + 1)
    assert all(axis["range"][0] < axis["range"][1] for axis in picture["axes"].values())


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["name", "settings", "step"]), inner)
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["surface", "optimizers", "start", "steps", "view", "domain"]), junk))
def test_junk_in_a_scene_is_never_a_fault_of_the_server(ask, scene):
    assert FAULT not in ask("open", scene=scene).get("error", "")


def test_streamlit_looks_up_no_address_when_it_sees_a_foreign_origin(monkeypatch):
    lookups = []
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, lookup, lambda: lookups.append(1))
    assert not server_util.is_url_from_allowed_origins("http://other.invalid")
    assert len(lookups) == 2
    stay_offline()
    assert not server_util.is_url_from_allowed_origins("http://other.invalid")
    assert len(lookups) == 2
