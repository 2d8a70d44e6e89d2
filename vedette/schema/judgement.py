"""What Vedette concludes: about one text, and about one work among all the others."""

import datetime
from typing import Literal

from pydantic import Field

from vedette.schema.dates import Dated
from vedette.schema.incident import CapabilityPath
from vedette.schema.value import Cited, Value
from vedette.schema.vocabulary import Depth, Domain, Family, Form, Kind, Lane, Promotion, Refusal, Status

JoinBasis = Literal["identifier", "alias", "title", "text", "similarity", "review"]


class Link(Value):
    """A stated relation between two entries of the catalogue."""

    source: str
    target: str
    quote: str


class Method(Value):
    """An attack, defense or benchmark that a work introduces under its own name."""

    name: str
    kind: Kind
    quote: str
    variant_of: Cited | None = None
    techniques: tuple[Cited, ...] = ()  # What it carries out, counters or measures


class Reading(Value):
    """All that one observation says, read on its own. Catalogue entries are named by slug."""

    relevant: bool = False
    confidence: float = 0.0
    families: tuple[Family, ...] = ()
    kind: Kind | None = None
    method: Method | None = None
    techniques: tuple[Cited, ...] = ()
    controls: tuple[Cited, ...] = ()
    objects: tuple[Cited, ...] = ()
    affects: tuple[Link, ...] = ()
    mitigates: tuple[Link, ...] = ()
    cues: dict[str, Cited] = Field(default_factory=dict)
    bypass_claims: tuple[str, ...] = ()
    path: CapabilityPath | None = None


class Join(Value):
    """Why two documents are one work."""

    other: str
    basis: JoinBasis
    confidence: float
    why: str = ""


class Bypass(Value):
    """A named defense, introduced by an earlier work, that this one says it gets past."""

    work: str
    name: str
    quote: str
    technique: str | None = None  # The catalogue technique that does it


class Relation(Value):
    type: Literal["supports", "contradicts", "extends"]
    to: str
    quote: str


class IntelligenceObject(Value):
    """The uniform record of one work. A field that its text does not state is None or empty."""

    risk_family: tuple[Family, ...] = ()
    technique: tuple[Cited, ...] = ()
    affected_object: tuple[Cited, ...] = ()
    lifecycle_stage: Cited | None = None
    precondition: Cited | None = None
    attack_mechanism: Cited | None = None
    impact: Cited | None = None
    threat_model: Cited | None = None

    evidence: tuple[str, ...]
    reproduction: Cited | None = None
    benchmark: Cited | None = None
    mitigation: tuple[Cited, ...] = ()
    mitigation_layer: Cited | None = None
    evaluation_condition: Cited | None = None
    adaptive_attack: Cited | None = None
    known_bypass: Cited | None = None
    residual_risk: Cited | None = None

    source_id: str
    product_source_category: str | None = None
    source_role: Lane | None = None
    evidence_maturity: Status
    venue: str | None = None
    vendor: str | None = None
    publication_or_disclosure_date: Dated | None = None
    revision: int

    # Papers
    claim: Cited | None = None
    relations: tuple[Relation, ...] = ()
    paper_revision: int | None = None
    retracted: bool = False
    notices: tuple[str, ...] = ()  # Of corrections and retractions

    # System and model cards
    model_version: str | None = None

    # Incidents and advisories
    severity: str | None = None
    disagreeing_scores: tuple[float, ...] = ()  # CVSS base scores, where they fall in different bands
    exploited_since: datetime.date | None = None
    affected_version: tuple[str, ...] = ()
    patched_version: tuple[str, ...] = ()
    attack_chain: CapabilityPath | None = None
    remediation: Cited | None = None


class Candidate(Value):
    """An Insight Candidate. Its quotes are from `source_item`, at `revision` and `content_hash`."""

    source_item: str
    title: str
    source_class: Form
    canonical_url: str | None = None
    revision: int
    content_hash: str
    depth: Depth
    date: Dated | None = None
    risk_domain: Domain | None = None
    risk_family: tuple[Family, ...] = ()
    affected_object: tuple[Cited, ...] = ()
    what_is_new: Cited | None = None
    what_previous_assumption_changed: str | None = None
    kind: Kind | None = None
    threat_model_or_operational_context: Cited | None = None
    key_result: Cited | None = None
    related_existing_claim: str | None = None
    relations: tuple[Relation, ...] = ()
    new_relation_or_schema_needed: Cited | None = None
    evidence_status: Status
    confidence: float

    reason: Promotion | Refusal
    rule: str
    importance: float = 0.0

    @property
    def promoted(self) -> bool:
        return isinstance(self.reason, Promotion)


class Decision(Value):
    """Where one document stands. The lead document of a relevant work carries its card."""

    work: str
    same_work_as: tuple[str, ...] = ()
    joins: tuple[Join, ...] = ()
    doubts: tuple[Join, ...] = ()  # Suggestions for review, which join nothing
    relevant: bool = False
    families: tuple[Family, ...] = ()
    reason: Promotion | Refusal = Refusal.OFF_TOPIC
    bypasses: tuple[Bypass, ...] = ()
    candidate: Candidate | None = None
    intelligence: IntelligenceObject | None = None

    @property
    def promoted(self) -> bool:
        return isinstance(self.reason, Promotion)
