"""A lecturer's own lessons: from their files to the socket's replies."""

import json
from argparse import Namespace
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape import InputError
from errorscape.commands import lessons as command
from errorscape.experiments.teaching.lines import Passage
from errorscape.experiments.teaching.reader import MAX_BYTES, MAX_LESSONS, MAX_STEPS
from errorscape.server import lessons
from errorscape.server.explorer import open_scene
from errorscape.server.handlers import HANDLERS
from errorscape.server.prose import to_html


def steps_of(number):
    return lessons.open_lesson({"number": number})["steps"]


def test_the_guides_example_reaches_the_page(load, example):
    assert load(example) == 19
    assert lessons.list_lessons({})["lessons"][-1] == {
        "number": 19,
        "title": "Overshooting",
        "summary": "A long step can land further away than it started.",
        "part": "Week 2",
        "steps": 2,
    }
    first, second = steps_of(19)
    opened = open_scene({"link": "surface=bowl&start=-4,3&steps=200&optimizer=gd:eta=1.9"})
    assert {key: first[key] for key in opened} == {key: second[key] for key in opened} == opened
    eta, start = {"owner": "run", "run": 0, "key": "eta"}, {"owner": "scene", "run": None, "key": "start"}
    assert (first["controls"], second["controls"]) == ([eta, start], [eta])
    assert "<mi>η</mi>" in first["html"]
    assert "surface" not in first["html"]
    assert first["question"]["options"][first["question"]["answer"]] == "Yes, swinging from side to side"
    assert first["question"]["why"].endswith("the last.\nAbove 2, the swings grow.")
    assert set(second["challenge"]) == {"html", "hint"}


def test_a_step_without_a_scene_keeps_the_last_and_an_empty_value_drops_a_key(load, example):
    steps = steps_of(load(example + "\n## Again\n\n## Elsewhere\n```scene\nsteps:\nseed: 3\n```\n"))
    assert (steps[2]["scene"], steps[2]["controls"]) == (steps[1]["scene"], steps[1]["controls"])
    assert steps[3]["scene"] == {**steps[2]["scene"], "seed": 3}


def test_a_pasted_link_is_a_scene_and_other_lines_win_over_it(load):
    link = "v=1&surface=valley:condition=9&optimizer=gd&optimizer=adam&mode=3d&steps="
    [step] = steps_of(load(f"# A\nB.\n## C\n```scene\nsteps: 7\nlink: http://localhost:8501/?{link}50\n```"))
    assert step["scene"] == open_scene({"link": f"{link}7"})["scene"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "  \n"])
def test_files_as_people_save_them_read_the_same(load, example, encoding, newline):
    text = example.replace("On a round bowl", "The café’s bowl").replace("last.\n  Above", "last. Above")
    assert steps_of(load(text.replace("\n", newline).encode(encoding))) == steps_of(load(text))


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("# Overshooting", "Overshooting", "begins with its title"),
        ("## Your turn", "# Your turn", "one `# Title`"),
        ("part: Week 2", "week: 2", "no lesson key 'week'"),
        ("```question", "```quiz", "no block here called 'quiz'"),
        ("```claims", "```scene", "second scene block"),
        ("surface: bowl", "surface: bowel", "Did you mean bowl?"),
        ("surface: bowl", "surface bowl", "Write `key: value`"),
        ("surface: bowl", "picture: film", "no picture 'film'"),
        ("surface: bowl", "formula: x +* y", "*"),
        ("surface: bowl", "link: ?v=9", "format version '9'"),
        ("start: -4,3", "start: -4", "Write it like -1.2,1"),
        ("start: -4,3", "table: marks.csv", "no scene key 'table'"),
        ("start: -4,3", "surface: bowl", "gives surface twice"),
        ("start: -4,3", "mode: 4d", "Bad view mode"),
        ("gd:eta=1.9", "gdd:eta=1.9", "no optimizer 'gdd'"),
        ("gd:eta=1.9", "gd:eta=-1", "must be a number from"),
        ("gd:eta=1.9", "gd:batch=2", "no cases to take in batches"),
        ("gd eta, start", "gd gamma", "no gd setting 'gamma'"),
        ("gd eta, start", "adam eta", "no run or control 'adam'"),
        ("gd eta, start", "budget", "no budget to control"),
        ("gd eta, start", "points", "need a surface from data"),
        ("$1 - \\eta$", "$1 - \\eat$", "no LaTeX command '\\eat'"),
        ("$$\\Delta w", "$$\\frac{\\Delta w", "Check its LaTeX and its braces"),
        ("\\, g$$", "\\, g", "never closed"),
        ("$1 - \\eta$", "$\\def\\a{b}$", "cannot define commands"),
        ("$1 - \\eta$", f"${'x' * 1001}$", "at most 1,000 characters"),
        ("Each step multiplies", "![a bowl](bowl.png)", "cannot hold an image"),
        ("Above 2,", "Above $2^$,", "Cannot read the formula"),
        ("wrong: No", "right: No", "gives right twice"),
        ("gd status is converged", "gd steps < 100", "This claim is false. It took 129 steps"),
        ("gd status is converged", "gd mu at 1 = 1", "Gradient descent has no mu"),
        ("with: gd eta = 2.1", "with: gd eta 2.1", "Write it like `gd eta = 0.1"),
        ("goal: gd steps <= 20", "goal: gd steps <= 200", "solved as it opens"),
        ("goal: gd steps <= 20", "goal: gd success = 1", "takes too long"),
        ("solution: gd eta = 1", "solution: gd eta = 0.1", "It took 123 steps; the goal is at most 20"),
        ("solution: gd eta = 1", "solution: start = 0,0", "Students cannot change 'start'"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_names_its_file_and_line_and_adds_nothing(load, example, right, wrong, advice):
    line = example[: example.index(right)].count("\n") + 1
    with pytest.raises(InputError, match=rf"^mine\.md, line {line}: ") as refusal:
        load(example.replace(right, wrong, 1))
    assert advice in str(refusal.value)
    assert len(lessons.shelf()) == 18


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: A lesson begins with its title"),
        ("# A\n## B", "line 1: The title needs a summary"),
        ("# A\nB.", "line 1: A lesson needs a step"),
        ("# A\nB.\n## C", "line 3: The first step needs a picture"),
        (
            "# A\nB.\n## C\n```scene\nsteps: 5\n## D\n```scene\n```",
            "line 4: This scene block is never closed",
        ),
        ("# A\nB.\n## C\n```scene\nsteps: 10001\n```", "line 3: The page draws at most 10,000"),
        ("# A\nB.\n## C\n```scene\n```\n```question\nask: D\n```", "line 6: A question needs .* `right:`"),
        ("# A\nB.\n" + "## C\n" * (MAX_STEPS + 1), "line 33: A lesson has at most 30 steps"),
        ("#" * (MAX_BYTES + 1), "the limit is 100 kB"),
        (bytes(range(256)), "is not a text file"),
    ],
    ids=lambda text: str(text)[:24],
)
def test_a_file_that_is_no_lesson(load, content, message):
    with pytest.raises(InputError, match=rf"^mine\.md.*{message}"):
        load(content)


def test_a_folder_is_taken_in_the_order_of_its_names(load, example, tmp_path):
    for name in ("10-c.md", "2-b.MD", "README.md", "._2-b.md", "notes.txt"):
        (tmp_path / name).write_text(example.replace("Overshooting", name), "utf-8")
    load(example.replace("```lesson\npart: Week 2\n```", ""))
    added = [(entry["title"], entry["part"]) for entry in lessons.list_lessons({})["lessons"][18:]]
    assert added == [("2-b.MD", "Week 2"), ("10-c.md", "Week 2"), ("Overshooting", "More lessons")]


def test_a_folder_that_is_missing_empty_or_too_full(tmp_path):
    with pytest.raises(InputError, match="Cannot read the folder"):
        lessons.load_folder(tmp_path / "missing")
    with pytest.raises(InputError, match="holds 0 lessons"):
        lessons.load_folder(tmp_path)
    for number in range(MAX_LESSONS + 1):
        (tmp_path / f"{number}.md").touch()
    with pytest.raises(InputError, match="holds 101 lessons"):
        lessons.load_folder(tmp_path)


def test_only_the_steps_own_controls_count_in_a_challenge(load, example):
    place = {"lesson": load(example), "step": 2}

    def check(link):
        return lessons.check_challenge({**place, "scene": open_scene({"link": link})["scene"]})

    missed = {"solved": False, "message": "It took 123 steps; the goal is at most 20."}
    assert check("surface=bowl&optimizer=gd:eta=0.1") == missed
    assert check("surface=valley&start=0,0&optimizer=gd:eta=0.1,schedule=adaptive,boost=2") == missed
    assert check("surface=bowl&optimizer=gd:eta=1") == {"solved": True, "message": "It took 1 step."}
    with pytest.raises(InputError, match="not this step's scene"):
        check("surface=bowl&optimizer=newton")


def test_the_networks_weights_cannot_be_set_to_win():
    network = {**steps_of(1)[-1]["network"], "target": 0.16, "steps": 50}
    reply = lessons.check_challenge({"lesson": 1, "step": 5, "network": network})
    assert reply == {"solved": False, "message": "E is 0.3527; the goal is under 0.01."}


@pytest.mark.parametrize(
    ("ask", "body", "message"),
    [
        ("lesson", {"number": 0}, "from 1 to 18"),
        ("lesson", {"number": 19}, "from 1 to 18"),
        ("lesson", {"number": "four"}, "Bad number"),
        ("check challenge", {"lesson": 1, "step": 1}, "has no challenge"),
        ("check challenge", {"lesson": 1, "step": -1}, "has no challenge"),
        ("check challenge", {"lesson": 1, "step": 5, "scene": {}}, "not this step's picture"),
    ],
)
def test_a_bad_request(ask, body, message):
    with pytest.raises(InputError, match=message):
        HANDLERS[ask].answer(body)


def test_the_command_lists_every_false_claim(example, tmp_path, capfd):
    (tmp_path / "good.md").write_text(example, "utf-8")
    command.run(Namespace(folder=tmp_path / "good.md", json=False))
    assert capfd.readouterr().out.split()[-4:] == ["good.md", "3", "1", "Sound"]
    (tmp_path / "bad.md").write_text(example.replace("status is", "status is not"), "utf-8")
    with pytest.raises(InputError, match=r"Found 2 mistakes\.\nbad\.md, line 32: .*\nbad\.md, line 35: "):
        command.run(Namespace(folder=tmp_path, json=True))
    checked = json.loads(capfd.readouterr().out)["runs"]
    assert [(lesson["file"], len(lesson["mistakes"])) for lesson in checked] == [
        ("bad.md", 2),
        ("good.md", 0),
    ]


PIECES = (
    "$", "$$", "\\text{", "}", "{", "x", " ", "\n", "<b id=x>", "</mtext>", "<img src=x>", "&lt;", '"', "^",
    "\\href{page}{x}", "\\style{color:red}{x}", "\\class{card}{x}", "[x](javascript:x)", "<!--", "`",
    "$\\text{<b>x</b>}$", "$\\href{page}{x}$", '$\\text{<mi id="x">x</mi>}$',
)  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_lecturers_text_never_becomes_markup(text):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "br", "code", "pre") or tag.startswith("m")
            assert not dict(attributes).keys() & {"href", "src", "id", "style", "class"}

    try:
        Page().feed(to_html(Passage(text, "mine.md", 1)))
    except InputError as refusal:
        assert str(refusal).startswith("mine.md, line ")


def test_html_and_prices_stay_text():
    shown = to_html(Passage("<b>Pay</b> $5 or $6", "mine.md", 1))
    assert shown == "<p>&lt;b&gt;Pay&lt;/b&gt; $5 or $6</p>\n"
