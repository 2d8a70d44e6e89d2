"""Venues: one short name for the many that indexes give each, and which are workshops."""

import re
from functools import lru_cache

from vedette.schema.text import meaning

# The first match wins, so a name that contains another comes before it.
_NAMES = {
    "EuroS&P": r"euro ?s ?(?:&|and)? ?p|european symposium on security (?:and|&) privacy",
    "AsiaCCS": r"asia ?ccs|asia conference on computer and communications security",
    "USENIX Security": r"usenix ?sec(?:urity)?|uss|^usenix$",
    "IEEE S&P": r"(?:ieee )?s ?& ?p|^(?:ieee )?sp$|ieee sp|^oakland$|symposium on security (?:and|&) privacy",
    "ACM CCS": r"ccs|conference on computer and communications security",
    "NDSS": r"ndss|network and distributed systems? security",
    "SaTML": r"satml|secure and trustworthy machine learning",
    "RAID": r"raid|research in attacks, intrusions,? and defenses",
    "ACSAC": r"acsac|annual computer security applications conference",
    "ESORICS": r"esorics|european symposium on research in computer security",
    "TDSC": r"tdsc|trans(?:actions on|\.) dependable (?:and )?secur\w*\.? comput\w*",
    "TIFS": r"tifs|trans(?:actions on|\.) inf\w*\.? forensics (?:and )?secur\w*",
    "TOSEM": r"tosem|trans(?:actions on|\.) softw\w*\.? eng\w*\.? (?:and )?methodol\w*",
    "TSE": r"tse|trans(?:actions on|\.) software eng\w*",
    "TMLR": r"tmlr|trans(?:actions on|\.) mach\w*\.? learn\w*\.? res\w*",
    "NeurIPS": r"neurips|nips|neural information processing systems",
    "ICML": r"icml|international conference on machine learning(?! and| for| tech| &)",
    "ICLR": r"iclr|international conference on learning representations",
    "COLM": r"colm|conference on language modeling",
    "AAAI": r"aaai(?!/)",
    "IJCAI": r"ijcai|international joint conference on artificial intelligence",
    "NAACL": r"naacl|(?:north american|americas) chapter of the association for computational linguistics",
    "EACL": r"eacl|european chapter of the association for computational linguistics",
    "EMNLP": r"emnlp|empirical methods in natural language processing",
    "ACL": r"acl|annual meeting of the association for computational linguistics",
    "COLING": r"coling|international conference on computational linguistics",
    "CVPR": r"cvpr|conference on computer vision and pattern recognition",
    "ICCV": r"iccv|cvf international conference on computer vision",
    "ECCV": r"eccv|european conference on computer vision",
    "WACV": r"wacv|winter conference on applications of computer vision",
    "WWW": r"www(?!\.)|web conference",
}
_FULL_NAMES = {
    "USENIX Security": "USENIX Security Symposium",
    "IEEE S&P": "IEEE Symposium on Security and Privacy",
    "ACM CCS": "Conference on Computer and Communications Security",
    "NDSS": "Network and Distributed System Security Symposium",
    "RAID": "International Symposium on Research in Attacks, Intrusions and Defenses",
    "TDSC": "IEEE Transactions on Dependable and Secure Computing",
    "TIFS": "IEEE Transactions on Information Forensics and Security",
    "TOSEM": "ACM Transactions on Software Engineering and Methodology",
    "TSE": "IEEE Transactions on Software Engineering",
    "NeurIPS": "Neural Information Processing Systems",
    "ICML": "International Conference on Machine Learning",
    "ICLR": "International Conference on Learning Representations",
    "EMNLP": "Conference on Empirical Methods in Natural Language Processing",
    "ACL": "Annual Meeting of the Association for Computational Linguistics",
}
_FRAME = frozenset(
    """acm advances and annual artificial association benchmarks cc computational conference cvf datasets
    european findings for hlt human ieee in industry intelligence international joint language linguistics
    long main meeting nations of on papers proceedings short sigsac sp symposium technologies the
    track volume""".split()  # noqa: SIM905
)
_ORDINAL = re.compile(r"st|nd|rd|\w*th|\w+ty|first|second|third")
_PATTERNS = {name: re.compile(rf"(?<!\w)(?:{pattern})(?![a-z])", re.I) for name, pattern in _NAMES.items()}
# DBLP files workshops with conferences, and writes many as a bare acronym or as WORKSHOP@CONFERENCE.
_WORKSHOP = re.compile(
    r"workshop|\w@\w|\b(?:companion|adjunct|posters|extended abstracts|tiny ?papers|doctoral|student research"
    r"|aisec|woot|wpes|spw|euros&pw|cvprw|iccvw|wacvw|cset|ccsw|eurosec|hotos|hotnets|semeval|trustnlp"
    r"|blackboxnlp|ceur)\b",
    re.I,
)
_ARCHIVE = re.compile(
    r"\s*(?:\w*rxiv|corr|computing research repository|ssrn|zenodo|research square"
    r"|(?:iacr )?cryptol\w*\.? eprint)\b",
    re.I,
)
_SIDE_VOLUME = re.compile(
    r"tutorial abstracts|system demonstrations|\((?:demo|tutorial)\w*\)"
    r"|(?:competition|creative ai|blog ?posts?) track",
    re.I,
)
_SIDE_TRACK = re.compile(r"\W*(?:poster|demo|keynote|tutorial|panel)(?: abstract)?\s*[:–-]\s", re.I)


def named_in(text: str) -> list[str]:
    """The known venues that a text mentions."""
    return [name for name, pattern in _PATTERNS.items() if pattern.search(text)]


@lru_cache(maxsize=1024)
def short_name(venue: str) -> str:
    """Any other venue keeps its own name, and so does a workshop of a known one."""
    known = _known(venue)
    return known + " Findings" * ("findings" in venue.lower()) if known else venue


def _known(venue: str) -> str | None:
    """Many venues have a name that holds another's, so nothing else of meaning may be left over."""
    for name in named_in(venue):
        rest = re.findall(r"[^\W\d_]+", _PATTERNS[name].sub(" ", venue).lower())
        if all(word in _FRAME or _ORDINAL.fullmatch(word) for word in rest):
            return name
    return None


def full_name(venue: str) -> str:
    """As publishers write it, where the short name is not part of that."""
    return _FULL_NAMES.get(short_name(venue), venue)


def is_at(venue: str, wanted: str) -> bool:
    """By a known venue's name in any spelling; otherwise by the words of `wanted`."""
    if known := _known(wanted.strip()):
        return known == _known(venue) or (is_workshop(venue) and known in named_in(venue))
    return set(meaning(wanted).split()) <= set(meaning(f"{venue} {short_name(venue)}").split())


def is_archive(venue: str) -> bool:
    """A preprint server, which indexes often type as a journal."""
    return bool(_ARCHIVE.match(venue))


def is_workshop(venue: str) -> bool:
    return bool(_WORKSHOP.search(venue))


def is_side_volume(venue: str) -> bool:
    return bool(_SIDE_VOLUME.search(venue))


def is_side_track(title: str) -> bool:
    """Proceedings print posters and demonstrations among their papers, marked only so."""
    return bool(_SIDE_TRACK.match(title))
