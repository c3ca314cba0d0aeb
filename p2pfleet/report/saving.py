"""Saving a page: where the user asked, or else under a new name of its own."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from p2pfleet.failure import Failure, Misuse
from p2pfleet.records.coach import review_match
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.store.records import LISTED_DIGITS, read_record, short_id
from p2pfleet_protocol.fairplay.record import MAGIC
from p2pfleet_protocol.fairplay.verdict import Audit


def save_report(audit: Audit, home: Path) -> Path:
    """Review a match and save its page. Slow."""
    from p2pfleet.report.match_page import match_page  # Jinja loads only for those who ask

    return save_page(audit, home, match_page(audit, review_match(audit, home)))


def save_page(audit: Audit, home: Path, page: str) -> Path:
    """In the current folder, or the data folder if that cannot be written. Replaces no file."""
    with suppress(OSError):
        return _write_new(Path.cwd(), _stem(audit), page)
    folder = home / "reports"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return _write_new(folder, _stem(audit), page)
    except OSError as error:
        hint = "`p2pfleet report last -o FILE.html` writes it elsewhere."
        raise Failure(f"Cannot write the report in {folder}: {error.strerror}.", hint) from error


def _stem(audit: Audit) -> str:
    """Names are other people's text, so only their letters and digits reach a path."""
    assert audit.match
    names = (re.sub(r"\W+", "-", player.name).strip("-") for player in audit.players.values())
    return "-".join(
        filter(None, ["battleship", "-vs-".join(names), short_id(audit.match, LISTED_DIGITS)])
    )


def _write_new(folder: Path, stem: str, page: str) -> Path:
    for number in count(1):
        path = folder / (f"{stem}.html" if number == 1 else f"{stem}-{number}.html")
        try:
            file = path.open("x", encoding="utf-8")
        except FileExistsError:
            continue
        try:
            with file:
                file.write(page)
        except OSError:
            path.unlink()
            raise
        break
    return path


def write_tournament_page(standings: TournamentStandings, path: Path) -> None:
    from p2pfleet.report.pages import tournament_page

    write_page(path, tournament_page(standings))


def write_page(path: Path, page: str) -> None:
    if path.is_file() and read_record(path).startswith(MAGIC):
        raise Misuse(f"{path} is a record, and would be lost.", "Give -o a name ending in .html.")
    new = not path.exists()
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        if new and path.exists():
            path.unlink()
        raise Failure(f"Cannot write {path}: {error.strerror}.", "Give -o another file.") from error
