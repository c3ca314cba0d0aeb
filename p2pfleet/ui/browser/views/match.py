"""The views of a match: passing the keyboard, placing, the battle and the result."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import ClassVar, TypeVar

from msgspec.structs import replace

from p2pfleet.model.blocks import Block, Paragraphs, paragraphs
from p2pfleet.model.lines import Line
from p2pfleet.model.match.aim import Aim
from p2pfleet.model.match.draft import Draft
from p2pfleet.model.match.narration import terms_text
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.model.pages.match import MatchPage
from p2pfleet.model.pages.placing import HandoverPage, PlacingPage
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.ui.browser.boards import board, hull, roster, under_fire
from p2pfleet.ui.browser.parts import texts
from p2pfleet.ui.browser.scene import Board, Button, Chat, Clock, LedgerLine, PageInput, Scene
from p2pfleet.ui.browser.views.base import Gestures, View
from p2pfleet.wording import ADVICE
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.session.messages import MAX_CHAT

LOG_SENT = 100  # lines

M = TypeVar("M", bound=MatchPage)


def ship_gestures(handle: Callable[[Callable[[Draft], None]], None]) -> Gestures:
    """Return the gestures that move ships. `handle` applies one to the page's draft."""

    def on(gesture: Callable[[Draft, PageInput], None]) -> Callable[[PageInput], None]:
        return lambda sent: handle(lambda draft: gesture(draft, sent))

    return {
        "press": on(lambda draft, sent: draft.press(Square(*sent.square), bool(sent.number))),
        "drag": on(lambda draft, sent: draft.drag(Square(*sent.square))),
        "release": on(lambda draft, _: draft.release()),
        "move": on(lambda draft, sent: draft.move(*sent.square)),
        "select": on(lambda draft, sent: draft.select(sent.number)),
    }


class MatchView(View[M]):
    """Draws a page of a match, with its clock, its log and its chat."""

    def __init__(self, page: M) -> None:
        super().__init__(page)
        self._chat = Chat(MAX_CHAT, 0, "")

    def chat_gestures(self) -> Gestures:
        """Return the gestures that mean the same at any moment of the match."""
        if not self.page.has_chat:
            return {}
        return {"say": lambda sent: self.page.say(sent.text), "chat": self._open_chat}

    def compose(self) -> Scene:
        page = self.page
        return replace(
            super().compose(),
            id="sitting",
            match=(page.state.audit.match or b"").hex(),
            clock=self._clock(),
            log=texts(islice(reversed(page.log), LOG_SENT))[::-1],
            chat=self._chat if page.has_chat else None,
        )

    def _open_chat(self, _: PageInput) -> None:
        self._chat = Chat(MAX_CHAT, self._chat.openings + 1, self.page.take_stray_words())

    def _clock(self) -> Clock | None:
        if (reading := self.page.clock()) is None:
            return None
        keyboard, spent = self.page.match.keyboard, round(reading.spent, 1)
        whose, ours = f"{keyboard.whose(reading.seat)} time", reading.seat is keyboard.seat
        return Clock(whose, spent, reading.limit, reading.running, ours)


class HandoverView(MatchView[HandoverPage]):
    screen = "handover"


class PlacingView(MatchView[PlacingPage]):
    screen = "placing"
    KEYS: ClassVar[Mapping[str, str]] = {"Tab": "take the next ship", "Arrows": "move the ship"}

    def gestures(self) -> Gestures:
        return ship_gestures(lambda gesture: gesture(self.page.draft))

    def blocks(self) -> list[Block]:
        page = self.page
        terms = terms_text(page.state), page.terms(), ADVICE[0]
        return [paragraphs("", [page.opponent_line(), *map(Line, terms)]), *super().blocks()]

    def compose(self) -> Scene:
        page, draft, rules = self.page, self.page.draft, self.page.rules()
        picture, keyboard = page.picture(), page.match.keyboard
        grid = replace(
            board("draft", keyboard.placing_title(), rules, picture),
            use="place",
            labels={},
            hulls=list(map(partial(hull, picture), draft.fleet.berths, rules.ships)),  # may overlap
            held=draft.selected,
            misplaced=list(draft.faults()),
            roster=roster(page.state.knowledge(keyboard.seat), None),
        )
        prompt = texts([page.message or page.prompt_line()])
        return replace(super().compose(), boards=[grid], prompt=prompt)


class BattleView(MatchView[BattlePage]):
    screen = "battle"
    KEYS: ClassVar[Mapping[str, str]] = {
        "Arrows, or a square such as B7": "aim",
        "Enter": "fire",
        "Space": "mark a square of a salvo",
        "Backspace": "take back a letter or a mark",
    }

    @property
    def moment(self) -> str:
        """A tag that changes with each salvo from this screen, so that a late tap fires nothing."""
        state, keyboard = self.page.state, self.page.match.keyboard
        shooters = [turn.by for turn in state.audit.turns]
        shooters += [state.battle.shooter] if state.audit.salvo else []
        fired = sum(seat in keyboard.people for seat in shooters)
        return f"{self.token} {keyboard.seat} {fired}"

    def gestures(self) -> Gestures:
        def steering(move: Callable[[Aim, PageInput], object]) -> Callable[[PageInput], None]:
            return lambda sent: self.page.steer(lambda aim: move(aim, sent))

        def click(aim: Aim, sent: PageInput) -> None:
            if self.page.rules().contains(square := Square(*sent.square)):
                aim.click(square, secondary=bool(sent.number))

        def type_character(aim: Aim, sent: PageInput) -> None:
            if sent.text[:1].isalnum():
                aim.type(sent.text[0])

        return {
            "click": steering(click),
            "type": steering(type_character),
            "move": steering(lambda aim, sent: aim.move(*sent.square)),
            "enter": steering(lambda aim, _: aim.enter()),
            "space": steering(lambda aim, _: aim.space()),
            "separate": steering(lambda aim, _: aim.separate()),
            "erase": steering(lambda aim, _: aim.erase()),
            "clear": lambda _: self.page.aim.clear(),
        }

    def compose(self) -> Scene:
        page, aim, drawn = self.page, self.page.aim, super().compose()
        loaded = aim.complete and not page.match.decided
        cancel = [Button("clear", "Cancel", enabled=True)] if aim.confirmed else []
        fire = Button("enter", "Fire", enabled=loaded, icon="aim", primary=True)
        return replace(
            drawn,
            boards=[self._board(page.state.seat.other), self._board(page.state.seat)],
            prompt=texts([page.message or page.prompt_line()]),
            actions=[*drawn.actions, *cancel, fire],
            salvo=aim.salvos,
            clears=bool(aim.confirmed or aim.marks or aim.typed or aim.stray_text),
            ledger=self._ledger() if page.has_notepad else None,
        )

    def _board(self, seat: Seat) -> Board:
        page, state, keyboard = self.page, self.page.state, self.page.match.keyboard
        shots, target = page.shots(seat), seat is not keyboard.seat
        picture = page.with_aim(shots) if target and not page.match.decided else shots
        drawn = board(seat, keyboard.grid_title(seat), state.rules, picture)
        return replace(
            under_fire(drawn, state.audit.answers(seat), active=target and page.may_fire),
            use="aim" if target else "",
            armed=target and page.aim.armed,
            ours=keyboard.is_you(seat),
            roster=roster(state.knowledge(seat.other), page.visible_fleet(seat)),
        )

    def _ledger(self) -> list[LedgerLine]:
        state, aim = self.page.state, self.page.aim
        doubted, current = aim.notepad.contradictions(), aim.turn_under_cursor
        return [
            LedgerLine(
                number,
                turn.answer.hits,
                [state.rules.ships[ship].name for ship in turn.answer.sunk],
                current=turn == current,
                doubted=turn in doubted,
            )
            for number, turn in enumerate(
                state.audit.answers(self.page.match.keyboard.seat.other), 1
            )
        ]


class ResultView(MatchView[ResultPage]):
    screen = "result"

    def gestures(self) -> Gestures:
        def type_character(sent: PageInput) -> None:
            if sent.text[:1].isalnum() or sent.text == " ":
                self.page.type(sent.text[0])

        return {"type": type_character}

    def blocks(self) -> list[Block]:
        sections = self.page.ending.sections().values()
        return [*(Paragraphs(one.heading, one.lines) for one in sections), *super().blocks()]

    def compose(self) -> Scene:
        page, state, ending = self.page, self.page.state, self.page.ending
        return replace(
            super().compose(),
            outcome=("victory" if ending.won else "defeat") if state.audit.winner else "",
            boards=[
                board(seat, ending.grid_title(seat), state.rules, ending.picture(seat))
                for seat in (state.seat.other, state.seat)
            ],
            prompt=texts([page.series_line(), page.message or page.prompt_line()]),
        )
