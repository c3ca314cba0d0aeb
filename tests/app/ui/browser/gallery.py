"""Pictures of every screen of the page, at six sizes and in both themes, for a person to judge.

python -m tests.app.ui.browser.gallery FOLDER [TOUR...]
python -m tests.app.ui.browser.gallery docs/browser.webp
"""

import io
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from tests.app.ui.browser.driving import LAPTOP, PHONE, Player, chromium, phone_address, serve
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.isolation import enter_own_network
from tests.support.programs import Program, every_square

PHONE_SIZES = (320, 454), (375, 553), (390, 844), (640, 360)
SIZES = *PHONE_SIZES, (1280, 800), (1920, 1080)
LONG_NAME = "Wilhelmina Wolkenstein-W"  # as long as a name may be
CLASSIC_FLEET = "B2 across, D9 down, E2 down, I4 across, E5 across"


def start_with_phone(browser, *options, name="Ann", **player):
    """A host's page, and a phone that has opened its code."""
    program = serve("play", "--friend", "Bo", "--phone", "--name", name, *options)
    host = Player(browser, program.address, **player)
    host.reads("Or open: ")
    address = host.page.get_by_text("Or open: ").inner_text().split()[-1]
    return host, lambda: Player(browser, address, PHONE, **player)


def skirmish(host, phone):
    """To the middle of a classic match that the host began. Gives the rest of the phone's fleet."""
    ours, theirs = host.ready(), phone.ready()
    host.at("battle"), phone.at("battle")

    def shots(fleet):
        water = [square for square in every_square() if square not in fleet]
        return [*water[5::19], *fleet[:8]]

    for mine, yours in zip(shots(theirs), shots(ours), strict=True):
        host.fire(mine)
        phone.fire(yours)
    return theirs[8:], ours[8:]


def phone_tour(browser, look):
    host, scan = start_with_phone(browser, "--first", "host", "--clock", "600", name=LONG_NAME)
    look(host, "qr")
    phone = scan()
    look(phone.at("placing"), "placing")
    theirs, _ = skirmish(host, phone)
    look(host, "battle")
    look(phone, "battle-waiting")
    host.press("More")
    look(host, "more")
    host.press("Resign")
    host.reads("Resign?", "dialog")
    look(host, "question")
    host.press("Play on")
    water = [s for s in every_square() if s not in host.squares("", ".side:not(.aim)")]
    for square in theirs:
        host.fire(square)
        if square != theirs[-1]:
            phone.fire(water.pop())
    look(host.at("result"), "victory")
    look(phone.at("result"), "defeat")
    host.press("Replay")
    host.at("replay").page.get_by_role("slider").fill("21")
    host.reads("Shot 11 of")
    look(host, "replay")


def menu_tour(browser, look):
    for _ in range(3):
        Program("play", "--auto", "medium", "--level", "easy").finish()
    Program("play", stdin="\nA1\n").finish()
    player = Player(browser, serve().address)
    player.reads("Continue")
    look(player, "menu")
    for item, text in {
        "Play the computer": "Level",
        "Join a game": "Or type",
        "Resume": "Discard",
        "History": "Habits",
        "Settings": "Effects",
        "How to play": "Advice",
        "Watch": "no match",
    }.items():
        player.press(item)
        player.reads(text, "body")
        look(player, item.split()[0].lower())
        player.page.keyboard.press("Escape")
        player.page.wait_for_selector("dialog", state="hidden")
        player.at("menu")
    player.choose("Switch player")
    player.reads("Who is playing?")
    look(player, "players")
    player.press("Back")
    player.press("Host a game")
    player.press("Start")
    player.reads("What is your name?")
    look(player, "name")
    player.page.keyboard.type("Ann\n")
    player.reads("Tell your guest")
    look(player, "lobby")
    player.press("Leave")
    player.at("menu").choose("Quit")
    look(player.at("closed"), "closed")


def rules_tour(browser, look):
    player = Player(browser, serve("play", "--rules", "salvo-advanced", "--first", "host").address)
    player.ready()
    for turn in range(3):
        assert player.has_turn()
        for square in every_square()[turn + 11 :: 17][:5]:
            player.tap(square)
        player.press("Fire")
        player.reads(f"Salvo {turn + 1}", ".ledger")
    player.cell("B2").click(button="right")
    player.tap("H3")
    look(player, "notepad")
    rules = "--rules", "salvo-advanced", "--hint", "Bo", "--first", "host", "--fleet", "random"
    host = Program("play", "--friend", "Bo", "--phone", "--name", LONG_NAME, *rules, stdin=None)
    child = Player(browser, phone_address(host), PHONE)
    child.ready()
    child.at("battle").page.keyboard.type("a1 b2 c3 d4 e5\n")
    child.reads("Cancel")
    child.page.wait_for_selector(".glow")
    look(child, "handicap")
    host.kill()
    child.reads("Looking for", "[role=alert]")
    look(child, "cut-off")
    player = Player(browser, serve("play", "--grid", "26x26", "--ships", "9,7,6,4,2,1,1").address)
    look(player.at("placing"), "large-placing")
    player = Player(browser, serve("play", "--grid", "15x15", "--fleet", "random").address)
    assert player.has_turn()
    look(player, "large-battle")
    player = Player(browser, serve("play", "--rules", "russian", "--first", "host").address)
    player.ready()
    for square in every_square()[3::13]:
        player.fire(square)
    player.press("Hint")
    player.page.wait_for_selector(".heat")
    look(player, "hint")
    look(
        Player(browser, serve("play", "--name", "Ann", "--friend", "Bo").address).at("handover"),
        "handover",
    )


def watch_tour(browser, look):
    for names in ("Ann", "Bo"), ("Cy", "Di"), ("Ed", "Flo"):
        shots = "\n".join([CLASSIC_FLEET, *every_square()[11:60:3], ""])
        host = Program("host", "--watchers", "--port", 0, "--player", names[0], stdin=None)
        guest = Program(*host.join_arguments, "--player", names[1], stdin=None)
        host.type(shots), guest.type(shots)
        host.expect("fired at F4")
    folder = Path(os.environ["P2PFLEET_HOME"], "party")
    player = Player(browser, serve("watch", "--all", "--records", folder).address)
    player.reads("3 matches in play")
    look(player, "projector")
    player.press("Ann vs Bo")
    look(player.at("watch"), "watching")


def tournament_tour(browser, look):
    folder = Path(os.environ["P2PFLEET_HOME"], "cup")
    hall = Player(browser, serve("tournament", folder, "--port", 0, "--name", "Di").address)
    hall.reads("p2pfleet join")
    command = hall.page.locator("code").first.inner_text().split()[1:]
    player = Player(browser, serve(*command, "--player", "Ann").address)
    Program(*command, "--player", "Bo", "--auto", "easy")
    hall.reads("2 players are here")
    look(hall, "organiser")
    look(player, "between-matches")
    hall.press("Start")
    player.at("placing")
    for label in "Rulings", "Match 1", "to Ann":
        hall.press(label)
    hall.page.locator("dialog .primary").click()
    hall.reads("is the champion")
    look(hall, "champion")
    player.reads("You are the champion")
    look(player, "final-table")


def open_party(browser):
    """Returns the organiser's program, its page, and the address in its QR code."""
    folder = Path(os.environ["P2PFLEET_HOME"], "party")
    options = "--phones", "--port", 0, "--name", "Di", "--clock", 600
    program = serve("tournament", folder, *options)
    hall = Player(browser, program.address)
    hall.reads("Or open: ")
    return program, hall, hall.page.get_by_text("Or open: ").inner_text().split()[-1]


def enter(phone, name):
    phone.page.get_by_label("Your name", exact=True).fill(name)
    phone.press("Send")


def start_round(hall, phones):
    """Returns the three phones, with the one that sits out first."""
    hall.press("Start")
    for phone in phones:
        phone.page.wait_for_selector(".screen-placing, h2:text-is('Playing')")
    return sorted(phones, key=lambda its: its.page.locator(".place").count())


def party_tour(browser, look):
    program, hall, address = open_party(browser)
    phones = [Player(browser, address, PHONE).at("lobby") for _ in range(3)]
    phones[0].reads("Your name")
    look(phones[0], "entrance")
    enter(phones[0], LONG_NAME)
    hall.reads(LONG_NAME)
    enter(phones[1], LONG_NAME)
    phones[1].reads("is taken")
    look(phones[1], "name-taken")
    enter(phones[1], "Ann"), enter(phones[2], "Bo")
    hall.reads("3 players are here")
    look(hall, "invitation")
    resting, one, other = start_round(hall, phones)
    look(one, "party-placing")
    one.ready(), other.ready()
    one.at("battle").press("Chat")
    look(one, "chat")
    look(resting, "between-rounds")
    look(hall, "party-hall")
    program.kill()
    resting.reads("Looking for", "[role=alert]")
    look(resting, "party-cut-off")


def party_end_tour(browser, look):
    _, hall, address = open_party(browser)
    stranger = Player(browser, address.partition("#")[0] + "#wrong", PHONE)
    stranger.reads("code")
    look(stranger, "wrong-code")
    names = {Player(browser, address, PHONE).at("lobby"): name for name in (LONG_NAME, "Ann", "Bo")}
    for phone, name in names.items():
        enter(phone, name)
    hall.reads("3 players are here")
    resting, one, other = start_round(hall, names)
    resting.press("Leave")
    resting.page.locator("dialog .primary").click()
    resting.reads("You have left")
    look(resting, "left")
    resting.press("Resume")
    hall.press("Rulings")
    look(hall, "rulings")
    hall.press(names[resting])
    hall.press("Remove")
    hall.page.locator("dialog .primary").click()
    resting.reads("has removed you")
    look(resting, "removed")
    one.ready(), other.ready()
    for phone in one, other:
        phone.at("battle").reads(" turn")
    winner, loser = sorted((one, other), key=lambda its: its.page.locator(".our-turn").count())
    loser.choose("Resign", confirm=True)
    look(winner.at("result"), "party-result")
    winner.reads("Your matches")
    look(winner, "party-final-table")
    winner.press("Your matches")
    winner.reads("Download a record")
    look(winner, "own-matches")


def fairness_tour(browser, look):
    player = Player(browser, serve("cheat").address)
    look(player.at("ways"), "ways")
    player.page.keyboard.press("1")
    player.reads("First, lock your fleet")
    look(player, "cheat-lock")
    player.press("Lock my fleet")
    player.reads("The computer fires at")
    look(player, "cheat-answer")
    player.press("Lie")
    player.reads("Verdict: cheated")
    look(player, "cheat-caught")
    player = Player(browser, serve("verify", VECTORS / "cheat-false-answer.fleet").address)
    look(player.at("verdict"), "verdict")
    player.press("Back")
    player.reads("Choose files")
    look(player, "check")


TOURS = {
    "phone": phone_tour,
    "menu": menu_tour,
    "rules": rules_tour,
    "watch": watch_tour,
    "tournament": tournament_tour,
    "party": party_tour,
    "party-end": party_end_tour,
    "fairness": fairness_tour,
}


def at_each_size(player, sizes):
    """Yields the name of each size while the page has it. A phone's size comes with touch."""
    page, session = player.page, player.context.new_cdp_session(player.page)
    before = page.viewport_size
    for width, height in sizes:
        touch = (width, height) in PHONE_SIZES
        session.send("Emulation.setTouchEmulationEnabled", {"enabled": touch})
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        yield f"{width}x{height}"
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": bool(player.touch)})
    page.set_viewport_size(before)


def photograph(player, folder, name):
    for size in at_each_size(player, SIZES):
        for theme in "dark", "light":
            player.page.emulate_media(color_scheme=theme)
            player.page.screenshot(path=folder / f"{name}-{size}-{theme}.png")


def readme_picture(browser, path):
    """A laptop and a phone in one match."""
    host, scan = start_with_phone(browser, "--first", "host", color_scheme="dark")
    phone = scan()
    host.page.set_viewport_size(LAPTOP["viewport"] | {"width": 1060, "height": 720})
    phone.page.set_viewport_size({"width": 360, "height": 720})
    phone.page.emulate_media(color_scheme="light")
    theirs, ours = skirmish(host, phone)
    host.fire(theirs[0])
    phone.has_turn()
    phone.aim(ours[0])
    picture = Image.new("RGBA", (1444, 720))
    for player, left in (host, 0), (phone, 1084):
        shot = Image.open(io.BytesIO(player.page.screenshot()))
        corners = Image.new("L", shot.size)
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, *shot.size), 18, fill=255)
        picture.paste(shot, (left, 0), corners)
    picture.save(path, quality=82, method=6)


def main(target, *tours):
    assert enter_own_network(), "this needs a network namespace, and so root"
    os.environ["P2PFLEET_BIND"] = "127.0.0.1"
    path = Path(target)
    with chromium() as browser:
        for tour in [None] if path.suffix else tours or TOURS:
            with tempfile.TemporaryDirectory() as os.environ["P2PFLEET_HOME"]:
                try:
                    if tour is None:
                        readme_picture(browser, path)
                    else:
                        TOURS[tour](browser, lambda player, name: photograph(player, path, name))
                finally:
                    while Program.running:
                        Program.running.pop().kill()
                    for context in browser.contexts:
                        context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
