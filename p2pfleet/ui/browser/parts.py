"""Turns the model's lines, commands and blocks into the parts of a scene."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

import segno

from p2pfleet.model.blocks import (
    Banner,
    Block,
    Choices,
    Entry,
    Field,
    Fields,
    FileChooser,
    Grids,
    Paragraphs,
    QrCode,
    ShellCommands,
    Sum,
    Table,
)
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.records.inputs import MOST_READ
from p2pfleet.ui.browser.boards import board
from p2pfleet.ui.browser.scene import (
    BoardsPart,
    Button,
    ChoicesPart,
    CodePart,
    CommandsPart,
    EntryPart,
    FieldsPart,
    FilesPart,
    Input,
    LinesPart,
    Part,
    QrPart,
    RadarPart,
    SumLine,
    SumPart,
    TablePart,
    TableRow,
    Text,
)
from p2pfleet.ui.browser.transfers import MOST_IN_ALL

_KEY_NAMES = {"enter": "Enter", "escape": "Escape", "space": " ", "delete": "Delete"}
_BROWSERS_OWN_KEYS = ("tab", "ctrl+r")


def texts(lines: Iterable[Line]) -> list[Text]:
    """Return the lines that are not empty, each in its brief form if it has one."""
    return [
        Text(one.brief or one.text, one.tone, one.turn, one.loud, one.keys) for one in lines if one
    ]


def button(command: Command) -> Button:
    return Button(
        command.id,
        command.label,
        enabled=not command.refusal,
        keys=[_KEY_NAMES.get(key, key) for key in command.keys if key not in _BROWSERS_OWN_KEYS],
        icon=command.icon,
        note=command.does,
        primary=command.prominence is Prominence.MAIN,
        on=command.on,
        beside=_button_if(command.beside),
    )


def _choice(command: Command) -> Button:
    """Return a line of a list. One that cannot be picked says why, in place of what it does."""
    return button(replace(command, does=command.refusal or command.does))


def _button_if(command: Command | None) -> Button | None:
    return button(command) if command else None


def input_name(id: str) -> str:
    """Return the name of the input for a field or an entry, which no command's id can equal."""
    return f"input:{id}"


def parts(blocks: Iterable[Block]) -> list[Part]:
    return [part for block in blocks for part in _parts_of(block)]


def _lines(*lines: Line, heading: str = "") -> list[Part]:
    return [LinesPart(drawn, heading=heading)] if (drawn := texts(lines)) else []


def _parts_of(block: Block) -> list[Part]:
    match block:
        case Paragraphs(heading, lines):
            return _lines(*lines, heading=heading)
        case Table(heading, columns, rows, key):
            drawn = [
                TableRow(
                    r.cells, r.tone, r.loud, _button_if(r.command), list(map(button, r.downloads))
                )
                for r in rows
            ]
            names = block.name_column if block.essential else None
            table = TablePart(columns, drawn, names, heading=heading)
            return [table, *_lines(Line(key))] if rows else []
        case Choices(heading, commands, searching=searching):
            if buttons := [_choice(command) for command in commands if command.offered]:
                return [ChoicesPart(buttons, heading=heading)]
            return [RadarPart()] if searching else []
        case Fields(fields, explain=explain):
            return [
                FieldsPart([_input(id, its) for id, its in fields.items()]),
                *_lines(explain("")),
            ]
        case Entry(id, label, value=value, placeholder=placeholder, shown=shown):
            return [EntryPart(Input(input_name(id), label, value, placeholder))] if shown else []
        case Banner(text):
            return [CodePart(text)] if text else []
        case ShellCommands(introduction, (first, *others), others_heading):
            more = [*_lines(Line(others_heading)), CommandsPart(others)] if others else []
            return [*_lines(Line(introduction, "text")), CommandsPart([first]), *more]
        case QrCode(address) if address:
            modules = ["".join(map(str, row)) for row in segno.make_qr(address).matrix]
            return [QrPart(modules), *_lines(Line(block.caption, "text"))]
        case Grids(heading, rules, pictures):
            boards = [board(title, title, rules, picture) for title, picture in pictures.items()]
            return [BoardsPart(boards, heading=heading)] if boards else []
        case Sum(working, whole):
            figures = [
                SumLine(
                    one.label, one.value if whole else one.shortened, one.is_number, one.compared
                )
                for one in working.figures
            ]
            return [SumPart(figures, working.conclusion, working.holds, heading=working.heading)]
        case FileChooser():
            return [FilesPart(MOST_READ, MOST_IN_ALL)]
        case ShellCommands() | QrCode():
            return []
        case _:
            assert_never(block)


def _input(id: str, field: Field) -> Input:
    choices = list(field.choices.values()) if field.choices else None
    name = input_name(id)
    return Input(
        name, field.label, field.shown, field.placeholder, choices, field.note, field.detail
    )
