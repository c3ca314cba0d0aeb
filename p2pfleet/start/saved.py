"""Matches that can be taken up again: listing, choosing, resuming and discarding them."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Network
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.events import Notice
from p2pfleet.play.match import wrote_the_end
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.series import Series
from p2pfleet.play.wire import Wire
from p2pfleet.present.sentences import date_text, rules_label
from p2pfleet.start import solo
from p2pfleet.start.hosting import open_or_any
from p2pfleet.store.folder import Store
from p2pfleet.store.journal import NeverBegan, Secrets, read_saved
from p2pfleet.store.records import named_by
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.typed import quoted
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import Address


@dataclass(frozen=True, slots=True)
class Saved:
    stem: str  # the start of the match id, and the seat
    description: str
    time: int = 0
    in_use: bool = False
    finished: bool = False  # kept only so that its last entry can still be delivered


def candidates(store: Store, text: str | None) -> list[Saved]:
    """What `resume [MATCH]` could mean: at least one. Raises `Failure` if nothing."""
    paths = store.secret_files()
    if text is not None and text.strip().lower() != "last":
        saved = _look_at(store, named_by(paths, text))
        if not saved:
            raise Failure(
                f"No unfinished match starts with {quoted(text)}.",
                "`p2pfleet history` lists every match, and how it ended.",
            )
    else:
        saved = [one for one in _look_at(store, paths) if not one.finished]
        if not saved:
            raise Failure("There is no unfinished match.", "Start one with `p2pfleet`.")
    if not (free := [one for one in saved if not one.in_use]):
        raise Failure(
            f"Match {saved[0].stem} is open in another p2pfleet.", "Close that one first."
        )
    return free[:1] if text and text.strip().lower() == "last" else free


def _look_at(store: Store, paths: list[Path]) -> list[Saved]:
    found = filter(None, (_saved(store, path) for path in paths))
    return sorted(found, key=lambda saved: -saved.time)


def _saved(store: Store, path: Path) -> Saved | None:
    if store.in_use(path.stem):
        return Saved(path.stem, "", in_use=True)
    try:
        secrets, referee = read_saved(path, store.records)
    except NeverBegan:
        discard(store, path.stem)
        return None
    except Failure as failure:
        return Saved(path.stem, failure.sentence)
    over = referee.phase is Phase.OVER
    if over and not wrote_the_end(referee, secrets.seat):
        discard(store, path.stem)  # the program stopped just before it could do this
        return None
    return Saved(path.stem, _describe(secrets, referee), referee.offer.time, finished=over)


def _describe(secrets: Secrets, referee: Referee) -> str:
    stage = f"turn {len(referee.battle.turns) + 1}" if referee.battle else "placing ships"
    return (
        f"{date_text(referee.offer.time)}, vs {referee.name(secrets.seat.other)}, "
        f"{rules_label(referee.rules)}, {stage}"
    )


def discard(store: Store, stem: str) -> Path | None:
    """Give a match up for good. Returns its record, which stays."""
    with closing(store.journal(stem)) as journal:
        journal.forget()
    solo.tidy_up(store)
    return journal.record if journal.record.exists() else None


async def resume(
    machine: Machine,
    network: Network,
    side: Side,
    stem: str,
    address: Address | None = None,
    pause: float = 0,
) -> Outcome:
    with closing(machine.store.journal(stem)) as journal:
        secrets, referee = journal.load()
        own = referee.chain.players[secrets.seat]
        if own.key != machine.store.identity().public_key().public_bytes_raw():
            raise Failure(
                "This match was begun under another identity key.",
                f"Put that key back in {machine.store.home}, or discard the match.",
            )
        side = replace(side, lobby_timeout=side.match_timeout)  # a host may hold only its offer
        if secrets.level:
            return await solo.resume(machine, side, journal, secrets, referee, pause)
        assert secrets.address
        if secrets.seat is Seat.HOST:
            socket = await open_or_any(network, secrets.address[1])
            wire = Wire(machine, socket, HostLink(machine.entropy, secret=secrets.pairing))
            job, waiting = wire.stay_findable, f"Listening on UDP port {socket.port}."
        else:
            addresses = await network.resolve(address or secrets.address)
            link = GuestLink(machine.entropy, addresses, secret=secrets.pairing)
            wire = Wire(machine, await network.open(0), link)
            job, waiting = wire.follow_host, "Trying {}, UDP port {}.".format(*addresses[0])
        series = Series(machine, side, None)
        series.resume(journal, secrets, referee)
        async with wire.running(lambda: job(network)):
            side.view.show(Notice(waiting))
            return await Runner(machine, side, wire, series).run()
