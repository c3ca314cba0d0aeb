"""Signing a game that the arena has played, by having two sessions play it again."""

import re
import secrets
import time
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.arena.files import save
from p2pfleet.arena.game import Game
from p2pfleet.store.records import LISTED_DIGITS, SUFFIX, short_id
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.session.effects import PlaceFleet, Send, Shoot
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.session.session import Session


def save_record(
    folder: Path, game: Game, names: Mapping[Seat, str], keys: Mapping[Seat, bytes], number: int
) -> None:
    """The match id in the file's name keeps it from replacing one of another run."""
    match, record = _signed(game, names, keys)
    host, guest = (re.sub(r"\W+", "_", names[seat]) for seat in Seat)
    save(folder / f"{host}-{guest}-{number:04}-{short_id(match, LISTED_DIGITS)}{SUFFIX}", record)


def _signed(
    game: Game, names: Mapping[Seat, str], keys: Mapping[Seat, bytes]
) -> tuple[bytes, bytes]:
    """A forfeit becomes a resignation, with a random fleet for a seat that placed none."""
    rules = game.battle.rules
    first = game.battle.first if len(game.fleets) == len(Seat) else game.winner.other
    sessions = {
        seat: Session(
            names[seat],
            Ed25519PrivateKey.from_private_bytes(keys[seat]),
            Terms(rules, first) if seat is Seat.HOST else None,
            entropy=secrets.token_bytes,
            date=time.time,
        )
        for seat in Seat
    }
    salvos = deque(turn.salvo for turn in game.battle.turns)
    pairing = secrets.token_bytes(32)
    pending = deque((seat, effect) for seat in Seat for effect in sessions[seat].connect(pairing))
    while pending:
        seat, effect = pending.popleft()
        match effect:
            case Send(message):
                seat = seat.other
                effects = sessions[seat].receive(message)
            case PlaceFleet():
                fleet = game.fleets.get(seat) or random_fleet(rules, secrets.SystemRandom())
                effects = sessions[seat].place(fleet)
            case Shoot():
                session = sessions[seat]
                effects = session.shoot(salvos.popleft()) if salvos else session.resign()
            case _:
                continue
        pending += ((seat, each) for each in effects)
    played = sessions[Seat.HOST].match
    assert played and played.audit.match  # noqa: PT018
    return played.audit.match, record_in(played.audit)
