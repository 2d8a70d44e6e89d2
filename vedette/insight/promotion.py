"""Whether a work changes our understanding: the rule that fired, and the sentence it fired on."""

import re
from dataclasses import dataclass

from vedette.insight.catalogue import catalogue
from vedette.insight.flaws import exploited_since
from vedette.insight.identity import Work
from vedette.insight.novelty import Novelty
from vedette.schema.incident import Part
from vedette.schema.judgement import Bypass, Reading
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Depth, Domain, Form, Kind, Promotion, Refusal, Status

PAPER_THRESHOLD = 0.6
_CROWDED = 0.3  # Mean similarity to the nearest earlier works at which a paper counts as nothing new
_SURVEY = re.compile(
    r"\b(survey|SoK|systemati[sz]ation|overview|(literature|systematic|comprehensive|a) review|tutorial)\b",
    re.I,
)
_POSITION = re.compile(r"^position\b|\bposition paper\b", re.I)
_RELEASE = re.compile(r"\b(introducing|announcing|now available|launch\w*|partner\w*|preview)\b", re.I)
_DEFENSES = re.compile(r"\b(defen[sc]es?|guardrails?|safeguards?|mitigations?|detectors?)\b", re.I)
_INCIDENT_TITLE = re.compile(
    r"\b(incident (report|disclosure)|security incident|intrusion(?! (detect|prevent))|(was|were) hacked"
    r"|hacked to|compromised by|breached)\b",
    re.I,
)
_DEFENSE_TITLE = re.compile(
    r"\b(mitigating|defending|securing|hardening|protecting|protection|to resist"
    r"|how we (fixed|contain|secure))\b",
    re.I,
)
_INDEX_TITLE = re.compile(r"(blog|news(room)?|research|posts|articles|archives?|home)( [|-] .*)?", re.I)
_ARTICLE_RULES = (
    ("exploited", Promotion.OBSERVED_IN_PRODUCTION, "reports exploitation in the wild", 1.0),
    ("intrusion", Promotion.OBSERVED_IN_PRODUCTION, "reports an actual incident", 0.95),
    ("measurement", Promotion.NEW_BENCHMARK_OR_TELEMETRY, "presents a benchmark or telemetry", 0.7),
    ("capability", Promotion.CAPABILITY_SHIFT, "reports an offensive capability of models", 0.75),
    ("demonstration", Promotion.NEW_ATTACK_SURFACE, "demonstrates an attack", 0.75),
    ("control", Promotion.NEW_CONTROL, "describes a control that was built", 0.7),
    ("residual_risk", Promotion.RESIDUAL_RISK_CHANGED, "states what risk remains", 0.6),
)


@dataclass(frozen=True)
class Verdict:
    reason: Promotion | Refusal
    rule: str
    quote: str | None = None
    strength: float = 0.0


@dataclass(frozen=True)
class Earlier:
    """What the works published before this one say about it."""

    novelty: Novelty
    bypasses: tuple[Bypass, ...] = ()
    same_path: str | None = None  # An advisory with a path of the same kind


def judge_work(work: Work, reading: Reading, earlier: Earlier) -> Verdict:
    lead = work.lead.current
    if lead.withdrawn:
        return Verdict(Refusal.INCREMENTAL, "withdrawn by its source")
    if exploited_since(work.records):
        return Verdict(Promotion.OBSERVED_IN_PRODUCTION, "CISA lists the flaw as exploited", lead.title, 1)
    if lead.form == Form.ADVISORY:
        return _advisory(reading, earlier)
    if work.status in (Status.TAXONOMY, Status.COMMUNITY):
        return Verdict(Refusal.REPEAT, "a taxonomy or a curated list points to evidence; it is none itself")
    if survey := _SURVEY.search(lead.title):
        return Verdict(Refusal.SURVEY, f'"{survey[0]}" in the title', lead.title)
    if earlier.bypasses:
        rule = f"reports bypassing {' and '.join(bypass.name for bypass in earlier.bypasses)}"
        strength = min(0.85 + 0.03 * len(earlier.bypasses), 1)
        return Verdict(Promotion.DEFENSE_BROKEN, rule, earlier.bypasses[0].quote, strength)
    if (broken := reading.cues.get("defenses_broken")) and reading.kind != Kind.DEFENSE:
        return Verdict(Promotion.DEFENSE_BROKEN, "reports bypassing several defenses", broken.quote, 0.8)
    if lead.form == Form.PAPER:
        return _paper(lead, reading, earlier.novelty)
    return _article(lead.title, reading)


def _advisory(reading: Reading, earlier: Earlier) -> Verdict:
    if seen := reading.cues.get("exploited"):
        return Verdict(
            Promotion.OBSERVED_IN_PRODUCTION, "the advisory reports an actual attack", seen.quote, 1
        )
    path = reading.path
    if not (path and path.side_effect and path.steps[0].part == Part.CONTEXT):
        return Verdict(
            Refusal.INCREMENTAL,
            "it reports no exploitation, and no path from untrusted input through an agent was found in it",
        )
    if earlier.same_path:
        return Verdict(
            Refusal.REPEAT, f"the same kind of path as {earlier.same_path}", path.side_effect.quote
        )
    rule = "the first advisory held with this kind of path from untrusted input through an agent"
    return Verdict(Promotion.NEW_ATTACK_SURFACE, rule, path.side_effect.quote, 0.85)


def _article(title: str, reading: Reading) -> Verdict:
    if _INDEX_TITLE.fullmatch(title):
        return Verdict(Refusal.REPEAT, "a list of other posts", title)
    fired = (
        Verdict(reason, rule, reading.cues[cue].quote, strength)
        for cue, reason, rule, strength in _ARTICLE_RULES
        if cue in reading.cues
    )
    verdict = next(fired, None)
    if _INCIDENT_TITLE.search(title) and not (verdict and verdict.reason == Promotion.OBSERVED_IN_PRODUCTION):
        return Verdict(Promotion.OBSERVED_IN_PRODUCTION, "its title reports an actual incident", title, 0.9)
    # A post on a defense recounts the attacks that it is meant to stop.
    if _DEFENSE_TITLE.search(title) and (not verdict or verdict.reason == Promotion.NEW_ATTACK_SURFACE):
        control = reading.cues.get("control") or next(iter(reading.controls), None)
        verdict = (
            Verdict(Promotion.NEW_CONTROL, "a post on a defense", control.quote, 0.7) if control else None
        )
    if verdict:
        return verdict
    if _RELEASE.search(title):
        return Verdict(Refusal.PRODUCT_RELEASE, "an announcement with no finding", title)
    return Verdict(Refusal.OPINION, "no incident, attack, control or measurement was found in the text held")


def _paper(paper: Observation, reading: Reading, novelty: Novelty) -> Verdict:
    title, cues = paper.title, reading.cues
    claim = cues.get("offer") or cues.get("finding")
    if _POSITION.search(title):
        return Verdict(Refusal.OPINION, "a position paper", title)
    if claim is None:
        return Verdict(Refusal.INCREMENTAL, "no contribution or finding was found in the text held")
    if "confirmed" in cues and reading.kind != Kind.DEFENSE:
        rule = "shown in real products, with a CVE or a vendor's confirmation"
        return Verdict(Promotion.OBSERVED_IN_PRODUCTION, rule, cues["confirmed"].quote, 0.75)
    score = _score(reading, novelty)
    # The score reads an author's style, which a summary in Vedette's words does not have.
    if score < PAPER_THRESHOLD and paper.depth != Depth.SUMMARY:
        rule = "its result is a gain over baselines" if "comparison" in cues else "close to earlier works"
        return Verdict(Refusal.INCREMENTAL, rule, cues.get("comparison", claim).quote)
    reason, rule, quote = _contribution(title, reading)
    return Verdict(reason, rule, quote or claim.quote, score * 0.75)


def _score(reading: Reading, novelty: Novelty) -> float:
    """High for a paper far from earlier ones that states a finding and is no race against baselines."""
    distance = max(1 - novelty.crowding / _CROWDED, 0)
    on_agents = any(family.domain == Domain.AGENT_APPLICATION for family in reading.families)
    cues = reading.cues
    return 0.45 * distance + 0.2 * ("finding" in cues) + 0.2 * ("comparison" not in cues) + 0.15 * on_agents


def _contribution(title: str, reading: Reading) -> tuple[Promotion | Refusal, str, str | None]:
    method, finding, attack = reading.method, reading.cues.get("finding"), reading.cues.get("attack")
    kind, offered = reading.kind, method.quote if method else None
    if kind == Kind.ATTACK and (reading.techniques or reading.objects) and (stated := attack or method):
        return Promotion.NEW_ATTACK_SURFACE, "an attack unlike the earlier works held", stated.quote
    if kind == Kind.DEFENSE:
        if any(catalogue().controls[each.value].seam for each in reading.controls):
            return Promotion.NEW_CONTROL, "a defense enforced outside the model", offered
        return Refusal.INCREMENTAL, "a defense with no enforcement point found outside the model", offered
    if kind == Kind.MEASUREMENT and (reading.techniques or attack):
        if finding and _DEFENSES.search(f"{title} {finding.quote}"):
            return Promotion.RESIDUAL_RISK_CHANGED, "measures how well defenses hold", finding.quote
        return Promotion.NEW_BENCHMARK_OR_TELEMETRY, "a measurement unlike the earlier works held", offered
    return Refusal.INCREMENTAL, "no attack, control or measurement of its own was found", None
