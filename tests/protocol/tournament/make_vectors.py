"""Makes the frozen tournaments: `python -m tests.protocol.tournament.make_vectors FOLDER`.

Each is a folder of its own. `expected.json` says what a checker should find in each, and
`copies.json` what it should find when it compares two.
"""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from p2pfleet_protocol.encoding import digest, encode
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.tournament.evidence import check_record, signed_hashes, signed_twice_at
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
    CLOCK,
    FORMAT_1,
    ORGANISER,
    TINY,
    Room,
    cut,
    entered,
    founded,
    public,
    write,
)
from tests.support.duel import GUEST, HOST, Duel, key_from

RECORD_NAME = re.compile(r"match-([0-9]{3}|[1-9][0-9]{3,})\.fleet")
SEVEN = [entered(name) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")]
TWO, THREE, FOUR, SIX = (SEVEN[:count] for count in (2, 3, 4, 6))
THREE_IN_FORMAT_1 = [("entered", one.name, one.key) for one in THREE]


def log_of(*facts, **founding):
    """Return a log in which the organiser has signed these facts, sound or not."""
    tournament = founded(**founding)
    log, head = tournament.log, tournament.head
    for fact in facts:
        log += sign_fact(ORGANISER, head, fact)
        head = digest("log-entry", head, encode(fact))
    return log


def with_header(header, log):
    return header + log[len(header) :]


def regular(*pairs, bye=None):
    return Round(3, pairs, bye)


def play_off(*pairs, bye=None):
    return Round(None, pairs, bye)


def award(pairing, seat=HOST):
    return Decided(pairing, seat, Basis.AWARD, None)


def void(pairing):
    return Decided(pairing, None, Basis.VOID, None)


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
        yield f"false-{name}", tournament.log, {"match-001.fleet": record}
    yield "unsound-cut-before-a-pairing", cut(played, 4).log, {"match-001.fleet": record}


def short_records():
    """One pairing, whose record has at most three entries and at most one fault."""
    begun = [*TWO, regular((0, 1))]
    tag = pairing_tag(read_log(log_of(*begun))[0].pairings[0].id)
    names, keys = {HOST: "Ann", GUEST: "Bo"}, {HOST: key_from("Ann"), GUEST: key_from("Bo")}
    proper = {"rules": TINY, "names": names, "keys": keys, "pairing": tag, "clock": CLOCK}

    def case(name, record, *, signed=None, basis=Basis.TIME):
        result = Decided(0, GUEST, basis, record_digest(signed or record))
        return name, log_of(*begun, result), {"match-001.fleet": record} if record else {}

    duel = Duel(**proper)
    opened = duel.record
    yield case("record-of-a-loss-on-time", opened)
    yield case("false-record-hash", record_of(duel.raws[:1]), signed=opened)
    yield case("false-record-missing", None, signed=opened)
    yield case("false-record-invalid", opened[:-1])
    yield "false-record-where-none-is-named", log_of(*begun, award(0)), {"match-001.fleet": opened}
    yield "false-record-before-a-result", log_of(*begun), {"match-001.fleet": opened[:-1]}
    newer = opened.replace(b"\x02", b"\x03", 1)  # the first such byte is the header's version
    yield "false-record-newer", log_of(*begun), {"match-001.fleet": newer}
    others = ("match-000.fleet", "match-0002.fleet", "match-2.fleet")
    yield "records-with-other-names", log_of(*begun), dict.fromkeys(others, opened)
    yield "unsound-record-without-a-pairing", log_of(*begun), {"match-002.fleet": b"junk"}
    for name, change in {
        "pairing": {"pairing": bytes(32)},
        "host-name": {"names": names | {HOST: "Cy"}},
        "host-key": {"keys": keys | {HOST: key_from("Cy")}},
        "guest-name": {"names": names | {GUEST: "Cy"}},
        "guest-key": {"keys": keys | {GUEST: key_from("Cy")}},
        "rules": {"rules": replace(TINY, shots=7)},
        "clock": {"clock": CLOCK + 1},
        "first": {"first": HOST},
        "previous": {"previous": bytes(32)},
        "watchers": {"watchers": True},
    }.items():
        yield case(f"false-match-{name}", Duel(**proper | change).record)

    # The two commits differ in one bit of a scalar, so only checking the proof tells them apart.
    commit = duel.seats[HOST].routine()
    proof = bytearray(commit.proof)
    proof[-32] ^= 1
    for name, body in {
        "conviction-by-bad-proof": structs.replace(commit, proof=bytes(proof)),
        "false-conviction-by-good-proof": commit,
    }.items():
        yield case(name, opened + duel.forge(HOST, body), basis=Basis.CONVICTION)


def sound_logs():
    """Logs with no records, each of which turns on one rule of soundness or of the table."""
    first = regular((0, 1))
    won = [*THREE, first, award(0)]
    ended = [*won, Concluded(0)]
    two_won = [*FOUR, regular((0, 1), (2, 3)), award(0), award(1)]
    for name, facts in {
        "seven-play-a-swiss": [*SEVEN, regular((0, 1), bye=2)],
        "swiss-stays-a-swiss": [*SEVEN, first, award(0), Removed(6), regular((0, 2), bye=1)],
        "name-of-a-removed-player": [*won, Removed(0), Entered("Ann", SEVEN[3].key)],
        "play-off-first": [*THREE, play_off((0, 1)), award(0, GUEST), Concluded(1)],
        "ruling-that-changes-nothing": [*ended, award(0)],
        "play-off-after-the-end": [*ended, award(0), SEVEN[3], play_off((0, 3))],
        # Di's opponent has a point and Ann's has none.
        "table-opposition": [
            *FOUR,
            regular((0, 1), (3, 2)),
            award(0),
            award(1),
            regular((2, 1)),
            award(2),
        ],
        # Cy and Di are level, but a pairing with no result, or a void one, gives Di opposition.
        "table-opposition-undecided": [*FOUR, first, award(0), regular((0, 3))],
        "table-opposition-void": [*FOUR, first, award(0), regular((0, 3)), void(1)],
        # Bo and Di each have one opponent with a point. Di would pass Bo if the replay made two.
        "table-replayed-opposition": [*two_won, void(1), Replayed(1), award(2)],
        "table-replayed-play-off": [*THREE, play_off((1, 2)), void(0), Replayed(0)],
        "table-survived-by-void": [*THREE, play_off((1, 2)), void(0)],
        "table-survived-by-bye": [*THREE, play_off((0, 1), bye=2), award(0, GUEST)],
        # Bo is in an undecided pairing of a play-off, and has a row. Cy had only a bye.
        "table-removed": [*THREE, play_off((0, 1), bye=2), Removed(1), Removed(2)],
    }.items():
        yield name, log_of(*facts), {}
    swiss = [*THREE_IN_FORMAT_1, regular((0, 1), bye=2), award(0), Format(2)]
    log = log_of(*swiss, regular((0, 2), bye=1), log_format=1)
    yield "bye-in-format-1-makes-a-swiss", with_header(log_header(2), log), {}


def unsound_logs():
    """Damaged logs in which the organiser signed every entry."""
    three, first = THREE, regular((0, 1))
    begun = [*three, first]
    decided = [*begun, Decided(0, HOST, Basis.AWARD, None)]
    crowd = [entered(str(number)) for number in range(66)]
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
        "key-off-the-curve": [Entered("Ann", b"\x02" + bytes(31))],
        "key-of-a-removed-player": [*three, Removed(0), Entered("Di", three[0].key)],
        "sixty-fifth-player": [*crowd[:64], Removed(0), *crowd[64:]],
        "no-rounds-planned": [*three, Round(0, ((0, 1),), None)],
        "a-hundred-rounds-planned": [*three, Round(100, ((0, 1),), None)],
        "unknown-kind": [("paused",)],
        "boolean-for-an-integer": [*three, ("removed", True)],
        "integer-for-a-boolean": [("entered", "Ann", three[0].key, 1)],
        "entered-without-phone": THREE_IN_FORMAT_1[:1],
        "bye-among-six": [*SEVEN, Removed(6), regular((0, 1), bye=2)],
        "bye-after-a-seventh-comes": [*SIX, first, award(0), SEVEN[6], regular((0, 2), bye=1)],
        "ruling-with-another-record": [*decided, Decided(0, GUEST, Basis.AWARD, bytes(32))],
        "ruling-after-a-replay": [*begun, void(0), Replayed(0), award(0)],
        "round-after-the-end": [*decided, Concluded(0), award(0), regular((0, 2))],
        "entry-then-a-sound-one": [*three, Removed(3), Removed(0)],
        "entry-then-another": [*three, Removed(3), Removed(1)],
    }.items():
        yield f"unsound-{name}", log_of(*facts), {}
    old = [*THREE_IN_FORMAT_1, first]
    for name, facts in {
        "phone": three[:1],
        "away": [*old, Decided(0, HOST, Basis.AWAY, None)],
        "walkover": [*old, Decided(0, HOST, Basis.WALKOVER, None)],
        "ruling-after-the-end": [*old, award(0), Concluded(0), award(0)],
        "bye-for-a-removed-player": [*THREE_IN_FORMAT_1, Removed(2), regular((0, 1), bye=2)],
    }.items():
        yield f"unsound-{name}-in-format-1", log_of(*facts, log_format=1), {}


def spoiled_logs():
    """Logs that anyone could have damaged, with no need of the organiser's key."""
    two, start = log_of(*TWO), founded()
    forged = sign_fact(key_from("Bo"), start.head, SEVEN[1])
    founding = sign_fact(key_from("Bo"), bytes(32), start.founded)
    signed = sign_fact(ORGANISER, start.head, SEVEN[1])  # it begins 92 c4, and a length of one byte
    for name, log in {
        "length-in-a-longer-form": start.log + b"\x92\xc5\x00" + signed[2:],
        "signature": start.log + forged,
        "first-signature": log_header(1) + founding,
        "cut-within-an-entry": two[:-1],
        "no-entries": log_header(1),
        "header": with_header(log_header(1), start.log),
        "newer-header": with_header(log_header(3), two),
        "wrong-header": with_header(b"P", two),
    }.items():
        yield f"unsound-{name}", log, {}


# Two folders, whether they are of one tournament, and the entry that the organiser signed twice.
COPIES = {
    "the-same": ("false-play", "false-play", True, None),
    "one-is-shorter": ("false-play", "unsound-cut-before-a-pairing", True, None),
    "two-results": ("false-play", "false-time", True, 6),
    "different-tournaments": ("swiss", "table-removed", False, None),
    "one-is-unsound": ("table-removed", "unsound-unknown-player", True, 6),
    "both-are-unsound": ("unsound-name-twice", "unsound-key-twice", True, 6),
    "one-is-malformed": ("table-removed", "unsound-unknown-kind", True, 3),
    "after-an-unsound-entry": (
        "unsound-entry-then-a-sound-one",
        "unsound-entry-then-another",
        True,
        7,
    ),
    "behind-a-wrong-header": ("unsound-wrong-header", "unsound-illegal-name", True, 3),
    "behind-a-newer-header": ("unsound-newer-header", "unsound-illegal-name", True, 3),
    "a-wrong-header-alone": ("unsound-wrong-header", "table-removed", True, None),
    "a-forged-entry": ("table-removed", "unsound-signature", True, None),
    "a-forged-first-entry": ("table-removed", "unsound-first-signature", False, None),
    "an-entry-in-a-longer-form": ("table-removed", "unsound-length-in-a-longer-form", True, None),
    "a-cut-entry": ("table-removed", "unsound-cut-within-an-entry", True, None),
}


def comparison_of(*folders):
    """Return whether two folders are of one tournament, and any entry that was signed twice."""
    one, other = (list(signed_hashes((path / "tournament.log").read_bytes())) for path in folders)
    return bool(one) and one[:1] == other[:1], signed_twice_at(one, other)


def findings_in(folder):
    """Return what this program finds in a tournament's folder, as `expected.json` has it."""
    tournament, damage = read_log((folder / "tournament.log").read_bytes())
    names = (RECORD_NAME.fullmatch(path.name) for path in folder.iterdir())
    last_record = max((int(name[1]) for name in names if name), default=0)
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
    for cases in (false_results, short_records, sound_logs, unsound_logs, spoiled_logs):
        for name, log, records in cases():
            (root / name).mkdir()
            for file, data in {"tournament.log": log, **records}.items():
                (root / name / file).write_bytes(data)
    found = {one.name: findings_in(one) for one in sorted(root.iterdir())}
    write_json(root / "expected.json", found)
    copies = {
        name: {"folders": folders, "same_tournament": same, "signed_twice_at": twice_at}
        for name, (*folders, same, twice_at) in COPIES.items()
    }
    write_json(root / "copies.json", copies)


def write_json(path, cases):
    """Write one case to a line."""
    lines = [f'"{name}": {json.dumps(case)}' for name, case in cases.items()]
    path.write_text("{\n  " + ",\n  ".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
