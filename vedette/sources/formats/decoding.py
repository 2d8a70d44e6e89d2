"""From bytes to text, however a file was saved."""

import codecs
import gzip
import io
import re
import zlib

from charset_normalizer import from_bytes

from vedette.schema.text import printable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(
    rb"""(?:<meta[^>]{0,200}charset|<\?xml[^>]{0,100}encoding)\s*=\s*["']?([\w-]+)""", re.I
)
_CHARACTER_REFERENCE = re.compile(r"&#(?:[xX]([0-9a-fA-F]{1,20})|(\d{1,20}));")
_STRAY_BYTES = "vedette-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def decode(raw: bytes, charset: str | None = None) -> str:
    """The text with plain newlines and no byte-order mark. Binary data is a ValueError."""
    text = _decode(raw, charset)
    if raw.startswith(b"%PDF-"):
        raise ValueError("a PDF file, not text")
    if raw.startswith(b"PK\x03\x04"):
        raise ValueError("a zip archive; unpack it and add the folder")
    if text[:4096].rstrip("\0").count("\0") > 2:
        raise ValueError("binary data, not text")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes, charset: str | None) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding, "replace")
    for pattern, encoding in ((rb"([^\0]\0){4}", "utf-16-le"), (rb"(\0[^\0]){4}", "utf-16-be")):
        if re.match(pattern, raw):
            return raw.decode(encoding, "replace")
    declared = _DECLARED.search(raw[:4096])
    for candidate in filter(None, ("utf-8", charset, declared and declared[1].decode())):
        try:
            # As in browsers, Latin-1 means its Windows superset.
            return raw.decode("cp1252" if codecs.lookup(candidate).name == "iso8859-1" else candidate)
        except (UnicodeError, LookupError):
            continue
    text = raw.decode("utf-8", _STRAY_BYTES)
    sample = text[:20_000]
    mostly_western = sum(character > "\x7f" for character in sample) < len(sample) * 0.15
    return text if mostly_western else str(from_bytes(raw).best() or text)


def unpacked(raw: bytes, most_bytes: int) -> bytes:
    """Without its gzip wrapping, if it has one."""
    if raw.startswith(b"\x1f\x8b"):
        try:
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(most_bytes + 1)
        except (EOFError, OSError, zlib.error) as error:
            raise ValueError(f"damaged gzip data: {error}") from None
    if len(raw) > most_bytes:
        raise ValueError(f"larger than {most_bytes // 2**20} MiB")
    return raw


def legal_xml(text: str) -> bytes:
    """As UTF-8, without the characters and references to them that would make a parser give up."""

    def character(reference: re.Match[str]) -> str:
        code = int(reference[1], 16) if reference[1] else int(reference[2])
        return chr(code) if code < 32 or 0xD800 <= code <= 0xDFFF else reference[0] * (code <= 0x10FFFF)

    text = _CHARACTER_REFERENCE.sub(character, re.sub(r"^\s*(<\?xml [^>]*>)?", "", text))
    # An emoji is often written as two surrogates, which this joins.
    return printable(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).encode()
