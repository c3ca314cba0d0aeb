"""The battle: what both grids show, what the player is asked for, and what they may do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.grids import GUESSES, Picture, shots_picture
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.match import commands, narration
from p2pfleet.model.match.aim import Aim
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.match import MatchPage
from p2pfleet.play.events import Contact
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import square_name, square_names

_WORDS_SHOWN = 16  # characters, of text that was typed in place of a square


class BattlePage(MatchPage):
    """A front end may go on drawing it after the last shot, until that has been seen to land."""

    layout = Layout.BATTLE

    @property
    def aim(self) -> Aim:
        return self.sitting.grid_player.aim

    @property
    def has_notepad(self) -> bool:
        return self.state.rules.answers is Answers.COUNT

    @property
    def may_fire(self) -> bool:
        """Whether it is the turn of someone at this screen."""
        turn = self.sitting.grid_player.our_turn or self.match.keyboard.passes
        return turn and not self.match.decided

    def commands(self) -> list[Command]:
        hide = commands.hide_fleet(self.sitting, self.match)
        return [commands.hint(self.match), hide, *super().commands()]

    def moves(self) -> list[Command]:
        pencil = partial(self.steer, Aim.guess)
        does = "pencil a guess: s ship, w water"
        command = Command("pencil", "Pencil a guess", pencil, ("+", "="), does, Prominence.TOOL)
        return [command] if self.has_notepad else []

    def steer(self, move: Callable[[Aim], object]) -> None:
        """Apply a key or a click to the aim of whoever has the keyboard."""
        if not self.match.decided:
            self.message = Line("")
            self.sitting.grid_player.steer(move)

    def take_stray_words(self) -> str:
        words, self.aim.stray_text = self.aim.stray_text, ""
        return words

    def visible_fleet(self, seat: Seat) -> Fleet | None:
        """Return that seat's fleet, if this screen may show it."""
        fleet = self.state.fleet or self.sitting.grid_player.confirmed_fleet
        return fleet if self.match.keyboard.may_see_fleet(seat) else None

    def shots(self, seat: Seat) -> Picture:
        """Return that seat's grid, with the shots that have fallen on it."""
        return shots_picture(self.state.audit, seat, self.visible_fleet(seat))

    def with_aim(self, shots: Picture) -> Picture:
        """Add the cursor, the marks, the guesses and any hint to the grid that is fired at."""
        aim, our_turn = self.aim, self.sitting.grid_player.our_turn
        if not self.match.decided:
            shots = self.match.hints.drawn_on(shots, self.match.keyboard.seat)
        numbers = {} if shots.heat else shots.labels  # a hint's percentages are the only digits
        guesses, pointed = aim.notepad.guesses, aim.turn_under_cursor
        pencilled = {
            at: (GUESSES[guess] + numbers.get(at, ""))[:3] for at, guess in guesses.items()
        }
        return replace(
            shots,
            labels={**shots.labels, **pencilled},
            cursor=aim.cursor,
            selected=pointed.salvo if pointed and pointed.answer.results is None else (),
            marked={*aim.marks, *(aim.confirmed or ()), *aim.in_flight},
            guessed=guesses.keys(),
            doubted={square for turn in aim.notepad.contradictions() for square in turn.salvo},
            legend=shots.legend if our_turn else "",
        )

    def prompt_line(self) -> Line:
        """Return the one line that says whose turn it is, or what is wrong with the aim."""
        keyboard = self.match.keyboard
        if self.match.decided:
            return Line(narration.result_text(keyboard), "accent", loud=True)
        if line := self._aim_problem() or self.overdue_line():
            return line
        if self.state.resigning:
            return Line("You resign as soon as it is your move.", "accent")
        aim, keys = self.aim, ""
        target = f"{aim.typed}▏" if aim.typed else square_name(aim.cursor)
        if aim.salvos:
            target += f"   {len(aim.marks)} of {aim.allowance} marked"
            keys = ": Enter fires" if len(aim.marks) == aim.allowance else ""
        if self.may_fire:
            text = f"{keyboard.whose(keyboard.seat)} turn ▸ {target}"
            return Line(text, "accent", loud=True, keys=keys)
        return self._delay() or Line(f"{self._awaited()} ▹ you aim at {target}", keys=keys)

    def _aim_problem(self) -> Line:
        aim = self.aim
        if aim.stray_text:
            keys = ": Esc clears it, / says it" if self.has_chat else ": Esc clears it"
            return Line(f"{aim.stray_text[-_WORDS_SHOWN:]}▏ is not a square", "bad", keys=keys)
        pointed = None if aim.typed else aim.turn_under_cursor
        return problem(aim.problem or (pointed and aim.notepad.contradictions().get(pointed)) or "")

    def _delay(self) -> Line:
        """Say what else the player is waiting for, if it is more than the opponent's move."""
        if working := self.match.working:
            return Line(narration.working_text(self.state, working), "primary")
        if held := self.aim.confirmed:
            return Line(f"Next you fire at {square_names(held)}.", "accent", keys=" Esc cancels.")
        if self.sitting.link.contact is not Contact.CONNECTED:
            return Line(narration.link_text(self.state, self.sitting.link), "accent")
        return Line("")

    def _awaited(self) -> str:
        opponent = self.state.opponent
        awaited = {Phase.SHOT: f"{opponent}'s turn", Phase.ANSWER: "Waiting for the answer"}
        return awaited.get(self.state.audit.phase, f"Waiting for {opponent} to place their ships")
