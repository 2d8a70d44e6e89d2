"""The shape of the graph. Tables, constraints, writes and the reference page all derive from it."""

from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from vedette.schema.incident import Part

PropertyType = Literal["STRING", "STRING[]", "INT64", "DOUBLE", "BOOLEAN"]
Properties = dict[str, PropertyType]


@dataclass(frozen=True)
class NodeShape:
    label: str
    meaning: str
    properties: Properties


@dataclass(frozen=True)
class EdgeShape:
    type: str
    ends: tuple[tuple[str, str], ...]
    properties: Properties = field(default_factory=dict)


def _strings(names: str) -> Properties:
    return dict.fromkeys(names.split(), "STRING")


def _node(label: str, meaning: str, strings: str = "", **typed: PropertyType) -> NodeShape:
    return NodeShape(label, meaning, _strings(f"id name {strings}") | typed)


def _ends(sources: str, targets: str) -> tuple[tuple[str, str], ...]:
    return tuple(product(sources.split(), targets.split()))


def _inferred(
    name: str, ends: tuple[tuple[str, str], ...], strings: str = "", **typed: PropertyType
) -> EdgeShape:
    provenance = _strings("evidence_id date quote") | {"revision": "INT64", "from_summary": "BOOLEAN"}
    return EdgeShape(name, ends, _strings(strings) | typed | provenance)  # type: ignore[arg-type]


_PATH = " ".join(Part)
_PATH_MEANINGS = {
    Part.CONTEXT: "Untrusted input that the agent read",
    Part.AGENT: "The agent or agent software of one incident",
    Part.TOOL: "A tool or MCP server that it invoked",
    Part.IDENTITY: "The identity that it acted as",
    Part.SANDBOX: "Where it executed",
    Part.MEMORY: "State that it read or wrote",
    Part.NETWORK: "A network that it reached",
    Part.SIDE_EFFECT: "What it caused",
}

NODES = {
    shape.label: shape
    for shape in (
        _node(
            "Evidence",
            "One relevant document",
            "title evidence_status form depth url venue date model",
            revision="INT64",
            withdrawn="BOOLEAN",
            identifiers="STRING[]",
            families="STRING[]",
        ),
        _node("Insight", "A promoted work", "reason rule evidence_status date", families="STRING[]"),
        _node("RiskFamily", "One of the 11 risk families", "domain"),
        _node(
            "RiskTechnique", "A catalogue technique, or a named attack", "family atlas owasp introduced_by"
        ),
        _node("Control", "A catalogue control, or a named defense", "layer seam atlas introduced_by"),
        _node("Benchmark", "A named benchmark", "introduced_by"),
        _node("Object", "A catalogue object, or a package keyed by its package URL", "kind ecosystem"),
        _node("Incident", "A disclosed flaw or an intrusion", "kind date severity", exploited="BOOLEAN"),
        _node("Claim", "The main claim of a work", "evidence_id", revision="INT64", from_summary="BOOLEAN"),
        _node("TaxonomyEntry", "An ATLAS or OWASP code", "taxonomy"),
        *(_node(part.value, meaning, "kind incident_id") for part, meaning in _PATH_MEANINGS.items()),
    )
}

EDGES = {
    shape.type: shape
    for shape in (
        _inferred("AFFECTS", _ends("RiskTechnique Incident", "Object"), "versions fixed"),
        _inferred(
            "MITIGATES",
            _ends("Control", "RiskTechnique"),
            "mitigation_layer evaluation_condition residual_risk",
        ),
        _inferred("BYPASSES", _ends("RiskTechnique", "Control"), "attacker_access result"),
        _inferred("VARIANT_OF", (("RiskTechnique", "RiskTechnique"), ("Control", "Control"))),
        EdgeShape("MAPS_TO", _ends("RiskTechnique Control", "TaxonomyEntry")),
        EdgeShape("IN_FAMILY", _ends("RiskTechnique Incident", "RiskFamily")),
        EdgeShape("SAME_WORK_AS", _ends("Evidence", "Evidence"), {"basis": "STRING", "confidence": "DOUBLE"}),
        _inferred("DESCRIBES", _ends("Evidence", "RiskTechnique Control Benchmark Incident")),
        EdgeShape("ASSERTS", _ends("Evidence", "Claim")),
        *(_inferred(name, _ends("Claim", "Claim")) for name in ("SUPPORTS", "CONTRADICTS", "EXTENDS")),
        _inferred("ABOUT", _ends("Claim", "RiskTechnique Control")),
        EdgeShape("BASED_ON", _ends("Insight", "Evidence")),
        _inferred("EVALUATES", _ends("Benchmark", "RiskTechnique Control")),
        _inferred("USES", _ends("Incident", "RiskTechnique")),
        _inferred("INVOLVES", _ends("Incident", "Agent")),
        _inferred("READS", _ends("Agent", "Context Memory")),
        _inferred("WRITES", _ends("Agent", "Memory")),
        _inferred("INVOKES", _ends("Agent", "Tool")),
        _inferred("ACTS_AS", _ends("Agent", "Identity")),
        _inferred("EXECUTES_IN", _ends("Agent", "Sandbox")),
        _inferred("REACHES", _ends("Agent", "Network")),
        _inferred("DELEGATES_TO", _ends("Agent", "Agent")),
        _inferred("CAUSES", _ends("Agent", "SideEffect")),
        _inferred("LEADS_TO", _ends(_PATH, _PATH), "precondition certainty", order="INT64"),
        _inferred("BLOCKS", _ends("Control", _PATH), "seam basis"),
    )
}
