"""Filling the Insight Candidate and the intelligence object of a work."""

from vedette.insight.catalogue import catalogue
from vedette.insight.flaws import disagreeing_scores, exploited_since, identified, kev_link, severity
from vedette.insight.identity import Work
from vedette.insight.promotion import Verdict
from vedette.insight.standing import is_retracted, notices, venue_and_year
from vedette.schema.dates import Dated
from vedette.schema.judgement import Bypass, Candidate, IntelligenceObject, Reading, Relation
from vedette.schema.observation import Affected, Evidence
from vedette.schema.value import Cited
from vedette.schema.vocabulary import Form, Kind, Promotion, Status

_STATUS_WEIGHT = {
    Status.PEER_REVIEWED: 0.1,
    Status.ADVISORY: 0.1,
    Status.FIRST_PARTY: 0.08,
    Status.INDEPENDENT: 0.08,
}
_NEWS = {
    Promotion.NEW_ATTACK_SURFACE: "New attack",
    Promotion.NEW_CONTROL: "New control",
    Promotion.NEW_BENCHMARK_OR_TELEMETRY: "New measurement",
    Promotion.RESIDUAL_RISK_CHANGED: "New evidence on how defenses hold",
    Promotion.CAPABILITY_SHIFT: "Models are reported to have gained an offensive capability",
    Promotion.SCHEMA_CHANGE: "Calls for a change of taxonomy",
}


def build_candidate(
    work: Work, reading: Reading, verdict: Verdict, bypasses: tuple[Bypass, ...], related: Evidence | None
) -> Candidate:
    lead, cues = work.lead, reading.cues
    relations = tuple(Relation(type="contradicts", to=each.work, quote=each.quote) for each in bypasses)
    relied_on = ", ".join(f"{each.name} ({each.work})" for each in bypasses)
    return Candidate(
        source_item=lead.id,
        title=lead.current.title,
        source_class=lead.current.form,
        canonical_url=lead.current.url,
        revision=lead.revision,
        content_hash=lead.content_hash,
        depth=lead.current.depth,
        date=work.date,
        risk_domain=reading.families[0].domain if reading.families else None,
        risk_family=reading.families,
        affected_object=reading.objects,
        what_is_new=Cited(value=_what_is_new(work, reading, verdict), quote=verdict.quote)
        if verdict.quote
        else None,
        what_previous_assumption_changed=f"Control relied on: {relied_on}" if bypasses else None,
        kind=reading.kind,
        threat_model_or_operational_context=cues.get("precondition") or cues.get("access"),
        key_result=cues.get("result"),
        related_existing_claim=related and f"{related.current.title} ({related.id})",
        relations=() if lead.current.withdrawn else relations,
        evidence_status=work.status,
        confidence=reading.confidence,
        reason=verdict.reason,
        rule=verdict.rule,
        importance=round(verdict.strength + _STATUS_WEIGHT.get(work.status, 0), 2),
    )


def build_intelligence(work: Work, reading: Reading, candidate: Candidate) -> IntelligenceObject:
    lead, cues, method, path = work.lead.current, reading.cues, reading.method, reading.path
    named = Cited(value=method.name, quote=method.quote) if method else None
    is_kind = {kind: bool(method and method.kind == kind) for kind in Kind}
    control = method.variant_of if method and is_kind[Kind.DEFENSE] else None
    lane, packages = work.strongest.current.lane, _packages(work)
    return IntelligenceObject(
        risk_family=reading.families,
        technique=reading.techniques,
        affected_object=reading.objects,
        precondition=cues.get("precondition"),
        attack_mechanism=named if is_kind[Kind.ATTACK] else None,
        impact=path.impact if path else None,
        threat_model=cues.get("access"),
        evidence=tuple(each.id for each in work.members),
        benchmark=named if is_kind[Kind.MEASUREMENT] else None,
        mitigation=(named,) if named and is_kind[Kind.DEFENSE] else reading.controls,
        mitigation_layer=control
        and Cited(value=catalogue().controls[control.value].layer, quote=control.quote),
        adaptive_attack=cues.get("adaptive"),
        residual_risk=cues.get("residual_risk"),
        source_id=work.lead.source_id,
        product_source_category=work.strongest.current.product_category
        or (lane.product_category if lane else None),
        source_role=lane,
        evidence_maturity=work.status,
        venue=venue_and_year(work.strongest) if lead.form == Form.PAPER else None,
        vendor=lead.venue if lead.form != Form.PAPER else None,
        publication_or_disclosure_date=work.date,
        revision=work.lead.revision,
        claim=_claim(reading, candidate) if lead.form == Form.PAPER else None,
        relations=candidate.relations,
        paper_revision=lead.version,
        retracted=is_retracted(work),
        notices=notices(work),
        model_version=lead.model,
        severity=severity(work.records),
        disagreeing_scores=disagreeing_scores(work.records),
        exploited_since=exploited_since(work.records),
        affected_version=tuple(map(str, packages)),
        patched_version=tuple(f"{each.name} {', '.join(each.fixed)}" for each in packages if each.fixed),
        attack_chain=path,
        remediation=cues.get("remediation"),
    )


def _packages(work: Work) -> list[Affected]:
    """Every package that a standing record names, as the first record to name it has it."""
    packages: list[Affected] = []
    records = work.records
    for record in (each for each in records if each is work.lead.current or not each.withdrawn):
        named = {package.purl for package in packages}
        packages += [package for package in identified(records, record) if package.purl not in named]
    return packages


def _claim(reading: Reading, candidate: Candidate) -> Cited | None:
    """A paper that contradicts another is known by the sentence in which it does."""
    contradictions = (Cited(value=each.type, quote=each.quote) for each in candidate.relations)
    return next(contradictions, None) or reading.cues.get("finding") or reading.cues.get("offer")


def _what_is_new(work: Work, reading: Reading, verdict: Verdict) -> str:
    """A template filled from the catalogue and the source; never free prose."""
    if not isinstance(verdict.reason, Promotion):
        return "Nothing that changes a claim"
    if verdict.reason == Promotion.DEFENSE_BROKEN:
        return "Bypassed, by the authors' account"
    if since := exploited_since(work.records):
        return f"In CISA's catalogue of known exploited vulnerabilities since {Dated(day=since).spelled()}"
    if verdict.quote == kev_link(work.lead.current):
        return "In CISA's catalogue of known exploited vulnerabilities, by the advisory's link"
    if verdict.reason == Promotion.OBSERVED_IN_PRODUCTION:
        return (
            "Shown in real products"
            if work.lead.current.form == Form.PAPER
            else "Seen in a real attack or incident"
        )
    if reading.path:
        return "Untrusted input reaches a side effect through the agent"
    method = reading.method
    subjects = (method.techniques if method else reading.techniques)[:1]
    about = "".join(f" ({catalogue().techniques[each.value].name})" for each in subjects)
    return _NEWS[verdict.reason] + (f": {method.name}" if method else "") + about
