"""A watcher, fed by a host's broadcast."""

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.bodies import Shot
from p2pfleet_protocol.session import effects
from p2pfleet_protocol.session.broadcast import Broadcast
from p2pfleet_protocol.session.messages import Chat, Signed
from p2pfleet_protocol.session.watcher import Watcher
from tests.protocol.session.pair import exchange, play, seated
from tests.support.duel import GUEST, HOST, KEYS, Duel, key_from, squares


class Spectator:
    def __init__(self):
        self.watcher, self.records, self.turns = Watcher(), {}, []

    def connect(self, broadcast, number=0):
        (sync,) = self.watcher.connect()
        broadcast.join(number, sync.message)
        return self

    def receive(self, message):
        for effect in self.watcher.receive(message):
            match effect:
                case effects.SaveRecord(match, record):
                    self.records[match] = record
                case effects.Append(entry):
                    self.records[self.watcher.audit.match] += entry
                case effects.Answered(turn):
                    self.turns.append(turn)

    def catch_up(self, broadcast, number=0):
        messages = list(iter(lambda: broadcast.next_for(number), None))
        for message in messages:
            self.receive(message)
        return len(messages)


def broadcasting(host, broadcast=None):
    broadcast = broadcast or Broadcast()
    broadcast.stored(host.session.match.audit)
    return broadcast


def test_a_watcher_who_comes_late_ends_with_the_players_record():
    host, guest = seated(watchers=True)
    play(host, guest)
    broadcast = broadcasting(host)
    spectator = Spectator().connect(broadcast)
    broadcast.close()
    spectator.catch_up(broadcast)
    assert (list(spectator.records.values()), spectator.turns) == (
        [guest.record],
        guest.audit.turns,
    )
    assert (spectator.watcher.host_left, broadcast.watchers) == (True, [])


def test_a_watcher_gets_nothing_that_the_host_has_not_stored():
    host, guest = seated(watchers=True)
    broadcast = broadcasting(host)
    play(host, guest)
    assert Spectator().connect(broadcast).catch_up(broadcast) == 2


def test_a_watcher_who_returns_gets_only_what_it_lacks_and_then_the_rematch():
    host, guest = seated(watchers=True)
    play(host, guest, until=lambda: host.audit.turns)
    broadcast = broadcasting(host)
    spectator = Spectator().connect(broadcast)
    had = spectator.catch_up(broadcast)
    play(host, guest)
    first = host.record, len(host.audit.entries)
    for end in (host, guest):
        end.do(end.session.rematch())
    play(host, guest)
    sent = spectator.connect(broadcasting(host, broadcast), 1).catch_up(broadcast, 1)
    assert sent == first[1] - had + len(host.audit.entries)
    assert list(spectator.records.values()) == [first[0], host.record]


def test_a_watcher_follows_a_host_that_gives_way_to_its_own_copy():
    host, guest = seated(first=HOST, watchers=True)
    play(host, guest, until=lambda: host.audit.battle)
    copy = host.copy()
    copy.do(copy.session.connect(host.secrets.pairing))
    guest.do(guest.session.connect(host.secrets.pairing))
    exchange(copy, guest)
    host.do(host.session.shoot(squares("A1")))
    broadcast = broadcasting(host)
    spectator = Spectator().connect(broadcast)
    spectator.catch_up(broadcast)
    copy.do(copy.session.shoot(squares("B2")))
    play(copy, guest)
    spectator.connect(broadcast := broadcasting(copy)).catch_up(broadcast)
    assert list(spectator.records.values()) == [guest.record]


def test_a_watcher_runs_the_referee_and_ignores_all_but_signed_entries():
    duel, spectator = Duel(first=HOST, watchers=True).play(7), Spectator()
    stranger = Duel(keys=KEYS | {HOST: key_from("stranger")}, watchers=True)
    private = Duel(seed=1)
    noise = [b"junk", encode(Chat(1, "psst")), encode(Signed(b"junk"))]
    for raw in (*duel.raws, *stranger.raws, *private.raws, duel.forge(GUEST, b"a signed lie")):
        for message in (*noise, encode(Signed(raw))):
            spectator.receive(message)
    audit = spectator.watcher.audit
    assert (audit.match, audit.verdict, audit.winner) == (duel.referee.chain.match, "cheated", HOST)


def shown(duel, *bodies):
    """Each body as a version of the host's first shot."""
    spectator = Spectator()
    for raw in (*duel.raws, *(duel.forge(HOST, body) for body in bodies)):
        spectator.receive(encode(Signed(raw)))
    return spectator.watcher.audit


def test_a_second_version_does_not_make_a_watcher_forget_a_conviction():
    duel = Duel(first=HOST, watchers=True).play(6)
    assert shown(duel, Shot(squares("J9")), Shot(squares("A1"))).verdict == "cheated"


def test_a_watcher_follows_only_so_many_second_versions():
    duel = Duel(first=HOST, watchers=True).play(6)
    shots = [Shot((square,)) for square in duel.referee.rules.squares()]
    assert shown(duel, *shots).salvo == shots[8].squares


def test_a_match_that_is_shown_again_does_not_undo_its_conviction():
    duel, spectator = Duel(first=HOST, watchers=True).play(6), Spectator()
    cheated = [*duel.raws, duel.forge(HOST, Shot(squares("J9")))]
    for raw in (*cheated, *Duel(seed=1, watchers=True).raws, *duel.play().raws):
        spectator.receive(encode(Signed(raw)))
    assert spectator.records[duel.referee.chain.match].endswith(cheated[-1])


def test_second_versions_that_fail_count_towards_that_limit():
    duel = Duel(first=HOST, watchers=True).play(6)
    failing = [Shot(squares(f"J{n}")) for n in range(1, 9)]
    assert shown(duel, Shot(squares("A1")), *failing, Shot(squares("B2"))).salvo == squares("A1")
