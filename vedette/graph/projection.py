"""From the ledger's relevant works to nodes and edges. The same ledger always gives the same graph."""

from collections import defaultdict
from collections.abc import Iterable

from vedette.graph.engine import Graph, Node, Row
from vedette.graph.incidents import add_incident
from vedette.graph.provenance import stated_by
from vedette.insight.catalogue import catalogue
from vedette.insight.identity import origin
from vedette.ledger.evidence import Judged
from vedette.schema.judgement import Decision, Method, Reading
from vedette.schema.observation import Evidence
from vedette.schema.vocabulary import Family, Form, Kind, Promotion

_METHOD_LABELS = {Kind.ATTACK: "RiskTechnique", Kind.DEFENSE: "Control", Kind.MEASUREMENT: "Benchmark"}


def project(relevant: Iterable[Judged], readings: dict[int, Reading]) -> Graph:
    graph = Graph()
    _add_catalogue(graph)
    works: defaultdict[str, list[Evidence]] = defaultdict(list)
    leads = []
    for evidence, decision in relevant:
        _add_evidence(graph, evidence, decision)
        works[decision.work].append(evidence)
        if decision.candidate:
            leads.append((evidence, decision))
    for lead, decision in leads:
        # A withdrawn text stays as Evidence, but asserts nothing.
        if not lead.current.withdrawn:
            _add_work(graph, lead, works[lead.id], decision, readings[lead.observation_id])
    for lead, decision in leads:
        _add_bypasses(graph, lead, works, decision, readings[lead.observation_id])
    return graph


def _add_catalogue(graph: Graph) -> None:
    for family in Family:
        graph.node("RiskFamily", family.value, family.label, domain=family.domain)
    for slug, target in catalogue().objects.items():
        graph.node("Object", slug, target.name, kind=target.kind)
    for slug, control in catalogue().controls.items():
        graph.node("Control", slug, control.name, layer=control.layer, seam=control.seam, atlas=control.atlas)
    for slug, entry in catalogue().techniques.items():
        node = graph.node(
            "RiskTechnique", slug, entry.name, family=entry.family, atlas=entry.atlas, owasp=entry.owasp
        )
        graph.edge(node, "IN_FAMILY", ("RiskFamily", entry.family.value))
        if entry.variant_of:
            graph.edge(node, "VARIANT_OF", ("RiskTechnique", entry.variant_of))


def _add_evidence(graph: Graph, evidence: Evidence, decision: Decision) -> None:
    current = evidence.current
    node = graph.node(
        "Evidence",
        evidence.id,
        current.title,
        title=current.title,
        evidence_status=current.status,
        form=current.form,
        depth=current.depth,
        url=current.url,
        venue=current.venue,
        model=current.model,
        date=evidence.published and evidence.published.iso(),
        revision=evidence.revision,
        withdrawn=current.withdrawn,
        identifiers=list(evidence.identifiers),
        families=[family.value for family in decision.families],
    )
    for join in decision.joins:
        if evidence.id < join.other:
            graph.edge(
                node, "SAME_WORK_AS", ("Evidence", join.other), basis=join.basis, confidence=join.confidence
            )


def _add_work(
    graph: Graph, lead: Evidence, members: list[Evidence], decision: Decision, reading: Reading
) -> None:
    source: Node = ("Evidence", lead.id)
    for label, entries in (("RiskTechnique", reading.techniques), ("Control", reading.controls)):
        for entry in entries:
            graph.edge(source, "DESCRIBES", (label, entry.value), **stated_by(lead, entry.quote))
    for link in reading.affects:
        graph.edge(
            ("RiskTechnique", link.source), "AFFECTS", ("Object", link.target), **stated_by(lead, link.quote)
        )
    for link in reading.mitigates:
        properties = _mitigation(reading, catalogue().controls[link.source].layer) | stated_by(
            lead, link.quote
        )
        graph.edge(("Control", link.source), "MITIGATES", ("RiskTechnique", link.target), **properties)
    if reading.method:
        _add_method(graph, lead, members, reading, reading.method)
    is_event = lead.current.form == Form.ARTICLE and decision.reason == Promotion.OBSERVED_IN_PRODUCTION
    if lead.current.form == Form.ADVISORY or is_event:
        add_incident(graph, lead, members, decision, reading)
    _add_claim(graph, lead, decision, reading)
    _add_insight(graph, members, decision)


def _add_method(
    graph: Graph, lead: Evidence, members: list[Evidence], reading: Reading, method: Method
) -> None:
    label, parent = _METHOD_LABELS[method.kind], method.variant_of
    details: Row = {}
    if parent and method.kind == Kind.DEFENSE:
        details = catalogue().controls[parent.value].model_dump(include={"layer", "seam"})
    elif parent:
        details = {"family": catalogue().techniques[parent.value].family}
    node = graph.node(
        label, _method_id(members, method.name), method.name, introduced_by=origin(members), **details
    )
    graph.edge(("Evidence", lead.id), "DESCRIBES", node, **stated_by(lead, method.quote))
    if parent:
        graph.edge(node, "VARIANT_OF", (label, parent.value), **stated_by(lead, parent.quote))
    if method.kind == Kind.ATTACK:
        graph.edge(node, "IN_FAMILY", ("RiskFamily", details["family"].value))
        for link in reading.affects:
            if parent and link.source == parent.value and link.quote in (method.quote, lead.current.title):
                graph.edge(node, "AFFECTS", ("Object", link.target), **stated_by(lead, link.quote))
        return
    for technique in method.techniques:
        target, provenance = ("RiskTechnique", technique.value), stated_by(lead, technique.quote)
        if method.kind == Kind.DEFENSE:
            graph.edge(node, "MITIGATES", target, **_mitigation(reading, details.get("layer")), **provenance)
        else:
            graph.edge(node, "EVALUATES", target, **provenance)


def _mitigation(reading: Reading, layer: str | None) -> Row:
    adaptive, residual = reading.cues.get("adaptive"), reading.cues.get("residual_risk")
    return {
        "mitigation_layer": layer,
        "evaluation_condition": adaptive and adaptive.quote,
        "residual_risk": residual and residual.quote,
    }


def _add_claim(graph: Graph, lead: Evidence, decision: Decision, reading: Reading) -> None:
    if claim := decision.intelligence and decision.intelligence.claim:
        provenance = stated_by(lead, claim.quote)
        pinned = {key: provenance[key] for key in ("evidence_id", "revision", "from_summary")}
        node = graph.node("Claim", lead.id, claim.quote, **pinned)
        graph.edge(("Evidence", lead.id), "ASSERTS", node)
        for technique in reading.techniques[:1]:
            graph.edge(node, "ABOUT", ("RiskTechnique", technique.value), **stated_by(lead, technique.quote))


def _add_insight(graph: Graph, members: list[Evidence], decision: Decision) -> None:
    if (card := decision.candidate) and card.promoted:
        node = graph.node(
            "Insight",
            decision.work,
            card.title,
            reason=card.reason,
            rule=card.rule,
            evidence_status=card.evidence_status,
            date=card.date and card.date.iso(),
            families=[family.value for family in card.risk_family],
        )
        for member in members:
            graph.edge(node, "BASED_ON", ("Evidence", member.id))


def _add_bypasses(
    graph: Graph, lead: Evidence, works: dict[str, list[Evidence]], decision: Decision, reading: Reading
) -> None:
    method, access = reading.method, reading.cues.get("access")
    named = _method_id(works[lead.id], method.name) if method and method.kind == Kind.ATTACK else None
    for bypass in decision.bypasses:
        provenance = stated_by(lead, bypass.quote)
        control = ("Control", _method_id(works[bypass.work], bypass.name))
        if attack := named or bypass.technique:
            properties = {"attacker_access": access and access.value.lower(), **provenance}
            graph.edge(("RiskTechnique", attack), "BYPASSES", control, **properties)
        if ("Claim", lead.id) in graph.nodes and ("Claim", bypass.work) in graph.nodes:
            graph.edge(("Claim", lead.id), "CONTRADICTS", ("Claim", bypass.work), **provenance)


def _method_id(members: list[Evidence], name: str) -> str:
    """A name alone identifies nothing: unrelated methods share them."""
    return f"{origin(members)}#{name}"
