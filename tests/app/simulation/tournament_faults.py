"""What a simulated tournament may have got wrong. Each check yields a sentence for each fault.

The expected values come from the manual and from what really happened in the simulated room. None
is asked of the code that pairs the players or keeps the time.
"""

from collections import Counter
from itertools import takewhile

from p2pfleet.failure import Failure
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.records.tournament_check import check_copies
from p2pfleet.store.tournament_copies import player_copies
from p2pfleet_protocol.tournament.evidence import LogWentBack, ResultDiffers
from p2pfleet_protocol.tournament.log import Concluded, Decided, Entered, Removed, Round
from p2pfleet_protocol.tournament.state import Tournament

COUNTDOWN, IDLE_TURNS = 120, 3
_JUST_HEARD = 1.5  # seconds; a connected program sends something every 0.6 s


def faults_of(host, players, rng):
    """Call this last, since it ends by damaging one of the files."""
    for check in (
        _the_stronger_player_wins,
        _the_strongest_is_champion,
        _a_leader_is_waited_for,
        _all_who_stay_have_equal_numbers_of_results,
        _time_stands_still_without_a_network,
        _an_idle_player_holds_up_only_three_turns,
        _honest_players_are_not_punished,
        _everyone_has_the_same_table,
        _only_a_dishonest_organiser_is_accused,
    ):
        yield from check(host, {player.name: player for player in players})
    yield from _an_edit_is_noticed(host.folder, rng)


def _names(pairing):
    return {player.name for player in pairing.players.values()}


def _losers(pairing):
    return {player.name for player in pairing.players.values() if player is not pairing.winner}


def _kept_moments(host):
    """Leaves out the facts of a branch that the organiser dropped."""
    return [moment for moment in host.moments if moment.hash in host.tournament.hashes]


def _all_meet(host):
    """It reads the log, since a crash can come between storing a fact and showing it."""
    facts = map(Tournament().take, host.tournament.entries)
    at_the_start = Counter(map(type, takewhile(lambda fact: not isinstance(fact, Round), facts)))
    return not host.plan.rounds and at_the_start[Entered] - at_the_start[Removed] <= 6


def _the_stronger_player_wins(host, players):
    """This checks the simulator itself, on which the next check relies."""
    for pairing in host.tournament.pairings:
        stronger = max(_names(pairing), key=lambda name: players[name].strength)
        if pairing.result.basis == "play" and pairing.winner.name != stronger:
            yield f"the weaker player won match {pairing.number + 1}"


def _the_strongest_is_champion(host, players):
    """Unless they missed a round, or lost a match by time, a conviction or a ruling."""
    tournament = host.tournament
    best = max(tournament.players, key=lambda player: players[player.name].strength)
    own = [one for one in tournament.pairings if one.seat_of(best) and not one.replayed]
    missed = [
        moment
        for moment in host.moments
        if isinstance(moment.fact, Round | Concluded) and moment.absent_for.get(best.name, 1)
    ]
    if best.removed or missed or any(pairing.winner is not best for pairing in own):
        return
    host.tally["the strongest had to win"] += 1
    if tournament.champion is not best:
        yield f"{tournament.champion.name} is champion, and not {best.name}"


def _a_leader_is_waited_for(host, players):
    """A leader who is cut off has the whole countdown before they lose their chance."""
    tournament, swiss, begun = host.tournament, not _all_meet(host), False
    for moment in _kept_moments(host):
        passed_over = set()
        match moment.fact:
            case Round(planned) if planned is None or (swiss and begun):
                passed_over = moment.leaders
            case Decided(pairing, basis="walkover"):
                passed_over = moment.leaders & _losers(tournament.pairings[pairing])
            case Concluded() if len(moment.leaders) > 1 or _has_rounds_left(tournament, swiss):
                passed_over = moment.leaders
        begun |= isinstance(moment.fact, Round)
        for name in passed_over:
            player, absent_for = players[name], moment.absent_for.get(name, COUNTDOWN)
            gone_anyway = min(player.left_at, player.idle_since) <= moment.time
            if absent_for and not gone_anyway and name in {one.name for one in tournament.roster}:
                host.tally["leaders who stayed away"] += 1
                if absent_for < COUNTDOWN - 1:
                    yield f"{name} led, and was given up after {absent_for:.0f} s"


def _has_rounds_left(tournament, swiss):
    regular = [each for each in tournament.rounds if each.planned]
    if swiss:
        return len(regular) < regular[-1].planned
    met = {frozenset(_names(pairing)) for pairing in tournament.pairings}
    return len(met) < len(tournament.roster) * (len(tournament.roster) - 1) // 2


def _all_who_stay_have_equal_numbers_of_results(host, _players):
    tournament = host.tournament
    if _all_meet(host):
        host.tally["all met"] += 1
        counted = [one for one in tournament.pairings if not (one.play_off or one.replayed)]
        results = Counter(name for pairing in counted for name in _names(pairing))
        stayed = {player.name: results[player.name] for player in tournament.roster}
        if len(set(stayed.values())) > 1 or min(stayed.values()) < len(stayed) - 1:
            yield f"all were to meet, but the numbers of results are {stayed}"


def _time_stands_still_without_a_network(host, players):
    """Once everyone on another machine has said goodbye, there is nobody left to hear."""
    elsewhere = [one for one in players.values() if one.card.machine is not host.card]
    for moment in host.moments:
        on_time = isinstance(moment.fact, Decided) and moment.fact.basis == "time"
        expected = [one for one in elsewhere if one.name in moment.absent_for]
        cut_off = moment.silence > _JUST_HEARD
        if on_time and cut_off and any(one.left_at > moment.time for one in expected):
            yield f"a match was lost on time after {moment.silence:.0f} s with no network"


def _an_idle_player_holds_up_only_three_turns(host, players):
    """After those, no match waits for them until they are back."""
    for player in players.values():
        for spell in player.idle_spells:
            host.tally["idle for three turns"] += spell.count("turn") >= IDLE_TURNS
            turns = [at for at, wait in enumerate(spell) if wait == "turn"]
            if len(turns) >= IDLE_TURNS and spell[turns[IDLE_TURNS - 1] + 1 :]:
                yield f"{player.name} was idle, and the clock still ran out for {spell}"


def _honest_players_are_not_punished(host, players):
    honest = {name for name, player in players.items() if player.trouble in (None, "late")}
    for pairing in host.tournament.pairings:
        basis, losers = pairing.result.basis, _losers(pairing) & honest
        if basis in ("time", "conviction", "away") and losers:
            yield f"{losers} lost match {pairing.number + 1} by {basis}"


def _everyone_has_the_same_table(host, players):
    shown = TournamentStandings(host.tournament).json()
    checked = check_copies([host.folder])
    if not checked.findings.sound or TournamentStandings(checked.tournament).json() != shown:
        yield "the folder does not give the table that was shown"
    removed = {player.name for player in host.tournament.players if player.removed}
    for player in players.values():
        outcome = player.outcome
        if outcome and outcome.failure and outcome.tournament and player.name not in removed:
            yield f"{player.name}: {outcome.failure}"
        if player.seen and player.seen.champion:
            if TournamentStandings(player.seen).json() != shown:
                yield f"{player.name} saw another table"
        elif player.trouble is None and player.seen and player.name not in removed:
            yield f"{player.name} was never told of the end"


def _only_a_dishonest_organiser_is_accused(host, players):
    """A player whose entries the organiser dropped is told so, and nobody else complains.

    One who sank a fleet, and lost on time before their reveal arrived, does have a case.
    """
    kept = set(host.tournament.hashes)
    for player in players.values():
        if player.trouble in ("cheat", "staller") or not (player.seen and player.seen.champion):
            continue  # the records of the first two have entries that they never sent
        found = player.events[-1].discrepancies
        lost_entries = not kept.issuperset(player.hashes_seen)
        if lost_entries and not any(isinstance(one, LogWentBack) for one in found):
            yield f"{player.name} was not told that the log went back"
        host.tally["players told of a dropped branch"] += lost_entries
        if host.tally["dropped branches"] and not lost_entries:
            continue
        late = [one for one in found if isinstance(one, ResultDiffers)]
        if any(one.pairing.first_result.basis != "time" for one in late) and not lost_entries:
            yield f"{player.name} disputes a true result"
        if not late and not lost_entries and found:
            yield f"{player.name} accuses an honest organiser"
        if player.number % 8 == 0 and not late:  # auditing every player's records takes too long
            findings = check_copies([host.folder, *player_copies(player.store.home)]).findings
            if findings.sound == lost_entries:
                yield f"standings is wrong about the files of {player.name}"


def _an_edit_is_noticed(folder, rng):
    file = rng.choice([folder.log, rng.choice([folder.log, *sorted(folder.path.glob("*.fleet"))])])
    edited = bytearray(file.read_bytes())
    edited[rng.randrange(len(edited))] ^= 1 << rng.randrange(8)
    file.write_bytes(edited)
    try:
        named = [one.file for one in check_copies([folder]).findings.damaged]
    except Failure as failure:
        named = [failure.sentence]
    if not any(str(file) in one for one in named):
        yield f"an edit of {file.name} went unnoticed"
