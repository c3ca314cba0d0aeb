"""Makes the frozen tournaments: `python -m tests.protocol.tournament.make_vectors FOLDER`.

Each is a folder of its own. `expected.json` says what a checker should find in each.
"""

import json
import sys
from pathlib import Path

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
    yield "unsound-cut-before-a-pairing", cut(played, 4).log, record


def unsound_logs():
    """Damaged logs in which the organiser signed every entry."""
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
        "entry-after-the-end": [*decided, Concluded(0), entered("Di")],
    }.items():
        tournament = founded()
        for fact in facts[:-1]:
            write(tournament, fact)
        yield f"unsound-{name}", tournament.log + sign_fact(ORGANISER, tournament.head, facts[-1])
    old = founded(log_format=1)
    yield "unsound-phone-in-format-1", old.log + sign_fact(ORGANISER, old.head, three[0])
    new = founded()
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
    for name, room in {"swiss": swiss(), "all-meet": all_meet(), "taken-up": taken_up()}.items():
        room.save(root / name)
    for name, log, *records in (*false_results(), *unsound_logs()):
        (root / name).mkdir()
        (root / name / "tournament.log").write_bytes(log)
        for record in records:
            (root / name / "match-001.fleet").write_bytes(record)
    lines = [f'"{one.name}": {json.dumps(findings_in(one))}' for one in sorted(root.iterdir())]
    (root / "expected.json").write_text("{\n  " + ",\n  ".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
