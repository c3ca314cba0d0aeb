"""Which format a record is in, and what happens at the edges of those that this release reads."""

import msgpack
import pytest

from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Newer, Unsound, sign_entry
from p2pfleet_protocol.fairplay.record import audit, is_torn, record_of
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.battle import Seat
from tests.support.duel import GUEST, HOST, KEYS, Duel


@pytest.mark.parametrize("format", [1, 2])
def test_the_header_names_the_format_of_the_offer(format):
    record = Duel(format=format).record
    found = audit(record)
    assert record[:9] == b"p2pfleet" + bytes([format])
    assert (found.format, found.clock, found.watchers, found.newer) == (format, None, False, False)


@pytest.mark.parametrize("clock", [5, 600])
def test_an_offer_holds_the_clock_and_watchers(clock):
    found = audit(Duel(clock=clock, watchers=True).record)
    assert (found.clock, found.watchers) == (clock, True)


@pytest.mark.parametrize(("format", "header"), [(1, 2), (2, 1), (2, 0)])
def test_a_header_that_names_another_format_than_the_offer_is_damage(format, header):
    found = audit(b"p2pfleet" + bytes([header]) + Duel(format=format).record[9:])
    assert (found.verdict, found.newer, found.format) == ("invalid", False, None)


@pytest.mark.parametrize("rest", [[], [{"anything": 1.5}], list(range(40))])
def test_a_later_offer_or_record_is_called_newer_whatever_else_it_holds(rest):
    offer = sign_entry(KEYS[HOST], HOST, NO_ENTRY, msgpack.packb(["offer", 3, *rest]))
    with pytest.raises(Newer, match="format 3"):
        Referee().take(offer)
    found = audit(record_of([offer]))
    assert (found.verdict, found.newer) == ("invalid", True)
    assert "newer" in found.damage
    assert "Upgrade" in found.damage
    assert "damaged" not in found.damage


@pytest.mark.parametrize("held", [1, 2, 3, 4, 7, 8])
def test_a_format_1_match_resumes_in_format_1_from_any_entry(held):
    whole = Duel(format=1).play()
    resumed = Duel(format=1)
    resumed.referee = referee = audit(record_of(whole.raws[:held])).referee
    resumed.seats = {seat: Signer(seat, KEYS[seat], referee) for seat in Seat}
    if held == 1:
        resumed.seats[GUEST].accept("Blue", whole.referee.chain.players[GUEST].nonce)
    for seat, signer in resumed.seats.items():
        signer.place(whole.fleets[seat], whole.secrets[seat])
        assert signer.can_open_its_commitment()
    found = audit(resumed.play().record)
    assert (found.format, found.verdict, resumed.raws[:6]) == (1, "fair", whole.raws[:6])


def test_format_1_keeps_its_smaller_limits():
    duel = Duel(format=1)
    with pytest.raises(Unsound, match="larger"):
        duel.referee.take(duel.forge(HOST, bytes(10_000)))
    assert "(1 MiB)" in audit(duel.record + bytes(2**20)).damage
    assert "(2 MiB)" in audit(Duel().record + bytes(2**21)).damage


def test_a_commit_that_was_cut_anywhere_is_torn_but_not_if_a_whole_entry_follows():
    commit, following = Duel().play(4).raws[2:]
    assert all(is_torn(commit[:cut]) for cut in range(1, len(commit), 97))
    assert not is_torn(bytes(len(commit)) + following)
