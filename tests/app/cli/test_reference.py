"""The manual's commands, options and examples are the program's own."""

import re
from pathlib import Path

import click
import pytest

from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.main import cli
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.typed import fleet_text, parse_fleet, parse_square

ROOT = Path(__file__).parents[3]
CONTEXT = click.Context(cli)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def column(name, heading, index=0):
    """The cells of one column of the first table under a heading."""
    table = re.search(rf"(?m)^#+ {heading}\n(?s:.*?)\|---.*\n((?:\|.*\n)+)", page(name))[1]
    return [re.split(r"(?<!\\)\|", row)[index + 1].strip() for row in table.splitlines()]


def options_in(*texts):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(texts)))


USAGE = {cell.strip("`").split()[0]: cell for cell in column("commands.md", "Commands")}
GROUPS = {
    "[PLAYER]": options_in(*column("commands.md", "Player options")),
    "[RULES]": {"--rules"} | options_in(*column("rules.md", "Custom rules")),
}


@pytest.mark.parametrize("name", cli.list_commands(CONTEXT))
def test_each_command_is_listed_with_exactly_its_options(name):
    options = [p for p in cli.get_command(CONTEXT, name).params if isinstance(p, click.Option)]
    real = {word for option in options for word in (option.opts[0], *option.secondary_opts)}
    groups = [GROUPS[group] for group in GROUPS if group in USAGE[name]]
    assert options_in(USAGE[name]).union(*groups) == real


def test_every_exit_code_and_variable_is_listed():
    assert list(map(int, column("commands.md", "Exit codes"))) == list(ExitCode)
    source = " ".join(path.read_text("utf-8") for path in (ROOT / "p2pfleet").rglob("*.py"))
    listed = {cell.strip("`") for cell in column("commands.md", "Environment")}
    assert listed == set(re.findall(r'"(P2PFLEET_\w+)"', source))


def test_the_examples_of_squares_and_fleets_read_as_the_manual_says():
    squares = re.findall(r"`(.*?)`", column("rules.md", "What you can type", 1)[0])
    assert {parse_square(CLASSIC, text) for text in squares} == {(1, 6)}
    fleets = [cell.strip("`") for cell in column("rules.md", "Fleets", 1)]
    fleets += re.findall(r"(?m)^Bo's fleet: .*", page("plain.md"))
    assert [fleet_text(parse_fleet(CLASSIC, text)) for text in fleets] == [fleets[0]] * 7


def test_a_command_that_is_quoted_to_a_player_has_only_real_options():
    files = [*(ROOT / "p2pfleet").rglob("*.py"), *(ROOT / "docs").rglob("*.md"), ROOT / "README.md"]
    quoted = re.compile(r"(?:`|: |\")p2pfleet ([a-z]+)((?: [^`\n|]*)?)")
    found = [one for path in files for one in quoted.findall(path.read_text("utf-8"))]
    assert len(found) > 20
    for name, rest in found:
        if command := cli.get_command(CONTEXT, name):
            real = {word for p in command.params for word in (*p.opts, *p.secondary_opts)}
            assert options_in(re.sub(r'"[^"]*"', "", rest)) <= real | {"--help"}, (name, rest)


def test_every_link_in_the_manual_leads_to_a_file_and_its_heading():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), ROOT / "protocol" / "SPEC.md"]
    link = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")
    links = [(page, *found) for page in pages for found in link.findall(page.read_text("utf-8"))]
    assert len(links) > 50
    for source, path, anchor in links:
        target = source.parent / path if path else source
        assert target.exists(), (source, path)
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            anchors = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
            assert anchor in anchors, (source, path, anchor)
