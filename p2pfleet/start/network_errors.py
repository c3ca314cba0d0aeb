"""Why a game could not be found, joined or watched, each cause in its own words."""

import errno
import sys

from p2pfleet.failure import Failure
from p2pfleet_protocol.link.endpoint import Obstacle, Refused
from p2pfleet_protocol.link.gallery import MAX_WATCHERS
from p2pfleet_protocol.link.packets import VERSION, Address

BY_ADDRESS = (
    "Some networks block the multicast that finds games; joining by address still works: "
    "type the command that the host's screen shows."
)

# Cancelling Windows' prompt makes rules that block the program, even on a port that is open.
_UNBLOCK_PYTHON = "run wf.msc on the host, and under Inbound Rules delete those that block Python"


class CodeWanted(Failure):
    """Joining can be tried again with a code, or with another one."""

    def __init__(self, sentence: str, hint: str, *, wrong: bool) -> None:
        super().__init__(sentence, hint)
        self.wrong = wrong


def code_needed() -> CodeWanted:
    hint = "Give the one on the host's screen with --code."
    return CodeWanted("That game needs a code.", hint, wrong=False)


def place(address: Address) -> str:
    return "{}, UDP port {}".format(*address)


def other_version(version: int) -> Failure:
    return Failure(
        f"The host speaks protocol version {version}, and this program {VERSION}.",
        "Install the same release of p2pfleet on both machines.",
    )


def cannot_browse() -> Failure:
    return Failure("Games cannot be looked for on this network.", BY_ADDRESS)


def cannot_send(error: OSError, to: str) -> Failure:
    """Return the failure to send. It is this machine's, so the host's firewall goes unmentioned."""
    hint = "Check that it is on the same network as the host, and that no VPN is in the way."
    if isinstance(error, PermissionError):
        hint = "Its own firewall or VPN forbids that: allow p2pfleet to reach the local network."
    elif sys.platform == "darwin" and error.errno == errno.EHOSTUNREACH:
        hint = (
            "Allow your terminal under System Settings, Privacy & Security, Local Network; "
            "then check that you are on the host's network."
        )
    return Failure(f"This machine cannot send to {to}: {error.strerror}.", hint)


def nobody_joined(port: int, seconds: float) -> Failure:
    hint = f"Check that this machine's firewall lets UDP port {port} in"
    if sys.platform == "win32":
        hint += f". If its prompt was ever cancelled, {_UNBLOCK_PYTHON}"
    return Failure(f"Nobody joined within {seconds:g} s.", f"{hint}. Or let the other player host.")


def no_offer(address: Address, seconds: float) -> Failure:
    """Return the failure for a host that sends no offer.

    The guest cannot know the host's system.
    """
    return Failure(
        f"No game was offered at {place(address)}, within {seconds:g} s.",
        "Check that the host is waiting, that the address is the one on its screen, that you "
        "are on the same network, and that its firewall lets that port in. If the host is on "
        f"Windows and its firewall prompt was cancelled, {_UNBLOCK_PYTHON}. Or host the game "
        "yourself.",
    )


def refused_by(address: Address, refused: Refused, *, watching: bool) -> Failure:
    where = place(address)
    match refused.obstacle:
        case Obstacle.WRONG_CODE:
            return CodeWanted("That code is wrong.", "Check it on the host's screen.", wrong=True)
        case Obstacle.CODE_NEEDED:
            return code_needed()
        case Obstacle.NO_CODE_NEEDED:
            return Failure(
                f"The game at {where}, is open and takes no code.",
                "If that is the game you meant, join without one.",
            )
        case Obstacle.FULL if watching:
            sentence = f"The game at {where}, is full: it has {MAX_WATCHERS} watchers."
            return Failure(sentence, "Try again when one has left.")
        case Obstacle.FULL:
            return Failure(f"The game at {where}, is full.", "Ask its host to start another.")
        case Obstacle.NO_WATCHERS:
            sentence = f"The game at {where}, takes no watchers."
            return Failure(sentence, "A host allows them with `p2pfleet host --watchers`.")
        case Obstacle.OTHER_GAME:
            sentence = f"The game that you chose has gone: another answers at {where}."
            return Failure(sentence, "Look for games again.")
        case Obstacle.VERSION:
            return other_version(refused.version)
        case Obstacle.UNKNOWN:
            return Failure(f"Pairing with {where}, kept breaking off.", "Try again.")
