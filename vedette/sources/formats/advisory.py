"""What the advisory formats have in common."""

import re
from collections.abc import Iterable
from typing import Any

from vedette.schema.identifiers import GHSA_ID, advisory_id
from vedette.schema.observation import Observation
from vedette.schema.text import one_line
from vedette.schema.vocabulary import Depth, Form, Lane, Status
from vedette.sources.formats.wire import Wire

ID = r"^\s*[A-Za-z][\w.]*-[\w.:-]+\s*$"
_BLURB = re.compile(
    r"(?!.*(?:vulnerab|flaw|issue|attack))(?!There)([\w.@/-]+(?: [\w.-]+){0,3}) is (?:an?|the) "
)


class Reference(Wire):
    url: str = ""


class Cvss(Wire):
    vectorString: str = ""


class Weakness(Wire):
    cweId: str = ""


class Phrase(Wire):
    lang: str = "en"
    value: str = ""


def advisory(
    own_id: str,
    provider: str,
    title: str,
    text: str,
    *,
    aliases: Iterable[str] = (),
    weaknesses: Iterable[str] = (),
    references: Iterable[str] = (),
    scorers: Iterable[tuple[str, str]] = (),
    **fields: Any,
) -> Observation:
    own_id = advisory_id(own_id)
    scored = sorted({(who, score) for who, score in scorers if score})
    return Observation(
        id=own_id,
        form=Form.ADVISORY,
        provider=provider,
        status=Status.ADVISORY,
        lane=Lane.ADVISORY,
        title=one_line(title) or _opening(text) or own_id,
        text=text,
        aliases=tuple(sorted({advisory_id(alias) for alias in aliases if re.match(ID, alias)} - {own_id})),
        weaknesses=tuple(sorted({each for each in weaknesses if each.startswith("CWE-")})),
        references=tuple(sorted(set(filter(None, references)))),
        scores=tuple(sorted({score for _, score in scored})),
        scorers=tuple(each for each in scored if each[0]),
        **{"depth": Depth.FULL if text else Depth.TITLE} | fields,
    )


def in_english(phrases: list[Phrase]) -> str:
    """Or in the first language, if it has no English."""
    english = [each for each in phrases if each.lang.lower().startswith("en")]
    return "\n\n".join(each.value for each in english or phrases[:1])


def own_ghsa(references: list[str]) -> list[str]:
    """For a CVE that GitHub assigned: the repository advisory that it links to, if there is only one."""
    linked = {
        found[0] for url in references if "/security/advisories/" in url and (found := GHSA_ID.search(url))
    }
    return list(linked) if len(linked) == 1 else []


def _opening(details: str) -> str:
    """A title for a record that has no summary: its first sentence about the flaw, cut at a word."""
    prose = re.sub(r"(?m)^[ \t]*#.*", "", details)
    sentence, *rest = (
        each.rstrip(".") for each in re.split(r"(?<=[\w)]\.)\s(?=[A-Z])", one_line(prose), maxsplit=2)
    )
    if rest and (product := _BLURB.match(sentence)):
        sentence = f"{product[1]}: {rest[0]}"
    return sentence if len(sentence) <= 140 else sentence[:140].rpartition(" ")[0] + " ..."
