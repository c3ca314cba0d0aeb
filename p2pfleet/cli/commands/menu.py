"""`p2pfleet` with no command."""

import os

from p2pfleet.cli.front_ends import Mode, choose_mode, show
from p2pfleet.cli.options import BIND
from p2pfleet.cli.playing import last_words
from p2pfleet.start.plans import Options
from p2pfleet.store.settings import data_folder


def open_menu(*, plain: bool, browser: bool) -> int:
    bind = os.environ.get("P2PFLEET_BIND")
    options = Options(data_folder(), bind=BIND(bind) if bind else None)
    mode = choose_mode(plain=plain, browser=browser)
    navigation = show(mode, options, None)
    code = last_words(navigation, mode)
    if navigation.to_browser:
        return last_words(show(Mode.BROWSER, options, None), Mode.BROWSER)
    return code
