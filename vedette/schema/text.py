"""Making outside text safe to hold and fair to compare."""

import re
import unicodedata
from typing import Annotated

from pydantic import BeforeValidator

# Control characters, lone surrogates and the marks that reorder or hide text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_MEANINGFUL = re.compile(r"(?:[^\W_]|[-+](?<![^\s(][-+])\d)[^\W_]*(?:[.,]\d+)*|!=|[<>=≤≥≠%$✅✓✔☑❌✗✘✖]")


def printable(text: str) -> str:
    """The text without anything that could drive a terminal or break an encoder."""
    if text.isprintable():
        return text
    return _UNSAFE.sub("", _COLOUR_CODE.sub("", text).replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def meaning(text: str) -> str:
    """The words, numbers and comparisons of a text, without its case, spacing and punctuation."""
    return " ".join(_MEANINGFUL.findall(unicodedata.normalize("NFKC", text).casefold()))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some_of(names: list[str], shown: int = 5) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if names[shown:] else "")


Line = Annotated[str, BeforeValidator(lambda raw: one_line(raw) if isinstance(raw, str) else raw)]
Prose = Annotated[str, BeforeValidator(lambda raw: printable(raw).strip() if isinstance(raw, str) else raw)]
