"""The briefing and source health as Markdown. Fetched text can form no link, image or tag in it."""

import re

from vedette.answer.briefing import Briefing
from vedette.answer.status import COLUMNS, Status
from vedette.schema.text import one_line

_MARKUP = re.compile(r"[\\`*\[\]<>|~&#$]|(?<!\w)_+|_+(?!\w)")
# A renderer may link these even when they are escaped, but never inside a code span.
_ADDRESS = re.compile(r"([^\s`|\\\"(]*(?:://|www\.|@)[^\s`|\\\"()]*)", re.IGNORECASE)


def escaped(text: object) -> str:
    parts = _ADDRESS.split(one_line(str(text)))
    return "".join(
        f"`{part}`" if number % 2 else _MARKUP.sub(lambda found: "\\" + "\\".join(found[0]), part)
        for number, part in enumerate(parts)
    )


def briefing_markdown(briefing: Briefing) -> str:
    parts = [f"# {briefing.heading()}", briefing.opening()]
    for number, card in enumerate(briefing.cards or briefing.standing, 1):
        parts += [
            f"## {number}. {card.flag}: {escaped(card.candidate.title)}",
            escaped(f"{card.candidate.reason} | {card.provenance()}"),
            "\n".join(f"- **{label}** {escaped(text)}" for label, text in card.lines()),
        ]
    return "\n\n".join(filter(None, [*parts, *map(escaped, briefing.notes())])) + "\n"


def health_markdown(status: Status) -> str:
    rows = [
        [column.capitalize() for column in COLUMNS],
        ["---"] * len(COLUMNS),
        *([escaped(cell or "-") for cell in source.row()] for source in status.worst_first()),
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"# Source health\n\n{status.headline()}. Times are in UTC.\n\n{table}\n"
