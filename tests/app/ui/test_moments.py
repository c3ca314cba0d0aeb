"""Shots are seen to land, and that costs no key, no fact and no idle work."""

from dataclasses import replace

import pytest
from textual import constants

from p2pfleet.model.grids import Mark, Picture, shots_picture
from p2pfleet.ui.screen.palette import PALETTES
from p2pfleet.ui.screen.widgets import grid as grid_module
from p2pfleet.ui.screen.widgets.animation import FRAMES_A_SECOND, Sprite, landing, toss
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet.ui.screen.widgets.hull import Part, outline
from p2pfleet.ui.screen.widgets.sprites import sprite_stamps
from p2pfleet.ui.screen.widgets.tiles import SIZES, tile_at, tile_line
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.app.ui.driving import driving, fire_at, plan, to_battle
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares

FLEET = Fleet((squares("A1 A2 A3"), squares("C1 D1")))


def after(salvo, answers=Answers.NAMED, fleet=None):
    """The guest's grid after the host's first salvo."""
    salvo = squares(salvo)
    rules = replace(SMALL, shots=len(salvo), answers=answers)
    duel = Duel(rules, first=HOST, fleets={GUEST: FLEET}, format=1)
    duel.aim = lambda *_: salvo
    return shots_picture(Audit(duel.play(8).referee), GUEST, fleet)


def arrivals(animation, *sprites):
    """Each square with its sprite, in the order in which they first show."""
    seen = ((at, sprite) for frame in animation for at, (sprite, _) in frame.sprites.items())
    return list(dict.fromkeys(pair for pair in seen if pair[1] in sprites))


def test_a_salvo_lands_in_the_order_fired_and_no_square_tells_before_its_shot():
    picture = after("D4 A1 B2")
    animation = landing(picture)
    kinds = Sprite.SPLASH, Sprite.BURST, Sprite.SPLASH
    assert arrivals(animation, *kinds) == list(zip(squares("D4 A1 B2"), kinds, strict=True))
    assert set(animation[0].hide_unlanded(picture).chart.values()) == {Mark.WATER}
    assert animation[-1].hide_unlanded(picture).chart == picture.chart


def test_a_ship_goes_down_square_by_square_and_its_name_is_called():
    picture = after("A2 A1 A3")
    animation = landing(picture)
    sunk = [
        list(frame.hide_unlanded(picture).chart.values()).count(Mark.SUNK) for frame in animation
    ]
    assert list(dict.fromkeys(sunk)) == [0, 1, 2, 3]
    assert [animation[at].hide_unlanded(picture).caption for at in (0, -1)] == ["", "Cruiser sunk!"]


def test_a_count_is_not_given_away_by_how_its_shots_land():
    animation = landing(after("A1 B2", Answers.COUNT))
    assert {kind for _, kind in arrivals(animation, *Sprite)} == {Sprite.SHELL, Sprite.SMOKE}


def test_our_own_ship_stays_in_view_while_the_shot_falls():
    picture = after("A1", fleet=FLEET)
    assert landing(picture)[0].hide_unlanded(picture).chart[Square(0, 0)] is Mark.SHIP


def test_the_cursor_gives_way_to_a_shot_that_lands_under_it_and_to_no_other():
    for cursor, shown in (Square(0, 0), None), (Square(1, 1), Square(1, 1)):
        picture = replace(after("A1"), cursor=cursor)
        assert {frame.hide_unlanded(picture).cursor for frame in landing(picture)} == {shown}


def test_the_longest_salvo_and_the_longest_ship_are_over_in_time():
    ship = tuple(Square(0, column) for column in range(26))
    picture = Picture(dict.fromkeys(ship, Mark.SUNK), dict.fromkeys(ship, 0), last=ship[:20])
    animation = landing(picture)
    assert [at for at, _ in arrivals(animation, Sprite.BURST)] == list(ship[:20])
    assert {at for at, _ in arrivals(animation, Sprite.BUBBLES)} == set(ship)
    assert FRAMES_A_SECOND >= 20
    assert max(len(animation), len(toss("Red", "Blue"))) / FRAMES_A_SECOND < 0.6


@pytest.mark.parametrize("size", SIZES[:-1])
@pytest.mark.parametrize("across", [True, False])
def test_a_hull_has_a_bow_that_is_unlike_its_stern(size, across):
    parts = [Part(across, *ends) for ends in ((True, False), (False, False), (False, True))]
    assert len({outline(part, *size, smooth=True) for part in parts}) == 3


@pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
def test_nothing_is_drawn_in_a_colour_that_the_palette_lacks(palette):
    fields = (getattr(palette, name) for name in palette.__slots__)
    own = {one for field in fields for one in (field if isinstance(field, tuple) else [field])}
    picture = replace(after("A1 B2 C1 D1", fleet=FLEET), heat={Square(3, 3): 0.37})
    used = set()
    for size in SIZES:
        for square in SMALL.squares():
            tile = tile_at(picture, square, palette, size)
            for line in range(size.height):
                cells = tile_line(tile, size, line)
                assert [len(cell.text) for cell in cells] == [1] * size.width
                used |= {c.name for cell in cells for c in (cell.style.color, cell.style.bgcolor)}
        for sprite in Sprite:
            for age in 0, 0.3, 0.6, 0.9:
                stamps = sprite_stamps(sprite, age, size, palette)
                used |= {colour for stamp in stamps for colour in (stamp.ink, stamp.paper)}
    assert used - {None} <= own


@pytest.fixture
def projector(monkeypatch):
    """Films stand still until the test moves this clock."""
    now = [0.0]
    monkeypatch.setattr(grid_module, "monotonic", lambda: now[0])
    return now


def playing(red):
    return [sea.id for sea in red.app.screen.query(GridView) if sea.playing]


async def test_keys_act_during_a_film_and_no_timer_outlives_it(home, projector):
    async with driving(home, plan(), effects=True) as red:
        await to_battle(red)
        await fire_at(red, squares("A1"))
        assert (playing(red), red.glyph(Square(0, 0))[1]) == (["theirs", "ours"], "◆")
        await fire_at(red, squares("B2"))
        projector[0] += 0.6
        await red.until(lambda: not playing(red))
        await red.until(lambda: red.glyph(Square(1, 1))[1] in "○X")


@pytest.mark.parametrize("ended_by", ["time", "a key"])
async def test_the_toss_and_the_last_sinking_get_their_beat(home, projector, ended_by):
    rules = replace(SMALL, ships=name_ships([1]), shots=8)
    async with driving(home, plan(rules, None), effects=True) as red:
        await to_battle(red)
        await red.until("by the toss")
        while await red.our_turn():
            await fire_at(red, red.state.knowledge(HOST).unshot()[:8])
        await red.until(lambda: red.state.audit.over)
        assert type(red.app.screen).__name__ == "BattleScreen"
        if ended_by == "time":
            projector[0] += 0.6
        else:
            await red.press("enter")
        await red.reach("ResultPage")


@pytest.mark.parametrize(("setting", "level"), [(False, "full"), (True, "none")])
async def test_the_setting_and_textual_animations_each_turn_them_off(
    home, projector, monkeypatch, setting, level
):
    monkeypatch.setattr(constants, "TEXTUAL_ANIMATIONS", level)  # read when Textual is imported
    async with driving(home, plan(), effects=True) as red:
        red.navigation.profile.remember(effects=setting)
        red.app.apply_settings()
        await to_battle(red)
        await fire_at(red, squares("A1"))
        assert (playing(red), red.glyph(Square(0, 0))[1] in "○X") == ([], True)


async def test_drawing_fires_nothing(home):
    async with driving(home, plan()) as red:
        await to_battle(red)
        red.player.aim.confirmed = squares("A1")
        red.app.screen.draw()
        assert red.player.our_turn
