"""A sitting, from the lobby to the result."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

import segno

from p2pfleet.model import narration
from p2pfleet.model.aim import Aim
from p2pfleet.model.interactive import InteractiveMatch, Stage, draft_picture
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.lobby import Lobby
from p2pfleet.model.match import Action
from p2pfleet.model.menu import help_pages
from p2pfleet.model.replay import ReplayModel
from p2pfleet.report.saving import save_report
from p2pfleet.ui.browser.scenes.base import (
    LOG_SENT,
    Json,
    Navigator,
    PageInput,
    Scene,
    board,
    hull,
    lines_block,
    lobby_blocks,
    roster,
)
from p2pfleet.ui.browser.scenes.history import ReplayScene
from p2pfleet.ui.browser.scenes.tournament import waiting_drawing
from p2pfleet.wording import ADVICE
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.session.messages import MAX_CHAT

LAST_SHIP_SINKS = 2.2  # seconds that the battle stays, once it is decided


class SeatScene(Scene):
    """What a player may do in their seat. It reaches nothing else, so a phone may be given it."""

    def __init__(self, model: InteractiveMatch, changed: Callable[[], None]) -> None:
        super().__init__()
        self.model, self._changed = model, changed
        self.holds_last_shot = True  # on the battle, while its last shot is seen
        self._was_battle = False  # when it was last drawn
        self._hold_until = 0.0

    @property
    def turn_token(self) -> str:
        """It changes with each salvo of this page's, so input that comes late fires nothing."""
        model = self.model
        if not model.seated:
            return f"{super().turn_token} {model.stage.name}"
        turn = f"{model.match_count} {model.seat} {self._salvos_fired()}"
        return f"{super().turn_token} {model.stage.name} {turn}"

    def _salvos_fired(self) -> int:
        """From this page, answered or not."""
        state = self.model.state
        shooters = [turn.by for turn in state.audit.turns]
        if state.audit.salvo:
            shooters.append(state.battle.shooter)
        return len(shooters) if state.shared else shooters.count(state.seat)

    def compose(self) -> Json:
        stage = self._stage()
        if stage in (Stage.LOBBY, Stage.PHONE, Stage.WAITING):
            return self.waiting()
        model = self.model
        parts = {
            Stage.HANDOVER: self._handover,
            Stage.PLACING: self._placing,
            Stage.BATTLE: self._battle,
            Stage.RESULT: self.result,
        }
        drawn = {
            "screen": stage.name.lower(),
            "match": model.match_count,
            "title": model.title,
            "badges": model.badges,
            "clock": self._clock(),
            "log": list(islice(reversed(model.log), LOG_SENT))[::-1],
            "tools": self.tools(),
        }
        if model.has(Action.CHAT):
            drawn["chat"] = {"name": self.offer("say", self._say), "most": MAX_CHAT}
        return drawn | parts[stage]()

    def waiting(self) -> Json:
        return {"screen": "lobby", "title": "", "headline": Line("Getting ready…", "text")}

    def pages(self) -> dict[str, list[Json | None]]:
        """What can be read during the match, by title."""
        pages = help_pages(self.model.state.rules)
        return {"How to play": [lines_block(title, pages[title]) for title in ("Rules", "Advice")]}

    def tools(self) -> list[Json]:
        model, tools = self.model, []
        for title, blocks in self.pages().items():
            key = {"How to play": "?", "What is proved": "#"}.get(title)
            tools.append(self.button(title, lambda: None, key=key, opens=[*filter(None, blocks)]))
        if model.stage is Stage.BATTLE and model.has(Action.HIDE_FLEET):
            label = "Show my fleet" if model.fleet_hidden else "Hide my fleet"
            tools.append(self.button(label, self._hide_fleet))
        if model.may(Action.RESIGN):
            resign = partial(model.resign, model.seat)
            tools.append(self.button("Resign", resign, ask=model.resigning_question()))
        return tools

    def _stage(self) -> Stage:
        stage, loop = self.model.stage, asyncio.get_running_loop()
        if stage is not Stage.RESULT or not self.holds_last_shot or self.model.state.audit.resigned:
            self._hold_until = 0
        elif self._was_battle:
            self._hold_until = loop.time() + LAST_SHIP_SINKS
            loop.call_later(LAST_SHIP_SINKS + 0.05, self._changed)
        self._was_battle = stage is Stage.BATTLE
        return Stage.BATTLE if loop.time() < self._hold_until else stage

    def _clock(self) -> Json | None:
        if (reading := self.model.clock()) is None:
            return None
        whose = narration.whose(self.model.state, reading.seat)
        return {
            "whose": f"{whose} time",
            "spent": round(reading.spent, 1),
            "limit": reading.limit,
            "running": reading.running,
            "ours": reading.seat is self.model.seat,
        }

    def _say(self, sent: PageInput) -> None:
        with suppress(GameError):  # it is empty, or longer than the page allows
            self.model.say(printable(sent.text))

    def _hide_fleet(self) -> None:
        self.model.fleet_hidden = not self.model.fleet_hidden

    def _stop_waiting(self) -> list[Json]:
        if not self.model.may(Action.STOP_WAITING):
            return []
        return [self.button("Stop waiting", self.model.stop_waiting, key="!")]

    def _handover(self) -> Json:
        model = self.model
        heading, caution = model.handover()
        place = self.button(
            "Place my fleet",
            model.confirm_handover,
            enabled=model.fleet_wanted,
            key=" ",
            primary=True,
        )
        return {
            "headline": Line(heading, "accent"),
            "blocks": [lines_block("", caution)],
            "actions": [place],
        }

    def _placing(self) -> Json:
        model, draft, rules = self.model, self.model.draft, self.model.state.rules
        picture, faults = draft_picture(draft), draft.faults()
        self.offer("press", lambda sent: draft.press(Square(*sent.square), bool(sent.number)))
        self.offer("drag", lambda sent: draft.drag(Square(*sent.square)))
        self.offer("release", lambda _: draft.release())
        self.offer("move", lambda sent: draft.move(*sent.square))
        self.offer("select", lambda sent: draft.select(sent.number))
        hulls = list(map(partial(hull, picture), draft.fleet.berths, rules.ships))  # may overlap
        grid = board(
            "draft",
            model.placing_title,
            rules,
            picture,
            use="place",
            labels={},
            hulls=hulls,
            held=draft.selected,
            misplaced=list(faults),
            roster=roster(model.state.knowledge(model.seat), None),
        )
        terms = [narration.terms_text(model.state), model.placing_terms, ADVICE[0]]
        return {
            "boards": [grid],
            "blocks": [lines_block("", [model.opponent_placing, *map(Line, terms)])],
            "prompt": [model.placing_prompt()],
            "actions": [
                self.button("Shuffle", draft.shuffle, key="s", icon="shuffle"),
                self.button("Turn", draft.turn, key="r", icon="turn"),
                *self._stop_waiting(),
                self.button("Ready", model.ready, enabled=not faults, key="Enter", primary=True),
            ],
        }

    def _battle(self) -> Json:
        model, state, aim = self.model, self.model.state, self.model.aim
        fighting, boards = model.stage is Stage.BATTLE, []
        for seat in state.seat.other, state.seat:
            picture, target = model.shots(seat), seat is not model.seat
            boards.append(
                board(
                    seat,
                    model.grid_title(seat),
                    state.rules,
                    model.aiming(picture) if target and fighting else picture,
                    use="aim" if target else "",
                    ours=narration.is_you(state, seat),
                    active=target and fighting and (model.our_turn or state.shared),
                    salvos=len(state.audit.answers(seat)),
                    hits=sum(turn.answer.hits for turn in state.audit.answers(seat)[-1:]),
                    roster=roster(state.knowledge(seat.other), model.visible_fleet(seat)),
                )
            )
        actions = self._stop_waiting()
        if fighting:
            self._offer_aiming()
        if model.has(Action.HINT):
            actions.append(self.button("Hint", model.toggle_hint, key="*", on=model.hinting))
        if aim.confirmed or aim.marks or aim.typed or aim.stray_text:
            self.offer("clear", lambda _: aim.clear())
        if aim.confirmed:
            actions.append(self.button("Cancel", aim.clear))
        loaded = fighting and aim.complete
        fire = partial(model.apply_to_aim, Aim.enter)
        actions.append(self.button("Fire", fire, enabled=loaded, primary=True, icon="aim"))
        return {
            "boards": boards,
            "prompt": [model.battle_prompt()],
            "actions": actions,
            "salvo": aim.salvos,
            "clears": bool(aim.confirmed or aim.marks or aim.typed or aim.stray_text),
            "ledger": self._ledger() if model.has(Action.GUESS) else None,
        }

    def _offer_aiming(self) -> None:
        def offer(name: str, move: Callable[[Aim, PageInput], object]) -> None:
            self.offer(name, lambda sent: self.model.apply_to_aim(lambda aim: move(aim, sent)))

        def click(aim: Aim, sent: PageInput) -> None:
            if self.model.state.rules.contains(square := Square(*sent.square)):
                aim.click(square, secondary=bool(sent.number))

        offer("click", click)
        offer("move", lambda aim, sent: aim.move(*sent.square))
        offer("type", lambda aim, sent: aim.type(sent.text[0]) if sent.text[:1].isalnum() else None)
        offer("enter", lambda aim, _: aim.enter())
        offer("space", lambda aim, _: aim.space())
        offer("separate", lambda aim, _: aim.separate())
        offer("erase", lambda aim, _: aim.erase())
        offer("guess", lambda aim, _: aim.guess())

    def _ledger(self) -> list[Json]:
        state, aim = self.model.state, self.model.aim
        doubted, current = aim.notepad.contradictions(), aim.turn_under_cursor
        return [
            {
                "number": number,
                "hits": turn.answer.hits,
                "sunk": [state.rules.ships[ship].name for ship in turn.answer.sunk],
                "current": turn == current,
                "doubted": turn in doubted,
            }
            for number, turn in enumerate(state.audit.answers(self.model.seat.other), 1)
        ]

    def result(self) -> Json:
        model, state, ending = self.model, self.model.state, self.model.ending
        scores = [
            Line(text, "muted" if at else "text", loud=not at)
            for lines in ending.scores.values()
            for at, text in enumerate(lines)
        ]
        boards = [
            board(seat, ending.grid_title(seat), state.rules, ending.picture(seat, model.placed))
            for seat in (state.seat.other, state.seat)
        ]
        series = narration.series_text(state) if model.has(Action.REMATCH) else ""
        rematch = self.button(
            "Rematch",
            model.rematch,
            enabled=model.may(Action.REMATCH) and not model.wishes.ours,
            key="r",
            primary=True,
        )
        return {
            "outcome": ("victory" if ending.won else "defeat") if state.audit.winner else "",
            "headline": ending.headline,
            "boards": boards,
            "blocks": [
                lines_block("", [*map(problem, ending.convictions), *ending.remarks]),
                lines_block("The score", scores),
                lines_block("Lessons", ending.lessons),
            ],
            "prompt": [Line(series, "text"), model.result_prompt()],
            "actions": self._stop_waiting() + ([rematch] if model.has(Action.REMATCH) else []),
        }


class MatchScene(SeatScene):
    """For the player at this machine, who may also leave, invite, and read the record."""

    def __init__(self, navigator: Navigator, model: InteractiveMatch) -> None:
        super().__init__(model, navigator.changed)
        self.navigator = navigator

    def compose(self) -> Json:
        leave = self.button("Leave", self.model.leave, ask=self.model.leaving_question())
        return super().compose() | {"back": leave}

    def waiting(self) -> Json:
        model, drawn = self.model, super().waiting()
        blocks: list[Json | None] = []
        if model.waiting:
            return waiting_drawing(model.waiting)
        if phone := model.phone:
            heading, *more = narration.phone_lines(phone)
            if phone.address:
                rows = ["".join(map(str, row)) for row in segno.make_qr(phone.address).matrix]
                blocks.append({"kind": "qr", "rows": rows})
            else:
                drawn["actions"] = [self._new_code()]
            blocks.append(lines_block("", more))
            drawn |= {"title": "a friend's phone", "headline": Line(heading, "text")}
        elif model.hosting:
            lobby = Lobby(model.hosting)
            blocks += [*lobby_blocks(lobby), lines_block("", map(Line, lobby.terms))]
            drawn |= {"title": "waiting for a guest", "headline": Line(lobby.heading, "text")}
        blocks.append(lines_block("", [] if model.seated else list(model.log)[-1:]))
        return drawn | {"blocks": blocks}

    def pages(self) -> dict[str, list[Json | None]]:
        state = self.model.state
        proved = [lines_block(*section) for section in narration.proof_sections(state).items()]
        if self.model.stage is Stage.RESULT:  # too long to send again with every move
            proved.append(
                lines_block("Answers", map(" ".join, narration.proved_answers(state.audit)))
            )
        return super().pages() | {"What is proved": proved}

    def tools(self) -> list[Json]:
        tools = super().tools()
        if self.model.has(Action.NEW_CODE):
            tools.append(self._new_code())
        if self.model.stage is Stage.RESULT:
            due = not self.model.ending.reported
            tools.append(self.button("Save a report", self._report, enabled=due, key="p"))
        return tools

    def result(self) -> Json:
        drawn = super().result()
        drawn["actions"].insert(0, self.button("Replay", self._replay, key="v"))
        return drawn

    def _new_code(self) -> Json:
        phone = self.model.phone
        assert phone
        return self.button("New code", phone.new_code, ask=self.model.new_code_question())

    def _replay(self) -> None:
        replay = ReplayModel(self.model.state.audit, self.model.options.home)
        self.navigator.open(ReplayScene(self.navigator, replay))

    def _report(self) -> None:
        self.navigator.spawn(self.model.save_report(save_report))
