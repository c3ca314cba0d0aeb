"""The RECORD arguments of `verify`, `standings`, `replay` and `report`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import click
from click.shell_completion import CompletionItem

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.options import F, all_of, player_option
from p2pfleet.failure import Failure, Misuse
from p2pfleet.records.copies import judge, match_of, parting_records
from p2pfleet.records.inputs import Source, read, sources_at
from p2pfleet.records.stored import last_match, stored_copies
from p2pfleet.store.folder import Store
from p2pfleet.store.records import ID_DIGITS, LISTED_DIGITS, short_id, stored_records
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.fairplay.verdict import Audit

T = TypeVar("T")

RECORD_HELP = (
    "A RECORD is a file, a report page, a folder, a pattern such as *.fleet, - for standard input, "
    'the start of a match id, or "last".'
)


def _complete(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    ids = {path.name[:ID_DIGITS] for path in stored_records(data_folder())}
    names = [name for name in ["last", *sorted(ids)] if start and name.startswith(start)]
    return list(map(CompletionItem, names)) or [CompletionItem(start, type="file")]


def record_arguments(metavar: str) -> Callable[[F], F]:
    """Give a command its RECORD arguments. In brackets, they may be left out for the last match."""
    return all_of(
        click.argument(
            "names",
            metavar=metavar,
            nargs=-1,
            required="[" not in metavar,
            shell_complete=_complete,
        ),
        player_option,
    )


class RecordArguments:
    """What the arguments name. It complains of what cannot be read, and sets `code`."""

    def __init__(self, names: Sequence[str], player: str | None) -> None:
        self.code = ExitCode.FAIR
        # What each stands for: one record, or all the copies of a match that was named by its id.
        self._items: list[list[Source]] = []
        for name in names or ["last"]:
            with self._complaining():
                if (found := sources_at(name)) is None:
                    self._items.append(_in_data_folder(name, player))
                for source in found or ():
                    if isinstance(source, Failure):
                        self.code = max(self.code, complain(source))
                    else:
                        self._items.append([source])

    def opened(self, open_one: Callable[[Source], T]) -> list[list[T]]:
        """Return each item's copies, less those that cannot be read."""
        items: list[list[T]] = []
        for sources in self._items:
            items.append([])
            for source in sources:
                with self._complaining():
                    items[-1].append(open_one(source))
        return list(filter(None, items))

    @contextmanager
    def _complaining(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self.code = max(self.code, complain(failure))


def _in_data_folder(name: str, player: str | None) -> list[Source]:
    """Return the stored copies of the match that `last`, or the start of an id, names."""
    store = Store(data_folder())
    if name.strip().lower() != "last":
        return stored_copies(store, name)
    last = last_match(store, player)
    if later := short_id(last.passed_over, LISTED_DIGITS):
        note = f"A later match, {later}, is passed over: it stopped before its first shot."
        click.echo(note, err=True)
    return last.copies


def one_match(names: Sequence[str], player: str | None) -> tuple[list[bytes], Audit]:
    """Return the records that a match's verdict rests on, and the audit of the one that counts.

    Exits unless they name just one match. One that is damaged later on can still be shown.
    """
    named = RecordArguments(names, player)
    copies = [copy for item in named.opened(read) for copy in item]
    if named.code:
        raise click.exceptions.Exit(named.code)
    if len(matches := {match_of(given.record) for given in copies} - {None}) > 1:
        raise Misuse(
            f"That names {len(matches)} matches, and this command takes one.",
            f"Give one file, such as {copies[0].file}.",
        )
    judged = judge(copies)
    given, audited = copies[judged.counts], judged.audits[judged.counts]
    if not audited.match:
        reason = audited.damage or "This record holds only an offer."
        hint = "" if audited.newer else "`p2pfleet history` lists your matches."
        complain(Failure(f"{given.file}: {reason}", hint))
        raise click.exceptions.Exit(ExitCode[audited.verdict.name])
    return parting_records(copies, judged), audited
