"""PDF files, most of them system and model cards."""

import io
import logging
import re
import unicodedata
from itertools import takewhile

from vedette.schema.dates import Dated
from vedette.sources.formats.page import PRINTED_DATE, Page, first_date

_MOST_PAGES = 500
_TITLE_LINES = 4
_NUMERIC_DATE = re.compile(r"\b\d\d?/\d\d?/\d{4}\b")
_SECTION = re.compile(r"\d+(\.\d+)*\.? [A-Z].{2,60}")
_BYLINE = re.compile(
    r"OpenAI|Anthropic|Google( DeepMind)?|Meta( AI)?|xAI|.*\b(Team|Inc\.?)|\S+\.(com|ai|org)|Abstract"
)

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs every flaw that it works around.


def is_pdf(raw: bytes) -> bool:
    return raw[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def read_pdf(raw: bytes) -> Page:
    from pypdf import PdfReader  # Slow to import

    if b"%%EOF" not in raw[-4096:]:
        raise ValueError("a PDF that is cut short")
    try:
        reader = PdfReader(io.BytesIO(raw))
        if reader.is_encrypted and not reader.decrypt(""):
            raise ValueError("it needs a password")
        if len(reader.pages) > _MOST_PAGES:
            raise ValueError(f"it has over {_MOST_PAGES} pages")
        pages = [_lines(page.extract_text()) for page in reader.pages]
        about = {key: str(value) for key, value in (reader.metadata or {}).items()}
    except Exception as error:  # pypdf raises most built-in exceptions on damaged files.
        raise ValueError(f"a PDF that cannot be read: {error}") from None
    if not any(pages):
        raise ValueError("a PDF with no text; it may be a scan")
    cover = next(filter(None, pages))
    made = re.match(r"D:(\d{4})(\d\d)(\d\d)", about.get("/CreationDate", ""))
    return Page(
        text=_paragraphs([line for page in pages for line in page]),
        title=_title(cover) or about.get("/Title", "").strip() or cover[0],
        published=_printed_date([*cover[:15], *(line for page in pages[1:2] for line in page[:8])]),
        filed=first_date(["-".join(made.groups())]) if made else None,
    )


def _lines(text: str) -> list[str]:
    """Without the page's number, which changes whenever the text is set anew."""
    plain = unicodedata.normalize("NFKC", text)
    lines = [" ".join(line.split()) for line in plain.split("\n") if line.strip()]
    return lines[:-1] if lines and lines[-1].isdigit() else lines


def _title(cover: list[str]) -> str:
    """The lines above the byline or date; a sentence is not one of them."""

    def is_title(line: str) -> bool:
        is_dated = PRINTED_DATE.search(line) or _NUMERIC_DATE.search(line)
        return not (is_dated or _BYLINE.fullmatch(line) or line.endswith(".") or len(line) > 85)

    lines = list(takewhile(is_title, cover[: _TITLE_LINES + 1]))
    return " ".join(lines if len(lines) <= _TITLE_LINES else lines[:1])


def _printed_date(lines: list[str]) -> Dated | None:
    short = [line for line in lines if len(line) < 50]
    return first_date(
        found[0] for line in short for each in (PRINTED_DATE, _NUMERIC_DATE) for found in each.finditer(line)
    )


def _paragraphs(lines: list[str]) -> str:
    """A PDF has only lines. One that stops well short of the margin ends a paragraph."""
    margin = sorted(map(len, lines))[len(lines) * 9 // 10]
    text = "".join(
        line + ("\n\n" if len(line) < 0.75 * margin or _SECTION.fullmatch(line) else " ") for line in lines
    )
    return re.sub(r"(?<=[a-z])- (?=[a-z])", "-", text).strip()
