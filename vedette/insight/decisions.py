"""Deciding on every work, each against only those published before it."""

import re
from collections.abc import Sequence
from datetime import date

from vedette.insight.candidates import build_candidate, build_intelligence
from vedette.insight.catalogue import catalogue
from vedette.insight.cues import bypassed_clause
from vedette.insight.identity import Work, group_works
from vedette.insight.model import shipped_model
from vedette.insight.novelty import Precedents
from vedette.insight.promotion import Earlier, judge_work
from vedette.schema.incident import Part
from vedette.schema.judgement import Bypass, Decision, Method, Reading
from vedette.schema.observation import Evidence
from vedette.schema.review import Ruling
from vedette.schema.vocabulary import Family, Form, Kind

_RELATED = 0.3  # Similarity from which the nearest earlier work is worth naming
_CAPITALISED = re.compile(r"[A-Z][\w+-]*(?: [A-Z][\w+-]*)*")


def decide(
    evidence: list[Evidence], readings: dict[int, Reading], rulings: Sequence[Ruling] = ()
) -> dict[str, Decision]:
    """A decision for each document, by its id. `readings` are by observation id."""
    decisions: dict[str, Decision] = {}
    history = _History()
    for work in sorted(
        group_works(evidence, rulings), key=lambda work: (work.date.day if work.date else date.max, work.id)
    ):
        reading = readings[work.lead.observation_id]
        # A conference entry often has no abstract, so the lead speaks for a paper; any record, for a flaw.
        if work.lead.current.form == Form.ADVISORY:
            own = (readings[each.observation_id] for each in work.members)
            reading = reading if reading.relevant else Reading(relevant=any(each.relevant for each in own))
        shared = history.decide(work, reading) if reading.relevant else Decision(work=work.id)
        for member in work.members:
            others = tuple(sorted(each.id for each in work.members if each is not member))
            card = {} if member is work.lead else {"candidate": None, "intelligence": None, "bypasses": ()}
            joins, doubts = tuple(work.joins[member.id]), tuple(work.doubts[member.id])
            own_part = {"same_work_as": others, "joins": joins, "doubts": doubts}
            decisions[member.id] = shared.model_copy(update=own_part | card)
    return decisions


def _families(reading: Reading) -> set[Family]:
    return {*reading.families, *(catalogue().techniques[each.value].family for each in reading.techniques)}


class _History:
    """The relevant works decided so far."""

    def __init__(self) -> None:
        self._works: list[Evidence] = []
        self._precedents = Precedents()
        self._defenses: dict[str, list[tuple[str, Method, set[Family]]]] = {}
        self._paths: dict[tuple[str, ...], str] = {}

    def decide(self, work: Work, reading: Reading) -> Decision:
        lead = work.lead.current
        novelty = self._precedents.add(shipped_model().vector(lead.title, lead.text[:3000]))
        earlier = Earlier(
            novelty, self._bypasses(reading), None if lead.withdrawn else self._same_path(work, reading)
        )
        related = (
            self._works[novelty.nearest]
            if novelty.nearest is not None and novelty.similarity >= _RELATED
            else None
        )
        verdict = judge_work(work, reading, earlier)
        candidate = build_candidate(work, reading, verdict, earlier.bypasses, related)

        self._works.append(work.lead)
        if reading.method and reading.method.kind == Kind.DEFENSE and not lead.withdrawn:
            entry = (work.id, reading.method, _families(reading))
            self._defenses.setdefault(reading.method.name.casefold(), []).append(entry)
        return Decision(
            work=work.id,
            relevant=True,
            families=reading.families,
            reason=verdict.reason,
            bypasses=() if lead.withdrawn else earlier.bypasses,
            candidate=candidate,
            intelligence=build_intelligence(work, reading, candidate),
        )

    def _bypasses(self, reading: Reading) -> tuple[Bypass, ...]:
        """A name counts only if exactly one earlier defense in the same family bears it."""
        found: dict[str, Bypass] = {}
        for sentence in reading.bypass_claims:
            for name in _CAPITALISED.findall(bypassed_clause(sentence) or ""):
                bearers = [
                    each for each in self._defenses.get(name.casefold(), ()) if each[2] & _families(reading)
                ]
                if len(bearers) == 1:
                    work, defense, families = bearers[0]
                    # An attack that names no technique is of the kind that the defense was built against.
                    slugs = (each.value for each in (*reading.techniques, *defense.techniques))
                    by = next(
                        (slug for slug in slugs if catalogue().techniques[slug].family in families), None
                    )
                    found.setdefault(work, Bypass(work=work, name=defense.name, quote=sentence, technique=by))
        return tuple(found.values())

    def _same_path(self, work: Work, reading: Reading) -> str | None:
        """An earlier advisory with the same first effect, and the same kind of input or the same package."""
        steps = reading.path.steps if reading.path else ()
        if not steps or steps[0].part != Part.CONTEXT:
            return None
        effect = next(step.kind for step in steps if step.part == Part.SIDE_EFFECT)
        causes = [steps[0].kind, *(package.purl for package in work.lead.current.affected)]
        firsts = [self._paths.setdefault((cause, effect), work.id) for cause in causes]
        return next((first for first in firsts if first != work.id), None)
