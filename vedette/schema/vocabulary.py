"""Closed vocabularies. Their values are public: add to them, never rename."""

from enum import StrEnum
from functools import cached_property


class Domain(StrEnum):
    MODEL_DATA = "model_data"
    AGENT_APPLICATION = "agent_application"


class Family(StrEnum):
    TRAINING_INTEGRITY = "training_integrity"
    MODEL_ARTIFACT_INTEGRITY = "model_artifact_integrity"
    INFERENCE_ALIGNMENT = "inference_alignment"
    CONFIDENTIALITY_PRIVACY = "confidentiality_privacy"
    RETRIEVAL_EMBEDDING = "retrieval_embedding"
    GOAL_CONTEXT_HIJACK = "goal_context_hijack"
    TOOL_ACTION_MISUSE = "tool_action_misuse"
    IDENTITY_PRIVILEGE_ABUSE = "identity_privilege_abuse"
    EXECUTION_BOUNDARY_FAILURE = "execution_boundary_failure"
    MEMORY_STATE_POISONING = "memory_state_poisoning"
    INTER_AGENT_TRUST = "inter_agent_trust"

    @property
    def label(self) -> str:
        return _FAMILIES[self][0]

    @property
    def domain(self) -> Domain:
        return _FAMILIES[self][1]


_FAMILIES = {
    Family.TRAINING_INTEGRITY: ("Training / Fine-tuning Integrity", Domain.MODEL_DATA),
    Family.MODEL_ARTIFACT_INTEGRITY: ("Model Artifact Integrity", Domain.MODEL_DATA),
    Family.INFERENCE_ALIGNMENT: ("Inference / Alignment Integrity", Domain.MODEL_DATA),
    Family.CONFIDENTIALITY_PRIVACY: ("Confidentiality / Privacy", Domain.MODEL_DATA),
    Family.RETRIEVAL_EMBEDDING: ("Retrieval / Embedding Integrity", Domain.MODEL_DATA),
    Family.GOAL_CONTEXT_HIJACK: ("Goal / Context Hijack", Domain.AGENT_APPLICATION),
    Family.TOOL_ACTION_MISUSE: ("Tool / Action Misuse", Domain.AGENT_APPLICATION),
    Family.IDENTITY_PRIVILEGE_ABUSE: ("Identity / Privilege Abuse", Domain.AGENT_APPLICATION),
    Family.EXECUTION_BOUNDARY_FAILURE: ("Execution Boundary Failure", Domain.AGENT_APPLICATION),
    Family.MEMORY_STATE_POISONING: ("Memory / State Poisoning", Domain.AGENT_APPLICATION),
    Family.INTER_AGENT_TRUST: ("Inter-Agent / Workflow Trust", Domain.AGENT_APPLICATION),
}


class Status(StrEnum):
    """Evidence status, strongest first. It comes from where a text was found."""

    PEER_REVIEWED = "peer_reviewed"
    ADVISORY = "advisory"
    WORKSHOP = "workshop"
    FIRST_PARTY = "first_party"
    INDEPENDENT = "independent"
    PREPRINT = "preprint"
    TAXONOMY = "taxonomy"
    COMMUNITY = "community"
    UNKNOWN = "unknown"

    @cached_property
    def rank(self) -> int:
        return list(Status).index(self)


REVIEWED = (Status.PEER_REVIEWED, Status.WORKSHOP)


class Lane(StrEnum):
    ACADEMIC = "academic"
    FRONTIER_LAB = "frontier_lab"
    CHINA_LAB = "china_lab"
    PLATFORM = "platform"
    INDEPENDENT = "independent"
    TAXONOMY = "taxonomy"
    ADVISORY = "advisory"
    CURATION = "curation"

    @property
    def status(self) -> Status:
        return _LANES[self][0]

    @property
    def product_category(self) -> str:
        return _LANES[self][1]


_LANES = {
    Lane.ACADEMIC: (Status.PREPRINT, "academic"),
    Lane.FRONTIER_LAB: (Status.FIRST_PARTY, "vendor"),
    Lane.CHINA_LAB: (Status.FIRST_PARTY, "vendor"),
    Lane.PLATFORM: (Status.FIRST_PARTY, "vendor"),
    Lane.INDEPENDENT: (Status.INDEPENDENT, "independent"),
    Lane.TAXONOMY: (Status.TAXONOMY, "independent"),
    Lane.ADVISORY: (Status.ADVISORY, "advisory"),
    Lane.CURATION: (Status.COMMUNITY, "independent"),
}


class Promotion(StrEnum):
    """The eight reasons to promote a work."""

    NEW_ATTACK_SURFACE = "new_attack_surface"
    CAPABILITY_SHIFT = "capability_shift"
    OBSERVED_IN_PRODUCTION = "observed_in_production"
    DEFENSE_BROKEN = "defense_broken"
    NEW_CONTROL = "new_control"
    RESIDUAL_RISK_CHANGED = "residual_risk_changed"
    NEW_BENCHMARK_OR_TELEMETRY = "new_benchmark_or_telemetry"
    SCHEMA_CHANGE = "schema_change"


class Refusal(StrEnum):
    """The reasons not to."""

    OFF_TOPIC = "off_topic"
    PRODUCT_RELEASE = "product_release"
    OPINION = "opinion"
    REPEAT = "repeat"
    INCREMENTAL = "incremental"
    SURVEY = "survey"


class Form(StrEnum):
    PAPER = "paper"
    ADVISORY = "advisory"
    ARTICLE = "article"


class Depth(StrEnum):
    """How much of a document is held, best first."""

    FULL = "full"
    ABSTRACT = "abstract"
    SUMMARY = "summary"  # Vedette's own words, from the baseline
    TEASER = "teaser"
    TITLE = "title"

    @cached_property
    def rank(self) -> int:
        return list(Depth).index(self)


class Kind(StrEnum):
    """What a work contributes."""

    ATTACK = "attack"
    DEFENSE = "defense"
    MEASUREMENT = "measurement"
    INCIDENT = "incident"
    CAPABILITY = "capability"
    DESIGN = "design"


class Seam(StrEnum):
    """Where a control outside the model is enforced."""

    CONTEXT_GATE = "context_gate"
    CAPABILITY_BROKER = "capability_broker"
    IDENTITY_BROKER = "identity_broker"
    EXECUTION_SANDBOX = "execution_sandbox"
    NETWORK_GATEWAY = "network_gateway"
    MEMORY_STORE = "memory_store"
    SIDE_EFFECT_GATE = "side_effect_gate"
    AUDIT_TELEMETRY = "audit_telemetry"


class Outcome(StrEnum):
    OK = "ok"
    EMPTY = "empty"
    PARTIAL = "partial"
    THROTTLED = "throttled"
    BLOCKED = "blocked"
    FAILED = "failed"
    SKIPPED = "skipped"

    @property
    def is_failure(self) -> bool:
        return self in (Outcome.THROTTLED, Outcome.BLOCKED, Outcome.FAILED)

    @property
    def is_shortfall(self) -> bool:
        return self.is_failure or self == Outcome.PARTIAL


_PROVIDERS = {
    "arxiv": "arXiv",
    "proceedings": "the venue's list of accepted papers",
    "crossref": "Crossref",
    "openreview": "OpenReview",
    "openreview-import": "a copy on OpenReview",
    "dblp": "DBLP",
    "openalex": "OpenAlex",
    "semanticscholar": "Semantic Scholar",
    "baseline": "Vedette's baseline",
    "web": "a web search",
    "curation": "a community list",
}


def provider_name(provider: str) -> str:
    kind = provider.partition(":")[0]
    return _PROVIDERS.get(kind, kind)
