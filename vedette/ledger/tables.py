"""The ledger's tables. Change them only together with a migration. Times are ISO 8601 text in UTC."""

from sqlmodel import Field, SQLModel


class BodyRow(SQLModel, table=True):
    """Bytes as they were fetched or read, compressed with zlib."""

    __tablename__ = "body"
    hash: str = Field(primary_key=True)
    data: bytes


class RunRow(SQLModel, table=True):
    __tablename__ = "run"
    id: int | None = Field(default=None, primary_key=True)
    trigger: str
    started: str
    finished: str | None = None


class PollRow(SQLModel, table=True):
    """How one source fared in one run."""

    __tablename__ = "poll"
    id: int | None = Field(default=None, primary_key=True)
    run_id: int = Field(foreign_key="run.id")
    source_id: str = Field(index=True)
    finished: str
    outcome: str
    new: int
    revised: int
    unchanged: int
    rejected: int
    error: str | None = None
    succeeded: bool = False
    waiting: int = 0
    remarks: str = "[]"
    not_before: str | None = None


class ObservationRow(SQLModel, table=True):
    __tablename__ = "observation"
    id: int | None = Field(default=None, primary_key=True)
    evidence_id: str = Field(index=True)
    source_id: str
    run_id: int = Field(foreign_key="run.id")
    body_hash: str = Field(foreign_key="body.hash")
    seen: str
    content_hash: str
    fingerprint: str  # Of every field, whether it carries meaning or not
    stands: bool  # On arrival it became its provider's standing text
    revision: int | None = None  # None if it never was the current text
    title: str
    text: str
    details: str  # The other fields of the Observation, as JSON


class ReadingRow(SQLModel, table=True):
    __tablename__ = "reading"
    observation_id: int = Field(primary_key=True, foreign_key="observation.id")
    judge: str = Field(primary_key=True)
    reading: str


class DecisionRow(SQLModel, table=True):
    __tablename__ = "decision"
    id: int | None = Field(default=None, primary_key=True)
    evidence_id: str
    judge: str
    decided: str
    relevant: bool
    promoted: bool
    decision: str


class EvidenceRow(SQLModel, table=True):
    """Points at a document's current observation and decision. Derived, and so updated in place."""

    __tablename__ = "evidence"
    id: str = Field(primary_key=True)
    observation_id: int = Field(foreign_key="observation.id", index=True)
    decision_id: int | None = Field(default=None, foreign_key="decision.id")
    identifiers: str
    published: str | None = None
    first_seen: str
    beside: str | None = None  # Of an advisory or paper: the ids of other providers' standing observations
    former_titles: str | None = None  # Of a paper


class ReviewRow(SQLModel, table=True):
    """A person's word on a document, or on two. The hashes pin the texts that they saw."""

    __tablename__ = "review"
    id: int | None = Field(default=None, primary_key=True)
    kind: str
    evidence_id: str
    content_hash: str
    other_id: str | None = None
    other_hash: str | None = None
    note: str | None = None
    made: str


class RecheckRow(SQLModel, table=True):
    """How often a work has been looked up, and when last. A try that failed does not count."""

    __tablename__ = "recheck"
    work: str = Field(primary_key=True)
    checks: int
    checked: str | None = None
    tried: str


class NameRow(SQLModel, table=True):
    """Every name under which a document was ever seen."""

    __tablename__ = "name"
    key: str = Field(primary_key=True)
    evidence_id: str = Field(primary_key=True)


class TraceRow(SQLModel, table=True):
    """What recognises a page when it turns up under another address."""

    __tablename__ = "trace"
    key: str = Field(primary_key=True)
    evidence_id: str


class ForecastRow(SQLModel, table=True):
    """An EPSS score."""

    __tablename__ = "forecast"
    cve: str = Field(primary_key=True)
    day: str = Field(primary_key=True)
    probability: float
    percentile: float


class CheckpointRow(SQLModel, table=True):
    """How far a source or a stage has come, as JSON."""

    __tablename__ = "checkpoint"
    key: str = Field(primary_key=True)
    state: str
