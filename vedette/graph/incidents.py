"""An incident in the graph: what it affects, and its capability path."""

from vedette.graph.engine import Graph, Node
from vedette.graph.provenance import stated_by
from vedette.insight.flaws import identified
from vedette.schema.incident import CapabilityPath, Part
from vedette.schema.judgement import Decision, Reading
from vedette.schema.observation import Evidence
from vedette.schema.vocabulary import Form, Promotion


def add_incident(
    graph: Graph, lead: Evidence, members: list[Evidence], decision: Decision, reading: Reading
) -> None:
    date = decision.candidate and decision.candidate.date
    incident = graph.node(
        "Incident",
        lead.id,
        lead.current.title,
        kind="disclosed_flaw" if lead.current.form == Form.ADVISORY else "intrusion",
        date=date and date.iso(),
        severity=decision.intelligence and decision.intelligence.severity,
        exploited=True
        if decision.reason == Promotion.OBSERVED_IN_PRODUCTION
        else None,  # Unknown is not false.
    )
    for family in decision.families:
        graph.edge(incident, "IN_FAMILY", ("RiskFamily", family.value))
    for technique in reading.techniques:
        graph.edge(incident, "USES", ("RiskTechnique", technique.value), **stated_by(lead, technique.quote))
    # Records that disagree on versions each keep their own edge.
    ordered = sorted(members, key=lambda each: each is not lead)
    records = [record for member in ordered for record in member.standing]
    for member in (each for each in members if not each.current.withdrawn):
        provenance = stated_by(member, member.current.title)
        graph.edge(("Evidence", member.id), "DESCRIBES", incident, **provenance)
        for package in next(filter(None, (identified(records, each) for each in member.standing)), []):
            target = graph.node(
                "Object", package.purl, package.name, kind="package", ecosystem=package.ecosystem
            )
            versions = {"versions": package.spelled(), "fixed": ", ".join(package.fixed)}
            graph.edge(incident, "AFFECTS", target, **versions, **provenance)
    if reading.path:
        _add_path(graph, incident, lead, reading.path)


def _add_path(graph: Graph, incident: Node, lead: Evidence, path: CapabilityPath) -> None:
    """Each node belongs to this incident alone, so that two paths can never splice."""
    nodes = [
        graph.node(step.part.value, f"{lead.id}#{order}", step.name, kind=step.kind, incident_id=lead.id)
        for order, step in enumerate(path.steps)
    ]
    agent = next(node for node in nodes if node[0] == Part.AGENT)
    for order, (step, node) in enumerate(zip(path.steps, nodes, strict=True)):
        provenance = stated_by(lead, step.quote)
        if step.relation:
            graph.edge(agent, step.relation, node, **provenance)
        else:
            graph.edge(incident, "INVOLVES", node, **provenance)
        if step.follows is not None:
            graph.edge(
                nodes[step.follows],
                "LEADS_TO",
                node,
                order=order,
                certainty="possible" if step.possible else "observed",
                precondition=path.precondition.value if path.precondition and order == 1 else None,
                **provenance,
            )
