"""The manual says what the code does."""

import re
from dataclasses import asdict

import pytest
import yaml
from manual import HARDWARE, LAUNCH, PAGES, ROOT, SET_UP, SIMULATION, commands

from imitation_ros.cli import build_parser
from imitation_ros.imitation.coach import CoachSettings
from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.planner import PlannerSettings
from imitation_ros.runs.options import LEARN_OPTIONS

MOST_WORDS = 12_000


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)$", linked.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    readme = PAGES["README"].read_text()
    assert [name for name in PAGES if f"(docs/{name}.md)" not in readme] == ["README"]


def test_the_manual_is_short():
    assert sum(len(page.read_text().split()) for page in PAGES.values()) <= MOST_WORDS


def test_a_test_follows_every_page_that_shows_commands():
    assert set(filter(commands, PAGES)) == {*SIMULATION, *HARDWARE, LAUNCH, SET_UP}


def test_the_commands_and_options_in_the_text_exist():
    (choices,) = (action.choices for action in build_parser()._actions if action.choices)
    helps = " ".join(parser.format_help() for parser in choices.values())
    text = " ".join(page.read_text() for name, page in PAGES.items() if name not in (SET_UP, "benchmarks"))
    assert set(re.findall(r"`imitate (\w+)", text)) <= set(choices)
    assert set(re.findall(r"--[a-z][\w-]*", text)) <= set(re.findall(r"--[a-z][\w-]*", helps))


def test_the_source_points_to_pages_that_exist():
    files = [path for top in ("imitation_ros", "config", "urdf") for path in (ROOT / top).rglob("*.*")]
    text = " ".join(path.read_text() for path in files if path.suffix != ".pyc")
    assert set(re.findall(r"docs/(\w+)\.md", text)) <= set(PAGES)


def test_the_library_has_the_defaults_that_users_get():
    config = yaml.safe_load((ROOT / "config/imitate.yaml").read_text())
    for node, settings in (
        ("coach", CoachSettings),
        ("forward_model", LearnerSettings),
        ("planner", PlannerSettings),
    ):
        options = {option.name: option.default for option in LEARN_OPTIONS if node in option.nodes}
        given = options | config[f"/**/{node}"]["ros__parameters"]
        assert asdict(settings()).items() <= given.items()
