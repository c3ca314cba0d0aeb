"""The page's own files, and the headers that they are served with."""

import gzip
import re
from functools import cache
from importlib.resources import files
from pathlib import PurePath

from p2pfleet.report.pages import shared_drawing

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

# All stylesheets are sent as one: these first, and then those of single screens.
_BASIC_STYLES = "board.css", "screens.css", "play.css", "effects.css"
# Indentation, and comments that begin a line, are an eighth of the download, so they are not sent.
_FOR_READERS = re.compile(r"^ *(//[^\n]*|/\*.*?\*/)?", re.MULTILINE | re.DOTALL)

_ALWAYS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
HEADERS = _ALWAYS | {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    # Under "no-referrer", some browsers would send the page's own requests with no origin.
    "Referrer-Policy": "same-origin",
}


def headers_for(kind: str) -> dict[str, str]:
    """Return the headers for a type of file. A script is bound by the policies of its page."""
    return dict(_ALWAYS if kind == _TYPES[".js"] else HEADERS)


@cache
def page_files() -> dict[str, tuple[str, bytes]]:
    """Return each file's type and content, by its path. No request reaches the disk."""
    colours, shapes = shared_drawing()
    folder = files("p2pfleet.ui.browser") / "page"
    texts = {
        file.name: _trimmed(file.read_text("utf-8"))
        for file in folder.iterdir()
        if PurePath(file.name).suffix in _TYPES and not file.name.startswith(".")
    }
    texts["index.html"] = texts["index.html"].replace("<!-- shapes -->", shapes)
    basic = [texts.pop(name) for name in _BASIC_STYLES]
    others = [texts.pop(name) for name in sorted(texts) if name.endswith(".css")]
    texts["style.css"] = "".join([colours, *basic, *others])
    return {
        "/" + name.removesuffix("index.html"): (_TYPES[PurePath(name).suffix], text.encode())
        for name, text in texts.items()
    }


def _trimmed(source: str) -> str:
    """Return the source without its indentation, and without comments that begin a line.

    Every line keeps its number, so that a browser's errors still point at the right one.
    """
    return _FOR_READERS.sub(lambda found: "\n" * found[0].count("\n"), source)


@cache
def compressed(body: bytes) -> bytes:
    return gzip.compress(body)
