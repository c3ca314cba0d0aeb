"""No restart, backup or copy makes a seat reveal anything that helps against another fleet."""

from itertools import product

import pytest

from p2pfleet_protocol.fairplay.bodies import Commit, Reveal, Toss
from p2pfleet_protocol.fairplay.commitments import toss_of
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth
from p2pfleet_protocol.session.effects import Secrets, Stopped
from p2pfleet_protocol.session.offers import Terms
from tests.protocol.session.pair import PAIRING, End, connect, play, seated
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares

FIRST = Fleet((squares("A1 A2 A3"), squares("C1 C2")))
SECOND = Fleet((squares("B4 C4 D4"), squares("A1 B1")))


def signed(record_audit, seat, kind):
    read = record_audit.referee.chain.format.read
    bodies = (read(entry.body) for entry in record_audit.entries if entry.seat is seat)
    return next(body for body in bodies if isinstance(body, kind))


def fleet_found_with(secret, end):
    """The opponent's attack: try every fleet against the seat's commit, with a secret it knows."""
    audit = end.audit
    scope, commit = audit.referee.scope(end.seat), signed(audit, end.seat, Commit)
    choices = (
        {berth(start, way, ship.length) for start in SMALL.squares() for way in Direction}
        for ship in SMALL.ships
    )
    fleets = map(Fleet, product(*choices))
    return next((one for one in fleets if scope.fleet_hash(one, secret) == commit.fleet), None)


def begin(own, opponent, fleet):
    own.do(own.session.place(fleet))
    play(own, opponent, until=lambda: own.session.match.audit.battle)


def secret_after_they_resign(own, opponent, fleet):
    begin(own, opponent, fleet)
    opponent.do(opponent.session.resign())
    play(own, opponent)
    secret = signed(own.audit, own.seat, Reveal).secret
    assert fleet_found_with(secret, own) == fleet  # so the attack can succeed
    return secret


def assert_of_no_use(secret, own, opponent):
    assert fleet_found_with(secret, own) is None
    tossed, known = signed(own.audit, own.seat, Toss), toss_of(secret)
    assert {tossed.share, tossed.salt}.isdisjoint({known.share, known.salt})
    play(own, opponent)
    assert opponent.audit.verdict == "fair"


@pytest.mark.parametrize("seat", [HOST, GUEST])
@pytest.mark.parametrize("fleet", [SECOND, FIRST], ids=["a new fleet", "the same fleet"])
def test_a_backup_made_while_placing_shares_no_secret_with_the_original(seat, fleet):
    ends = seated()[:: 1 if seat is HOST else -1]
    backup, opponent = (end.copy() for end in ends)
    secret = secret_after_they_resign(*ends, FIRST)
    connect(backup, opponent)
    begin(backup, opponent, fleet)
    assert_of_no_use(secret, backup, opponent)


@pytest.mark.parametrize("fleet", [SECOND, FIRST], ids=["a new fleet", "the same fleet"])
def test_a_backup_of_an_open_offer_shares_no_secret_with_another_match(fleet):
    host, guest = End(HOST, Terms(SMALL)), End(GUEST)
    host.tamper = lambda message: [message][: host.secrets is None]  # the offer is lost
    connect(host, guest)
    host.record, host.tamper = record_of([host.secrets.offer]), lambda message: [message]
    backup, other = host.copy(), End(GUEST, seed=2)
    connect(host, guest)
    secret = secret_after_they_resign(host, guest, FIRST)
    connect(backup, other)
    begin(backup, other, fleet)
    assert backup.audit.match != host.audit.match
    assert_of_no_use(secret, backup, other)


@pytest.mark.parametrize(("fleet", "guest_seed"), [(SECOND, 0), (FIRST, 2)])
def test_a_copy_of_a_running_program_shares_no_secret_with_the_original(fleet, guest_seed):
    """As from a virtual machine's snapshot, the host draws the same random bytes again."""
    secret = secret_after_they_resign(*seated(), FIRST)
    host, guest = End(HOST, Terms(SMALL)), End(GUEST, seed=guest_seed)
    connect(host, guest)
    begin(host, guest, fleet)
    assert_of_no_use(secret, host, guest)


def stored_by_an_earlier_release(duel, seat, entries, placed=True):
    end = End(seat)
    end.record = record_of(duel.raws[:entries])
    berths = duel.fleets[seat].berths if placed else None
    end.secrets = Secrets(seat, PAIRING, duel.secrets[seat], None, berths)
    return end.copy()


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("seat", [HOST, GUEST])
@pytest.mark.parametrize("placed", [False, True])
def test_an_earlier_releases_secret_goes_into_no_new_commit(format, seat, placed):
    duel = Duel(format=format)
    own = stored_by_an_earlier_release(duel, seat, 2, placed)
    opponent = stored_by_an_earlier_release(duel, seat.other, 2)
    connect(own, opponent)
    play(own, opponent, until=lambda: own.session.match.audit.battle)
    own = own.copy(seed=2)  # the new seed was stored before the commit
    connect(own, opponent)
    assert_of_no_use(duel.secrets[seat], own, opponent)


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("seat", [HOST, GUEST])
@pytest.mark.parametrize("entries", [2, 9], ids=["which only the opponent holds", "on disk"])
def test_an_earlier_releases_commit_still_finishes(format, seat, entries):
    duel = Duel(format=format).play(9)
    own = stored_by_an_earlier_release(duel, seat, entries).copy(seed=2)
    opponent = stored_by_an_earlier_release(duel, seat.other, 9)
    connect(own, opponent)
    play(own, opponent)
    assert (own.told(Stopped), own.audit.verdict) == ([], "fair")
    assert signed(own.audit, seat, Reveal).secret == duel.secrets[seat]


def test_a_backup_made_after_placing_opens_the_commit_that_the_original_made():
    host, guest = seated()
    guest.do(guest.session.place(FIRST))
    backup = guest.copy()
    play(host, guest, until=lambda: guest.session.match.audit.turns)
    connect(backup, host)
    play(backup, host)
    assert (backup.audit.verdict, backup.audit.revealed(GUEST)) == ("fair", FIRST)
