"""The battle: what both grids show, what the player is asked for, and what they may do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.grids import GUESSES, Picture, shots_picture
from p2pfleet.model.lines import Line
from p2pfleet.model.match import commands
from p2pfleet.model.match.aim import Aim
from p2pfleet.model.match.prompts import battle_prompt
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.match import MatchPage
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers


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
        return battle_prompt(self.sitting, self.match, may_fire=self.may_fire)
