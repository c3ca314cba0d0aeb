"""Makes the frozen tournaments: `python -m tests.protocol.tournament.make_vectors FOLDER`.

Each is a folder of its own. `expected.json` says what a checker should find in each.
`copies.json` is not made here.
"""

import json
import sys
from pathlib import Path

from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.fairplay.record import record_of, split_entries
from p2pfleet_protocol.session.messages import Signed
from p2pfleet_protocol.tournament.evidence import check_record
from p2pfleet_protocol.tournament.log import (
    Basis,
    Concluded,
    Decided,
    Entered,
    Format,
    Removed,
    Replayed,
    Round,
    log_header,
    record_digest,
    sign_fact,
)
from p2pfleet_protocol.tournament.state import read_log
from p2pfleet_protocol.tournament.table import table
from tests.protocol.tournament.room import (
    FORMAT_1,
    ORGANISER,
    Room,
    cut,
    entered,
    founded,
    public,
    write,
)
from tests.support.duel import GUEST, HOST, key_from


def swiss():
    """A replay, a loss on time, latecomers, a phone, byes, a removal, a cheat and a play-off."""
    room = Room(["Ann", "Bo", "Cy"], rounds=2)
    room.start()
    slow = room.guests[room.tournament.pairings[0].players[GUEST].number]
    slow.idle = True
    room.settle()
    room.do(room.organiser.replay(room.tournament.pairings[0]))
    room.organiser.phones.add(public(key_from("Di")))
    for name in ("Di", "Ed", "Flo"):
        room.join(name)
    room.do(room.organiser.remove(room.tournament.players[5]))
    room.run(until=lambda: room.result(1))
    slow.idle = False
    slow.cheat()
    room.run(until=lambda: len(room.tournament.rounds) == 2)
    room.do(room.organiser.award(room.tournament.pairings[2], None))
    return room.run()


def all_meet():
    """An idle player, walkovers, a removal, and a ruling that follows the end."""
    room = Room(["Ann", "Bo", "Cy", "Di", "Ed"])
    room.start()
    room.guest("Ann").leave_three_turns_to_the_clock()
    room.run(until=lambda: len(room.tournament.rounds) == 2 and not room.tournament.under_way())
    room.do(room.organiser.remove(room.tournament.players[3]))
    tournament = room.run().tournament
    won = (one for one in tournament.pairings if one.winner is tournament.champion)
    played = next(one for one in won if one.result.basis is Basis.PLAY)
    room.do(room.organiser.award(played, played.result.winner.other))
    return room


def taken_up():
    """The frozen log of format 1, with a ruling by a later release."""
    room = Room()
    room.log = (FORMAT_1 / "tournament.log").read_bytes()
    room.records = {int(path.stem[6:]) - 1: path.read_bytes() for path in FORMAT_1.glob("*.fleet")}
    room.restart()
    final = room.tournament.pairings[-1]
    room.do(room.organiser.award(final, final.result.winner.other))
    return room


def bad_proof():
    """A conviction that only a checker of the proofs can confirm."""

    def tamper(message):
        entry = isinstance(message, Signed) and read_entry(message.entry)
        if not (entry and b"commit" in entry.body[:8]):
            return [message]
        body = entry.body[:-40] + bytes([entry.body[-40] ^ 1]) + entry.body[-39:]
        return [Signed(sign_entry(ann.key, entry.seat, entry.previous, body))]

    ann = (room := Room(["Ann", "Bo"], start_at=2)).guest("Ann")
    ann.on_seat = lambda end: setattr(end, "tamper", tamper)
    return room.run()


def field(count):
    return [entered(f"P{number}") for number in range(count)]


def won(pairing, seat=HOST):
    return Decided(pairing, seat, Basis.AWARD, None)


def void(pairing):
    return Decided(pairing, None, Basis.VOID, None)


def in_format_1(entry):
    return "entered", entry.name, entry.key


def sound_logs():
    """Logs that each turn on one rule."""
    replay = [void(0), Replayed(0), won(2)]
    upset = [Round(2, ((0, 1), (3, 2)), None), won(0), won(1)]
    two_pairs, crossed = ((0, 1), (2, 3)), ((0, 2), (1, 3))
    for name, facts in {
        # P0 and P3 end on one point each, but P3 has met the stronger opponents.
        "opposition": [*field(5), *upset, Round(2, ((2, 4),), None), won(2)],
        "replayed-in-a-play-off": [*field(4), Round(None, two_pairs, None), *replay, won(1)],
        "void-and-bye-in-a-play-off": [*field(5), Round(None, crossed, 4), void(0), won(1)],
        "bye-among-seven": [*field(7), Round(4, ((0, 1),), 2)],
        "name-of-a-removed-player": [*field(2), Removed(0), Entered("P0", entered("Ann").key)],
    }.items():
        tournament = founded()
        for fact in facts:
            write(tournament, fact)
        yield name, tournament.log
    old = founded(log_format=1)
    byes = [Round(2, ((0, 1),), 2), won(0), Format(2), Round(2, ((0, 2),), 1)]
    for fact in (*map(in_format_1, field(3)), *byes):
        write(old, fact)
    yield "swiss-by-a-bye-in-format-1", old.log


def false_results():
    """Logs of sound entries, beside a record that does not bear them out."""
    room = Room(["Ann", "Bo"], start_at=2).run()
    played, record = room.tournament, room.records[0]
    winner, signed = played.pairings[0].result.winner, record_digest(record)
    for name, results in {
        "play": [(winner.other, Basis.PLAY)],
        "conviction": [(winner, Basis.CONVICTION)],
        "time": [(winner.other, Basis.TIME)],
        "play-then-award": [(winner.other, Basis.PLAY), (winner, Basis.AWARD)],
    }.items():
        tournament = cut(played, 5)
        for seat, basis in results:
            write(tournament, Decided(0, seat, basis, signed))
        yield f"false-{name}", tournament.log, record
    another = Room(["Cy", "Di"], start_at=2).run().records[0]
    for name, kept, signed_for in (
        ("hash", record_of(list(split_entries(record))[:-1]), record),
        ("missing-record", None, record),
        ("invalid-record", record[:-1], record[:-1]),
        ("other-match", another, another),
    ):
        result = Decided(0, winner, Basis.AWARD, record_digest(signed_for))
        write(tournament := cut(played, 5), result)
        yield f"false-{name}", tournament.log, *filter(None, [kept])
    yield "unsound-cut-before-a-pairing", cut(played, 4).log, record


def unsound_logs():
    """Logs with one fault each."""
    three, first = [entered(name) for name in ("Ann", "Bo", "Cy")], Round(3, ((0, 1),), None)
    begun = [*three, first]
    decided = [*begun, Decided(0, HOST, Basis.AWARD, None)]
    for name, facts in {
        "name-twice": [*three, Entered("Ann", public(key_from("other")))],
        "key-twice": [*three, Entered("Di", three[0].key)],
        "small-order-key": [Entered("Ann", b"\x01" + bytes(31))],
        "illegal-name": [Entered("\x1b[2J", three[0].key)],
        "format-twice": [Format(2)],
        "removed-twice": [*three, Removed(2), Removed(2)],
        "unknown-player": [*three, Removed(3)],
        "paired-twice": [*three, Round(3, ((0, 1), (1, 2)), None)],
        "bye-where-all-meet": [*three, Round(3, ((0, 1),), 2)],
        "removed-in-a-play-off": [*decided, Removed(2), Round(None, ((0, 2),), None)],
        "round-within-a-round": [*begun, first],
        "round-after-a-play-off": [*three, Round(None, ((0, 1),), None), decided[-1], first],
        "award-to-nobody": [*begun, Decided(0, None, Basis.AWARD, None)],
        "void-with-a-winner": [*begun, Decided(0, GUEST, Basis.VOID, None)],
        "play-without-a-record": [*begun, Decided(0, HOST, Basis.PLAY, None)],
        "walkover-with-a-record": [*begun, Decided(0, HOST, Basis.WALKOVER, bytes(32))],
        "decided-twice": [*decided, Decided(0, GUEST, Basis.TIME, None)],
        "replay-of-a-win": [*decided, Replayed(0)],
        "end-within-a-round": [*begun, Concluded(0)],
        "end-before-a-round": [*three, Concluded(0)],
        "champion-who-does-not-lead": [*decided, Concluded(1)],
        "ruling-with-another-record": [*decided, Decided(0, GUEST, Basis.AWARD, bytes(32))],
        "ruling-on-a-replayed-pairing": [*begun, void(0), Replayed(0), won(0)],
        "bye-among-six": [*field(6), Round(5, ((0, 1),), 2)],
        "too-many-players": field(65),
        "round-after-the-end": [*decided, Concluded(0), won(0), first],
        "entry-after-the-end": [*decided, Concluded(0), entered("Di")],
    }.items():
        tournament = founded()
        for fact in facts[:-1]:
            write(tournament, fact)
        yield f"unsound-{name}", tournament.log + sign_fact(ORGANISER, tournament.head, facts[-1])
    old = founded(log_format=1)
    yield "unsound-phone-in-format-1", old.log + sign_fact(ORGANISER, old.head, three[0])
    for fact in (*map(in_format_1, three), first):
        write(old, fact)
    away = sign_fact(ORGANISER, old.head, Decided(0, HOST, Basis.AWAY, None))
    yield "unsound-away-in-format-1", old.log + away
    new = founded()
    yield "unsound-signature", new.log + sign_fact(key_from("Ann"), new.head, three[0])
    yield "unsound-cut-within-an-entry", new.log + sign_fact(ORGANISER, new.head, three[0])[:-1]
    yield "unsound-newer-header", log_header(3) + new.log.removeprefix(log_header(2))
    short = sign_fact(ORGANISER, new.head, ("entered", "Ann", three[0].key))
    yield "unsound-entered-without-phone", new.log + short
    yield "unsound-header", log_header(1) + new.log.removeprefix(log_header(2))


def findings_in(folder):
    """Return what this program finds in a tournament's folder, as `expected.json` has it."""
    tournament, damage = read_log((folder / "tournament.log").read_bytes())
    last_record = max((int(path.stem[6:]) for path in folder.glob("*.fleet")), default=0)
    damaged = []
    for pairing in tournament.pairings:
        path = folder / f"match-{pairing.number + 1:03}.fleet"
        if check_record(pairing, path.read_bytes() if path.exists() else None)[1]:
            damaged.append(path.name)
    return {
        "sound_entries": len(tournament.entries),
        "log_damaged": damage is not None or last_record > len(tournament.pairings),
        "damaged_records": damaged,
        "champion": tournament.champion and tournament.champion.name,
        "table": [
            [row.place, row.player.name, row.played, row.points] for row in table(tournament)
        ],
    }


def main(root):
    for make in (swiss, all_meet, taken_up, bad_proof):
        make().save(root / make.__name__.replace("_", "-"))
    for name, log, *records in (*sound_logs(), *false_results(), *unsound_logs()):
        (root / name).mkdir()
        (root / name / "tournament.log").write_bytes(log)
        for record in records:
            (root / name / "match-001.fleet").write_bytes(record)
    lines = [f'"{one.name}": {json.dumps(findings_in(one))}' for one in sorted(root.iterdir())]
    (root / "expected.json").write_text("{\n  " + ",\n  ".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
