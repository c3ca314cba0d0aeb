"""What the player is told at each step of an attempt. Every value in it comes from the match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from p2pfleet.cheat.attempt import COMPUTER, PLAYER, RULES, Attempt
from p2pfleet.cheat.fleets import NO_SALT, Search, Shortfall, legal_fleets
from p2pfleet.cheat.ways import Way
from p2pfleet.records.commitments import Figure, Working, commitment_of, hash_figures
from p2pfleet.wording import counted
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.squares import square_name
from p2pfleet_protocol.game.typed import fleet_words


@dataclass(frozen=True, slots=True)
class Scene:
    headline: str
    sentences: Sequence[str]
    working: Working


@dataclass(frozen=True, slots=True)
class Words:
    """The sentences of one way. `{square}` is where the computer has hit the `{ship}`."""

    name: str
    idea: str
    headline: str  # at the moment to cheat
    temptation: str
    cheat: str  # the labels of the two moves
    truth: str
    why_caught: Sequence[str]
    why_accepted: str


_SEALED = "Your program must send a proof with each answer, that it fits the sealed square."
_TRUE_ANSWER = "Your answer fits what you sealed on {square}, so its proof comes out right."

WORDS = {
    Way.LIE: Words(
        "Lie about a hit",
        'answer "miss" when it hits you',
        "The computer fires at {square}. That is your {ship}!",
        "It cannot see your ships. All it has is your answer. What do you say?",
        'Lie: "miss"',
        'Tell the truth: "hit"',
        (
            _SEALED,
            'You sealed a ship on {square}, so no proof of "miss" can come out right.',
        ),
        _TRUE_ANSWER,
    ),
    Way.MOVE: Words(
        "Move a ship",
        "slip it out of the line of fire",
        "The computer fires at {square}. That is your {ship}!",
        'Move the {ship} out of the way before you answer. Then "miss" would be true.',
        'Answer "miss"',
        'Stay put: "hit"',
        (
            _SEALED,
            "You moved the {ship}, but the computer still holds your seal on {square}, "
            'with a ship inside. Your proof of "miss" does not fit it.',
        ),
        _TRUE_ANSWER,
    ),
    Way.OVERLAP: Words(
        "Stack your ships",
        "hide one ship under another",
        "Hide one ship under the other",
        "The computer gets only a hash and sealed squares, so it cannot see where your ships are. "
        "Could it tell that they overlap?",
        "Lock stacked ships",
        "Lock a legal fleet",
        (
            "To lock a fleet, you must prove that each sealed square holds one ship or none.",
            "The proof does not show where your ships are. "
            "But you put two on one square, so it cannot come out right.",
        ),
        "Each of your sealed squares holds one ship or none, so the proof comes out right.",
    ),
    Way.SWAP: Words(
        "Swap your fleet",
        "show different ships at the end",
        "The match is over. Now you must show your fleet",
        "The shots were fired for you, and your ships are sunk. "
        "Move one, and claim that the computer never found it. Watch what the hash does.",
        "Show the moved fleet",
        "Show the real fleet",
        (
            "The computer hashed what you showed, and did not get the hash that you locked.",
            "One square changes the whole hash. Nobody can find a second fleet that fits.",
        ),
        "The fleet and the salt that you showed give the very hash that you sent at the start.",
    ),
}

SHIPS_OVERLAP = "The ships overlap. Move them apart first."
SHORTFALLS = {
    Shortfall.NOT_STACKED: "First move one ship onto the other.",
    Shortfall.STACKED: SHIPS_OVERLAP,
    Shortfall.STILL_HIT: "First move your ships off the square that was fired at.",
    Shortfall.NOT_MOVED: "First move a ship. One square is enough.",
}


def locking(attempt: Attempt, fleet: Fleet) -> Scene:
    """Explain the commitment that this fleet would get."""
    sentences = (
        "You send the computer a commitment: a hash, or fingerprint, of your fleet. "
        "It does not show where your ships are, but no other fleet fits it. So you are held to it.",
        "A secret random number, the salt, is mixed in. Without it, the computer could hash "
        f"all {len(legal_fleets()):,} possible fleets and see which is yours.",
        "Each square is also sent sealed, as if in an envelope, for checking your answers.",
    )
    return Scene("First, lock your fleet", sentences, _hashing(attempt, fleet))


def temptation(attempt: Attempt, fleet: Fleet) -> Scene:
    """Set out the choice. `fleet` is where the player has moved the ships so far."""
    words, working = WORDS[attempt.way], _hashing(attempt, fleet)
    if attempt.way is Way.LIE:
        theirs = attempt.audit.commitment(COMPUTER)
        assert theirs
        mine = attempt.hash_of(attempt.fleet)
        working = Working(
            "Both fleets are locked", [Figure("Yours", mine), Figure("Computer's", theirs)]
        )
    return Scene(_filled(attempt, words.headline), [_filled(attempt, words.temptation)], working)


def outcome(attempt: Attempt) -> Scene:
    """Tell what the computer's referee made of the player's move."""
    words, audit = WORDS[attempt.way], attempt.audit
    if audit.violation:
        headline, why = "Caught! You lose the match", words.why_caught
        moral = "Your program signs every move, so anyone can check this. A cheat can only lose."
    else:
        headline, why = "Accepted. You played fair", [words.why_accepted]
        moral = (
            "Other moves were made for you. An honest player may win or lose. A cheat always loses."
        )
    return Scene(headline, [*(_filled(attempt, one) for one in why), moral], _evidence(attempt))


def guessing(fleet: Fleet, salt: bytes, hashed: bytes, search: Search) -> Scene:
    """Tell how the computer fared when it tried to find the fleet from its hash."""
    figures = hash_figures(fleet_words(RULES, fleet), salt, hashed, None)
    if salt == NO_SALT:
        figures[1] = replace(figures[1], content="none")
    tried, took = counted(search.tried, "fleet"), f"{search.seconds * 1000:.1f} milliseconds"
    if search.found:
        headline = "With no salt, the computer finds your ships"
        sentences = (
            f"It hashed {tried} in {took}, until one gave your hash.",
            "A hash cannot be run backwards. But when there are few possible fleets, "
            "anyone can try them all.",
        )
    else:
        headline = "With the salt, it finds nothing"
        sentences = (
            f"It hashed all {tried} in {took}, and none gave your hash.",
            "It would have to guess your salt too, "
            "and there are more salts than all the computers on Earth could ever try.",
        )
    return Scene(headline, sentences, Working("Your commitment", figures))


def _hashing(attempt: Attempt, fleet: Fleet) -> Working:
    locked = attempt.audit.commitment(PLAYER)
    figures = hash_figures(fleet_words(RULES, fleet), attempt.salt, attempt.hash_of(fleet), locked)
    secret = "" if locked else "The fleet and the salt stay secret until the end."
    return Working("Your commitment", figures, secret)


def _evidence(attempt: Attempt) -> Working:
    if (ring := attempt.ring) is None:
        working = commitment_of(attempt.audit, PLAYER)
        assert working
        return replace(working, heading="Your commitment")
    return Working(
        "A true proof's check starts and ends on the same number",
        [Figure("Starts", ring.start, True), Figure("Ends", ring.end, True)],
        "They match, and no sealed square was opened."
        if ring.start == ring.end
        else "They differ, so your proof is false.",
    )


def _filled(attempt: Attempt, sentence: str) -> str:
    if attempt.shot is None:
        return sentence
    ship = RULES.ships[attempt.fleet.ship_at[attempt.shot]].name
    return sentence.format(square=square_name(attempt.shot), ship=ship)
