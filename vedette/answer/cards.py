"""One work as a card. Every line is a template, a stored fact or a quote."""

from dataclasses import asdict, dataclass

from vedette.schema.incident import CapabilityPath, Part
from vedette.schema.judgement import Candidate, Decision, IntelligenceObject
from vedette.schema.observation import Evidence, Forecast
from vedette.schema.vocabulary import Depth, Form, Promotion, Status

_STATUS_WORDS = {
    Status.PEER_REVIEWED: "peer-reviewed",
    Status.WORKSHOP: "workshop paper",
    Status.FIRST_PARTY: "first-party report",
    Status.INDEPENDENT: "independent research",
    Status.COMMUNITY: "community list",
    Status.UNKNOWN: "status unknown",
}
_DEPTH_WORDS = {Depth.ABSTRACT: "abstract only", Depth.TEASER: "feed summary only", Depth.TITLE: "title only"}


@dataclass(frozen=True)
class Card:
    candidate: Candidate
    intelligence: IntelligenceObject
    summary: str | None
    forecast: Forecast | None = None

    @classmethod
    def of(cls, lead: Evidence, decision: Decision) -> "Card | None":
        """None unless this is the lead document of a relevant work."""
        if not (decision.candidate and decision.intelligence):
            return None
        summary = lead.current.text if lead.current.depth == Depth.SUMMARY else None
        return cls(decision.candidate, decision.intelligence, summary)

    @property
    def needs_action(self) -> bool:
        """Promoted, and names a package that someone may be running."""
        return self.candidate.promoted and bool(self.intelligence.affected_version)

    @property
    def flag(self) -> str:
        return "ACT" if self.needs_action else "KNOW"

    def provenance(self) -> str:
        card, record = self.candidate, self.intelligence
        status = _STATUS_WORDS.get(card.evidence_status, card.evidence_status.value)
        if card.evidence_status == Status.PREPRINT and card.source_item.startswith("arxiv:"):
            status = "arXiv preprint"
        # A venue that turned a paper down lends it nothing.
        place = (
            record.venue if card.evidence_status in (Status.PEER_REVIEWED, Status.WORKSHOP) else record.vendor
        )
        is_entry = (card.source_class, card.depth) == (Form.ADVISORY, Depth.TEASER)
        depth = "KEV entry only" if is_entry else _DEPTH_WORDS.get(card.depth)
        standing = ", ".join(filter(None, ("RETRACTED" * record.retracted, status, place, depth)))
        version = f" v{record.paper_revision}" if record.paper_revision else ""
        revision = f" (revision {card.revision})" if card.revision > 1 else ""
        return " | ".join(
            (standing, card.date.told() if card.date else "undated", f"{card.source_item}{version}{revision}")
        )

    def lines(self) -> list[tuple[str, str]]:
        card, record = self.candidate, self.intelligence
        news = card.what_is_new
        is_flaw = bool(record.affected_version)
        lines = [
            *(("Notice", each) for each in record.notices),
            ("Before", card.what_previous_assumption_changed),
            ("Now", news.value if news and card.promoted else None),
            ("Path", record.attack_chain and outline(record.attack_chain)),
            ("Affects", "; ".join(record.affected_version)),
            (
                "Model",
                record.model_version and f"{record.model_version}; its results hold for no other version",
            ),
            ("Severity", self._severity()),
            ("EPSS", self.forecast and str(self.forecast)),
            ("Fix", is_flaw and self._fix()),
            *self._grounds(),
            ("Closest", None if card.relations or is_flaw else card.related_existing_claim),
            ("Unknown", self._unknown()),
        ]
        return [(label, text) for label, text in lines if text]

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.candidate.source_item,
            "promoted": self.candidate.promoted,
            "needs_action": self.needs_action,
            "retracted": self.intelligence.retracted,
            "notices": list(self.intelligence.notices),
            "vedette_summary": self.summary,
            "epss": self.forecast and asdict(self.forecast),
            **self.candidate.model_dump(mode="json"),
        }

    def _fix(self) -> str:
        """Some databases give a fix only in prose, so an empty field does not mean that there is none."""
        record = self.intelligence
        said = f'"{record.remediation.quote}"' if record.remediation and not self.summary else None
        return "; ".join(record.patched_version) or said or "No fixed version is listed"

    def _severity(self) -> str | None:
        scores = ", ".join(map(str, self.intelligence.disagreeing_scores))
        return (
            f"{self.intelligence.severity} (scores disagree: {scores})"
            if scores
            else self.intelligence.severity
        )

    def _grounds(self) -> list[tuple[str, str]]:
        """The baseline's words are Vedette's own, and never shown as a quote."""
        if self.summary:
            return [("Summary", f"{self.summary} (Vedette summary)")]
        card = self.candidate
        labels: dict[str, str] = {}
        needs = self.intelligence.precondition
        for label, cited in (("quote:", card.what_is_new), ("Result", card.key_result), ("Needs", needs)):
            if cited and not (cited.quote == card.title and self.intelligence.exploited_since):
                labels.setdefault(cited.quote, label)
        return [(label, f'"{quote}"') for quote, label in labels.items()]

    def _unknown(self) -> str | None:
        card = self.candidate
        if card.reason == Promotion.DEFENSE_BROKEN:
            return "whether anyone has reproduced it"
        if card.reason == Promotion.NEW_CONTROL and not self.intelligence.adaptive_attack:
            return "whether an adaptive attacker was tested"
        if card.source_class == Form.ADVISORY and card.reason == Promotion.NEW_ATTACK_SURFACE:
            return "whether it has been exploited"
        return None


def outline(path: CapabilityPath) -> str:
    """The steps on one line. Effects are listed side by side, since they may branch."""
    route = [step.name for step in path.steps if step.part != Part.SIDE_EFFECT]
    effects = [
        step.name + " (possible)" * step.possible for step in path.steps if step.part == Part.SIDE_EFFECT
    ]
    return " > ".join([*route, ", ".join(effects)])
