"""Which lines of a list of papers are titles: they are set alike, and names follow them."""

import re
from collections import defaultdict
from itertools import pairwise

from vedette.sources.formats.layout import INSTITUTION, TextLine

SIDE_KINDS = r"workshop|poster|demo(nstration)?|tutorial|keynote|doctoral|invited talk|panel"
NO_PAPERS_BELOW = re.compile(
    r"(\S+ ){0,4}(committees?|chairs?|organi[sz]ers|reviewers|sponsors|(pc|committee) members"
    r"|important dates|news|topics of interest|related links):?",
    re.I,
)
_NO_TITLE = re.compile(
    rf"(proceedings of|findings of the association|front ?matter|call for|session chair|list of accepted)\b.*"
    rf"|(session|track|cycle|volume|day) ?([\dIVX]+[a-z]?\b|[a-z]?\d*:).*|.*:"
    rf"|(\S+ ){{0,4}}(accepted papers|(conference|symposium|workshop) on)\b.*"
    rf"|(\S+ ){{0,2}}(({SIDE_KINDS})s?( session| track)?|papers"
    r"|(summer|fall|spring|winter|first|second) cycle)"
    r"|(\S+ ){1,2}['’]?(20)?\d\d|(paper )?titles?|authors?|abstract|(coffee |lunch )?break|lunch",
    re.I,
)
_SITE_TALK = re.compile(
    r"\b(coming soon|will be|to be announced|check back|not (yet|found)|please|click here|(uses?|accept) "
    r"(all )?cookies|code of conduct|terms of|registration|deadline|contact us|sign (in|up)|skip to|back to"
    r"|travel|visa|committee|20\d\d)\b|(policy|settings|information|grants|hotels?)$|^about ",
    re.I,
)
_ANNOUNCEMENT = re.compile(r"\b(accepted|papers|proceedings|program(me)?|technical sessions)\b", re.I)

Shape = tuple[str, int, bool, bool, str]


def shape_of(line: TextLine) -> Shape:
    return line.place.tag, line.place.column, line.style.bold, bool(line.style.href), line.style.role


def titles_among(lines: list[TextLine]) -> set[TextLine]:
    worded = [line for line in lines if line.text]
    bylines = {
        line: after for line, after in pairwise(worded) if _could_be_title(line) and signs(after, line)
    }
    shapes: dict[Shape, list[TextLine]] = defaultdict(list)
    for before, line in zip([None, *worded], worded, strict=False):
        continues = before is not None and before.place == line.place and line.floor >= line.place.depth
        if _could_be_title(line) and not (continues and before and shape_of(before) == shape_of(line)):
            shapes[shape_of(line)].append(line)
    signed = _signed_titles(list(shapes.values()), bylines)
    bare = _bare_titles(shapes)
    if not any(_ANNOUNCEMENT.search(line.text) for line in worded if line.level):
        # An article's own subheadings and bullets are a small part of its words.
        least = sum(line.words for line in worded) / 4
        bare = bare if sum(line.words for line in bare) >= least else set()
    # A box of three award winners with their authors does not hide a long list without any.
    return signed | bare if not signed or len(bare) >= max(10, 3 * len(signed)) else signed


def _could_be_title(line: TextLine) -> bool:
    return (
        line.words <= 40
        and line.place.tag != "th"
        and any(map(str.isalpha, line.text))
        and not _NO_TITLE.fullmatch(line.text)
        and not NO_PAPERS_BELOW.fullmatch(line.text)
    )


def signs(line: TextLine, title: TextLine) -> bool:
    is_set_apart = shape_of(line) != shape_of(title) or line.floor >= title.place.depth
    return (
        line.floor >= title.place.record_depth
        and not 0 < line.level <= title.level
        and bool(line.names if is_set_apart else line.is_surely_people)
    )


def _signed_titles(shapes: list[list[TextLine]], bylines: dict[TextLine, TextLine]) -> set[TextLine]:
    """The lines of each shape that names mostly follow. Beside the likeliest shape, they must be sure."""
    ranked = []
    for members in shapes:
        voters = [line for line in members if not line.is_surely_people]
        signed = [line for line in voters if line in bylines and _is_worded_as_title(line, bylines[line])]
        rivals = {line for line in members if line.words > 3 or line in bylines or line.names}
        if signed and 2 * len(signed) >= len(rivals - {bylines[line] for line in signed}):
            sure = sum(bylines[line].is_surely_people for line in signed)
            ranked.append((len(signed), sure, sum(line.words for line in signed), members))
    ranked.sort(key=lambda each: each[:3], reverse=True)
    titles: set[TextLine] = set()
    taken: set[TextLine] = set()
    for count, sure, _, members in ranked:
        if titles and 2 * sure < count:
            continue
        for line in members:
            if line in taken or (line in bylines and bylines[line] in titles):
                continue
            if line in bylines:
                titles.add(line)
                taken.add(bylines[line])
            elif _stands_alone(line) or (line.style.href and not line.is_surely_people):
                titles.add(line)
    return titles


def _is_worded_as_title(line: TextLine, byline: TextLine) -> bool:
    if line.words <= 4 and INSTITUTION.search(line.text.replace("AI", "")):
        return False
    if line.is_prose and not (line.style.bold or line.style.href or line.level or line.place.column):
        return byline.is_surely_people and not _SITE_TALK.search(line.text)
    return byline.is_surely_people or not (
        line.names or line.level == 1 or line.words == 1 or _SITE_TALK.search(line.text)
    )


def _stands_alone(line: TextLine) -> bool:
    """Whether it reads as a title with no authors to say so."""
    return (
        line.words >= (5 if line.level and not line.style.href else 3)
        and line.level != 1
        and not (line.names or _SITE_TALK.search(line.text))
        and not (line.is_prose and not line.style.href)
        and not (INSTITUTION.search(line.text.replace("AI", "")) and line.words < 7)
    )


def _bare_titles(shapes: dict[Shape, list[TextLine]]) -> set[TextLine]:
    """The longest list, column or run of headings that is mostly titles."""
    lists: dict[tuple[str, int], set[TextLine]] = defaultdict(set)
    for (tag, column, is_bold, is_link, role), members in shapes.items():
        is_listed = tag in ("li", "td", "dt") or members[0].level or role == "title"
        titles = [line for line in members if _stands_alone(line)]
        if not (is_listed or ((is_bold or is_link) and len(titles) > 2)):
            continue
        if len(titles) >= 10 and len(titles) >= 0.8 * len(members):  # Such a list vouches for its odd ones.
            titles = [line for line in members if not line.is_surely_people]
        if 2 * len(titles) >= len(members):
            lists[tag, column].update(titles)
    return max(lists.values(), key=lambda titles: sum(line.words for line in titles), default=set())
