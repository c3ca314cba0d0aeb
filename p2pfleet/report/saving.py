"""Saving a report under a new name of its own."""

import re
from contextlib import suppress
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.records.coach import review_match
from p2pfleet.records.outputs import save_output
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.store.records import LISTED_DIGITS, short_id
from p2pfleet.store.user_files import write_new_file
from p2pfleet.system.progress import Tracker, untracked
from p2pfleet_protocol.fairplay.verdict import Audit


def save_report(audit: Audit, home: Path, track: Tracker = untracked) -> Path:
    """Review a match and save its page. Slow."""
    from p2pfleet.report.match_page import match_page  # Jinja loads only for those who ask

    return save_page(audit, home, match_page(audit, review_match(audit, home, track)))


def save_page(audit: Audit, home: Path, page: str) -> Path:
    """In the current folder, or the data folder if that cannot be written. Replaces no file."""
    name, data = f"{_stem(audit)}.html", page.encode()
    with suppress(OSError):
        return write_new_file(Path.cwd() / name, data)
    folder = home / "reports"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return write_new_file(folder / name, data)
    except OSError as error:
        hint = "`p2pfleet report`, with -o FILE.html, writes it elsewhere."
        raise Failure(f"Cannot write the report in {folder}: {error.strerror}.", hint) from error


def _stem(audit: Audit) -> str:
    """Names are other people's text, so only their letters and digits reach a path."""
    assert audit.match
    names = (re.sub(r"\W+", "-", player.name).strip("-") for player in audit.players.values())
    return "-".join(
        filter(None, ["battleship", "-vs-".join(names), short_id(audit.match, LISTED_DIGITS)])
    )


def write_tournament_page(standings: TournamentStandings, path: Path) -> None:
    from p2pfleet.report.pages import tournament_page

    save_output(
        path, tournament_page(standings).encode(), "`p2pfleet standings` writes it with -o."
    )
