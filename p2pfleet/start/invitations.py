"""The code and the command that a host shows, and all that a guest may type or paste."""

import re
import secrets
from dataclasses import replace

from p2pfleet.net.addresses import QUOTES, address_text, parse_address
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.names import MAX_NAME
from p2pfleet_protocol.game.typed import tidy
from p2pfleet_protocol.link.packets import Address

MIN_CODE, MAX_CODE = 4, 64


def new_code() -> str:
    return f"{secrets.randbelow(10**6):06}"


def parse_code(text: str) -> str:
    """Spaces, dashes and letter case are ignored."""
    code = re.sub(r"[\s\-\u2010-\u2015\u2212]", "", tidy(text)).casefold()
    if not (MIN_CODE <= len(code) <= MAX_CODE and code.isalnum()):
        raise Unreadable(
            f"A code has {MIN_CODE} to {MAX_CODE} digits or letters; "
            "the one that a host shows has six digits."
        )
    return code


def code_text(code: str) -> str:
    """Six digits are easier to read out as two threes."""
    return f"{code[:3]}-{code[3:]}" if len(code) == 6 and code.isdecimal() else code


_DASHES = r"[-\u2010-\u2015\u2212]{1,2}"  # chat programs turn two hyphens into a dash
_COMMAND = re.compile(
    r"(?:^|p2pfleet\S* )(?:join|watch) |p2pfleet\S* (?:join|watch)$", re.IGNORECASE
)
_OPTION = re.compile(rf"(?:^| ){_DASHES}(?=[a-z]{{3}})|(?<=\d){_DASHES}(?=code\b)", re.IGNORECASE)
_AROUND = QUOTES + " .,;!()"
# Never a player's name: it has a port or is IPv6, or is IPv4, even if mistyped.
_ADDRESS = re.compile(r".*:.*|[\d.]*\.[\d. ]*")
_CODE = re.compile(r"[\d -]{4,}")


def join_command(address: Address, code: str | None) -> str:
    """Double quotes are the only kind that cmd.exe, PowerShell and sh all take off."""
    where = address_text(address)
    command = f'p2pfleet join "{where}"' if "[" in where else f"p2pfleet join {where}"
    return f"{command} --code {code_text(code)}" if code else command


def parse_invitation(text: str) -> JoinPlan:
    """An address, a game's name, or the host's whole command with any words before it."""
    plan = _in_command(text) or _where(" ".join(tidy(text).split()))
    if plan == JoinPlan():
        raise Unreadable("Give the host's name, or an address such as 192.168.1.20.")
    return plan


def with_code(plan: JoinPlan, text: str) -> JoinPlan:
    """For when a code is asked for. A whole command that leads elsewhere is followed."""
    if (pasted := _in_command(text)) is None:
        return replace(plan, code=parse_code(text))
    if pasted.addresses and pasted.addresses[0] not in plan.addresses:
        return replace(pasted, name=None)
    return replace(plan, code=pasted.code or parse_code(""))


def _in_command(text: str) -> JoinPlan | None:
    text = " ".join(tidy(text).split())
    command = _COMMAND.search(text)
    where, *options = _OPTION.split(text[command.end() :] if command else text)
    codes = [option[4:].lstrip(" =") for option in options if option.lower().startswith("code")]
    if not command and not codes:
        return None
    if codes and not where and (after := re.fullmatch(r"(.+) (\S*\w[.:]+\w\S*)", codes[-1])):
        codes[-1], where = after.groups()
    plan = _where(where.strip(_AROUND))
    return replace(plan, code=_code(codes[-1])) if codes else plan


def _code(text: str) -> str:
    """Words may follow the command in a message, so six digits end it."""
    text = text.strip(_AROUND)
    digits = re.match(r"\d{3}\W?\d{3}(?![\w-]| \d)", text)
    return parse_code(digits[0] if digits else text)


def _where(text: str) -> JoinPlan:
    if not text:
        return JoinPlan()
    bare = text.strip(QUOTES)
    if _CODE.fullmatch(bare):
        raise Unreadable("That is not an IP address such as 192.168.1.20. Is it the code?")
    if _ADDRESS.fullmatch(bare) or len(bare) > MAX_NAME:
        return JoinPlan((parse_address(text),))
    try:
        return JoinPlan((parse_address(text),), name=bare)
    except Unreadable:
        return JoinPlan(name=bare or None)
