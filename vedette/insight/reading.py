"""Reading one text on its own."""

from vedette.insight import mentions, relevance
from vedette.insight.catalogue import catalogue
from vedette.insight.cues import bypass_claims, find_cues
from vedette.insight.flaws import kev_link
from vedette.insight.language import sentences
from vedette.insight.methods import introduced_method
from vedette.insight.paths import extract_path
from vedette.schema.judgement import Reading
from vedette.schema.observation import Observation
from vedette.schema.value import Cited
from vedette.schema.vocabulary import Depth, Form, Kind

_LONG_TEXT = 25  # Sentences. In a longer text, one mention does not make a subject.
_OPENING = 40  # A post says what it is about in this many sentences.


def read(observation: Observation) -> Reading:
    paper = relevance.classify(observation)
    confidence = paper.confidence
    # The baseline holds nothing but AI security.
    if confidence < relevance.RELEVANT_FROM and observation.depth != Depth.SUMMARY:
        return Reading(confidence=round(confidence, 2))

    body = sentences(observation.text)
    passages = mentions.annotate([observation.title, *body])
    at_least = 2 if len(body) > _LONG_TEXT else 1
    techniques = mentions.ranked(passages, "techniques", at_least)
    cues = find_cues(body[:_OPENING], observation.form)
    if link := kev_link(observation):
        cues.setdefault("exploited", Cited(value="known-exploited", quote=link))
    kind = paper.kind or _kind(observation.form, cues)
    method = introduced_method(passages, kind) if observation.form == Form.PAPER else None
    kind = method.kind if method else kind
    controls = mentions.ranked(passages, "controls", at_least)
    families = paper.families or tuple(
        dict.fromkeys(catalogue().techniques[each.value].family for each in techniques)
    )
    return Reading(
        relevant=True,
        confidence=round(confidence, 2),
        families=families[:4],
        kind=kind,
        method=method,
        techniques=techniques,
        controls=controls,
        objects=mentions.ranked(passages, "objects", at_least),
        affects=mentions.affects(passages, {each.value for each in techniques}),
        mitigates=()
        if kind == Kind.ATTACK
        else mentions.mitigates(passages, by_a_defense=kind == Kind.DEFENSE),
        cues=cues,
        bypass_claims=bypass_claims(body[:_OPENING], by_a_defense=kind == Kind.DEFENSE),
        path=extract_path(observation, cues) if observation.form == Form.ADVISORY else None,
    )


def read_all(texts: list[tuple[int, Observation]]) -> dict[int, Reading]:
    return {key: read(text) for key, text in texts}


def _kind(form: Form, cues: dict[str, Cited]) -> Kind | None:
    if form == Form.ADVISORY:
        return Kind.INCIDENT
    kinds = {
        "exploited": Kind.INCIDENT,
        "intrusion": Kind.INCIDENT,
        "measurement": Kind.MEASUREMENT,
        "capability": Kind.CAPABILITY,
        "demonstration": Kind.ATTACK,
        "control": Kind.DEFENSE,
    }
    return next((kind for cue, kind in kinds.items() if cue in cues), None)
