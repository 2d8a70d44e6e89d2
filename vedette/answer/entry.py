"""One work as a row: what to cite, and a status with its grounds."""

from dataclasses import dataclass

from vedette.insight.identity import Work, origin
from vedette.insight.standing import basis, flag, is_retracted, notices, unconfirmed
from vedette.schema.observation import Evidence
from vedette.schema.venues import short_name
from vedette.schema.vocabulary import Family, Form, Status


@dataclass(frozen=True)
class Entry:
    work: Work
    found_in: tuple[str, ...] = ()
    held: bool = False
    families: tuple[Family, ...] = ()
    score: float = 0

    @property
    def id(self) -> str:
        return origin(self.work.members)

    @property
    def cited(self) -> Evidence:
        return self.work.strongest

    @property
    def title(self) -> str:
        """Some indexes cut a title at its colon."""
        own = self.cited.current.title
        return max(
            (each.title for each in self.cited.standing if each.title.startswith(f"{own}:")), default=own
        )

    @property
    def authors(self) -> tuple[str, ...]:
        return next(filter(None, (each.current.authors for each in (self.cited, *self.work.members))), ())

    @property
    def venue(self) -> str | None:
        return appeared_at(self.cited)

    @property
    def year(self) -> int | None:
        return self.cited.year or (self.work.date.day.year if self.work.date else None)

    @property
    def url(self) -> str | None:
        return next(filter(None, (each.current.url for each in (self.cited, *self.work.members))), None)

    @property
    def flag(self) -> str | None:
        return "retracted" if is_retracted(self.work) else flag(self.cited)

    def named(self, scheme: str) -> str | None:
        """Its arXiv id or DOI. The DOI is that of the version cited."""
        members = (self.cited,) if scheme == "doi" else self.work.members
        return next((each.id.partition(":")[2] for each in members if each.id.startswith(f"{scheme}:")), None)

    def as_json(self) -> dict[str, object]:
        names = {name for member in self.work.members for name in (member.id, *member.identifiers)}
        return {
            "id": self.id,
            "title": self.title,
            "evidence_status": self.work.status.value,
            "status_basis": basis(self.cited),
            "withdrawn": self.flag is not None,
            "retracted": self.flag == "retracted",
            "notices": list(notices(self.work)),
            "unconfirmed": unconfirmed(self.work),
            "venue": self.venue,
            "year": self.year,
            "authors": list(self.authors),
            "doi": self.named("doi"),
            "arxiv": self.named("arxiv"),
            "url": self.url,
            "identifiers": sorted(names - {self.id}),
            "same_work_as": sorted({member.id for member in self.work.members} - {self.id}),
            "families": [family.value for family in self.families],
            "providers": list(self.found_in),
            "held": self.held,
            "score": round(self.score, 5),
        }


def appeared_at(document: Evidence) -> str | None:
    """A venue that only received a paper, or turned it down, lends it nothing."""
    current = document.current
    if current.form != Form.PAPER or not current.venue:
        return current.venue
    return None if current.status == Status.PREPRINT else short_name(current.venue)
