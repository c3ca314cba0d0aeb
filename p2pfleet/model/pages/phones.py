"""The organiser's pages for phones: the code for latecomers, and one for a lost seat."""

import asyncio
from functools import partial

from p2pfleet.model.blocks import Block, Choices, QrCode, paragraphs
from p2pfleet.model.command import Command, Prominence, Question
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Layout, Page, PageStack
from p2pfleet.model.phones import Phone, Phones

_LOOK_EVERY = 0.2  # seconds


def phone_commands(stack: PageStack, phones: Phones | None) -> list[Command]:
    """Return the organiser's commands for phones, or none if the tournament takes no phones."""
    if phones is None:
        return []
    return [
        Command(
            "qr",
            "QR code",
            lambda: stack.open(DoorCodePage(stack, phones)),
            keys=("c",),
            does="show the code with which any phone enters",
            prominence=Prominence.TOOL,
        ),
        Command(
            "new code",
            "New code",
            lambda: stack.open(LostSeatsPage(stack, phones)),
            keys=("@",),
            does="show a code for one phone that has lost its page",
            prominence=Prominence.RARE,
            refusal="" if phones.seats else "No phone has entered yet.",
        ),
    ]


class DoorCodePage(Page):
    layout = Layout.NOTICE
    live = True

    def __init__(self, stack: PageStack, phones: Phones) -> None:
        super().__init__(stack, "enter on a phone")
        self._phones = phones

    def blocks(self) -> list[Block]:
        return self._phones.blocks()


class LostSeatsPage(Page):
    """Asks whose phone needs a new code.

    Phones that are away come first. The list is fixed, so no line moves under the cursor.
    """

    prompt = "Whose?"

    def __init__(self, stack: PageStack, phones: Phones) -> None:
        super().__init__(stack, "new code")
        self._seats = sorted(phones.seats.items(), key=lambda seat: not seat[1].asleep)

    def blocks(self) -> list[Block]:
        lines = [
            Command(
                f"seat {player.number}",
                player.name,
                partial(self._show_code, player.name, phone),
                question=Question(
                    f"Show a new code for {player.name}?",
                    f"The page on {player.name}'s phone loses its seat. If their fleet is placed, "
                    "no new page is shown it until that match ends.",
                    "New code",
                ),
            )
            for player, phone in self._seats
        ]
        return [Choices("Whose phone has lost its page?", lines)]

    def _show_code(self, name: str, phone: Phone) -> None:
        phone.new_code()
        self.stack.close(self)
        self.stack.open(SeatCodePage(self.stack, name, phone))


class SeatCodePage(Page):
    """Shows the code for one seat, and closes by itself once a page has taken that seat."""

    layout = Layout.NOTICE
    live = True

    def __init__(self, stack: PageStack, name: str, phone: Phone) -> None:
        super().__init__(stack, "new code")
        self._name, self._phone = name, phone

    def headline(self) -> Line:
        return Line(f"{self._name}, scan this with your phone's camera.", "accent", loud=True)

    def blocks(self) -> list[Block]:
        only = f"It serves once, and whoever scans it plays as {self._name}."
        return [QrCode(self._phone.invitation or ""), paragraphs("", [only])]

    async def run(self) -> None:
        while self._phone.invitation:
            await asyncio.sleep(_LOOK_EVERY)
        self.stack.close(self)
