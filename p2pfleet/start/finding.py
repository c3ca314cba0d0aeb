"""Looking for games, and deciding which one was meant. One of several is never taken unasked."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import address_text
from p2pfleet.net.lan import Network, NoSuchMachine
from p2pfleet.net.listing import MAX_GAMES, FoundGame, Listing
from p2pfleet.start.network_errors import BY_ADDRESS, cannot_browse, cannot_send, other_version
from p2pfleet.start.plans import JoinPlan
from p2pfleet.wording import folded_name
from p2pfleet_protocol.game.typed import quoted

SEARCH_TIMEOUT = 10.0  # seconds for a first game to show itself
GLANCE = 1.5  # the same, where there may well be none

# How long to go on listening after the latest game was first heard. The question is put again
# after 1 s, and a host that has just answered by multicast waits up to 1.2 s to do so again.
# The last 0.2 s is for Wi-Fi, which holds multicast back until sleeping devices listen.
SETTLE = 1.4
_LONGEST = 8.0  # after the first, whatever happens

MORE = f"These are the first {MAX_GAMES}: there may be more."

Ask = Callable[[list[str]], Awaitable[int | None]]


def terms_text(clock: int | None, watchers: bool) -> list[str]:
    return [*([f"{clock} s a turn"] if clock else []), *(["watchers allowed"] if watchers else [])]


def game_line(game: FoundGame) -> str:
    listing = game.listing
    players = f"{listing.name} against {listing.guest}" if listing.guest else listing.name
    entry = "in play" if listing.guest else "needs a code" if listing.needs_code else "open"
    facts = [
        *(["tournament"] if listing.tournament else []),
        listing.rules,
        entry,
        *terms_text(listing.clock, listing.watchers),
    ]
    if listing.from_another_release:
        facts.append("another release of p2pfleet")
    return f"{players} at {address_text(game.addresses[0])}: {', '.join(facts)}."


def plan_for(game: FoundGame, code: str | None = None) -> JoinPlan:
    """Return the plan to join a game. Raises `Failure` if another release hosts it."""
    if game.listing.from_another_release:
        raise other_version(game.listing.version)
    return JoinPlan(game.addresses, code, game=game.id)


def is_called(game: FoundGame, name: str) -> bool:
    names = filter(None, (game.listing.name, game.listing.guest))
    return folded_name(name) in map(folded_name, names)


def in_order(games: list[FoundGame]) -> list[FoundGame]:
    return sorted(games, key=lambda g: (not g.listing.waiting, g.listing.name.casefold(), g.id))


async def find_games(
    network: Network,
    patience: float,
    wanted: Callable[[Listing], bool],
    *,
    on_change: Callable[[list[FoundGame]], None] = lambda games: None,
) -> list[FoundGame]:
    """Return the wanted games once no more are to be expected, or none after `patience`."""
    now = asyncio.get_running_loop().time
    games: list[FoundGame] = []
    first_heard: dict[bytes, float] = {}
    give_up_at = now() + patience

    def changed(found: list[FoundGame]) -> None:
        games[:] = in_order([game for game in found if wanted(game.listing)])
        heard = [first_heard.setdefault(game.id, now()) for game in games]
        until = give_up_at
        if games:
            until = min(max(heard) + SETTLE, min(first_heard.values()) + _LONGEST)
        if not limit.expired():
            limit.reschedule(until)
        on_change(games)

    try:
        async with asyncio.timeout_at(give_up_at) as limit:
            await network.browse(changed)
    except TimeoutError:
        pass
    except OSError as error:
        raise cannot_browse() from error
    return games


def none_found(network: Network, sentence: str) -> Failure:
    if network.send_error:
        return cannot_send(network.send_error, "the local network")
    if network.own_addresses() == ["127.0.0.1"]:
        here = "Only this machine was searched: it is on no network, or --bind keeps to it."
        return Failure(sentence, here)
    return Failure(sentence, BY_ADDRESS)


def too_many(games: list[FoundGame], plan: JoinPlan, *, watch: bool = False) -> Failure:
    """Return the failure for a plan that could mean several games, when nobody picks one."""
    count = len(games)
    sentence = f"{count} games can be watched." if watch else f"{count} games are waiting."
    hint = "Give the address of one." if plan.name else "Give the name or the address of one."
    return Failure(sentence, hint)


async def choose_game_to_watch(
    network: Network, plan: JoinPlan, timeout: float | None, *, say: Callable[..., None], ask: Ask
) -> JoinPlan:
    """Return the plan with its game chosen. If there are several, `ask` picks one by its line."""
    if plan.chosen:
        return plan
    say("Looking for games.")
    if not (games := await candidates(network, plan, timeout, watch=True)):
        return replace(plan, name=None)
    lines = list(map(game_line, games))
    if len(games) >= MAX_GAMES:
        say(MORE)
    if (chosen := await ask(lines) if games[1:] else 0) is None:
        raise too_many(games, plan, watch=True)
    say(f"Watching {lines[chosen]}")
    return plan_for(games[chosen], plan.code)


async def candidates(
    network: Network,
    plan: JoinPlan,
    timeout: float | None,
    watch: bool = False,
    on_change: Callable[[list[FoundGame]], None] = lambda games: None,
) -> list[FoundGame]:
    """Return the games that a plan could mean. Raises `Failure` if there is none.

    The list is empty only if the plan's name turns out to be a machine's.
    """

    def wanted(listing: Listing) -> bool:
        return listing.watchers if watch else listing.waiting

    async def look(patience: float) -> list[FoundGame]:
        return await find_games(network, patience, wanted, on_change=on_change)

    kind = "game that can be watched" if watch else "waiting game"
    if plan.name is None:
        if games := await look(patience := timeout or SEARCH_TIMEOUT):
            return games
        raise none_found(network, f"No {kind} was found within {patience:g} s.")

    now = asyncio.get_running_loop().time
    give_up_at, tried_machine = now() + (timeout or 0), False
    while True:
        try:
            games = await look(GLANCE)
        except Failure:
            if not plan.addresses:
                raise
            return []
        if named := [game for game in games if is_called(game, plan.name)]:
            return named
        if not tried_machine and await _is_machine(network, plan):
            return []
        tried_machine = True
        if now() >= give_up_at:
            break
    sentence = f"No {kind}, and no machine, is called {quoted(plan.name)}."
    if not games:
        raise none_found(network, sentence)
    names = ", ".join(dict.fromkeys(game.listing.name for game in games[:20]))
    raise Failure(sentence, f"There are games by {names}{', and more' if games[20:] else ''}.")


async def _is_machine(network: Network, plan: JoinPlan) -> bool:
    try:
        return bool(plan.addresses and await network.resolve(plan.addresses[0]))
    except NoSuchMachine:
        return False
