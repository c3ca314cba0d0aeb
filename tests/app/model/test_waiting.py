"""What a player in a tournament is told between matches."""

from p2pfleet.model.match.waiting import Wait
from p2pfleet.play.events import BetweenMatches, Contact, LinkStatus
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.tournament.log import Basis, Decided, Round
from tests.protocol.tournament.room import entered, founded, write


def test_a_player_hears_of_their_own_match_and_who_is_next():
    tournament, model = founded(rounds=2), None
    for name in ["Ann", "Bo", "Cy", "Di"]:
        write(tournament, entered(name))

    def told(*facts, contact=Contact.CONNECTED):
        nonlocal model
        news = tuple(write(tournament, fact) for fact in facts)
        event = BetweenMatches(tournament, tournament.players[0], news, LinkStatus(contact))
        model = Wait(event, model, first=False)
        return [line.text for line in model.news]

    assert told() == ["Waiting for Olga to start."]
    assert told(Round(2, ((0, 1), (2, 3)), None)) == ["Round 1 of 2: you play Bo."]
    assert told(Decided(0, Seat.HOST, Basis.TIME, None)) == [
        "Ann beat Bo on time.",
        "Waiting for the others to finish this round.",
    ]
    assert (model.still_playing, model.round_ended) == (["Cy vs Di"], False)
    assert told(Decided(1, Seat.GUEST, Basis.AWARD, None)) == [
        "The round is over. If everyone is here, you play Di next."
    ]
    assert (model.own_place, model.round_ended) == ("You are in place 1 of 4, with 1 point.", True)
    assert "Your place is safe" in told(contact=Contact.SILENT)[0]
