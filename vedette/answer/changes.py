"""What a revision changed, in a few words."""

from itertools import pairwise

from vedette.ledger.evidence import Sighting
from vedette.schema.observation import Observation
from vedette.schema.text import meaning


def changes(history: list[Sighting]) -> dict[int, str]:
    """By revision number, from the second on."""
    described: dict[int, str] = {}
    standing = [(each.revision, each.observation) for each in history if each.revision]
    for (earlier, old), (revision, new) in pairwise(standing):
        if revision > earlier:
            described[revision] = difference(old, new)
    return described


def difference(old: Observation, new: Observation) -> str:
    before, after = _facts(old), _facts(new)
    facts = [f"{name} {before[name]} -> {after[name]}" for name in before if before[name] != after[name]]
    is_new_fix = before["fix"] != after["fix"]  # The affected range moves with it.
    parts = [
        old.withdrawn != new.withdrawn and ("withdrawn" if new.withdrawn else "reinstated"),
        *(each.kind for each in new.notices if each not in old.notices),
        *(fact for fact in facts if not (is_new_fix and fact.startswith("affects"))),
        *(name for name in ("title", "text") if meaning(getattr(old, name)) != meaning(getattr(new, name))),
        *(name for name in ("aliases", "scores", "references") if getattr(old, name) != getattr(new, name)),
    ]
    return ", ".join(part for part in parts if part) or "details"


def _facts(observation: Observation) -> dict[str, str]:
    packages = observation.affected
    facts = {
        "fix": " and ".join(version for package in packages for version in package.fixed),
        "affects": " and ".join(f"{package.name} {package.spelled()}" for package in packages),
        "severity": observation.severity,
    }
    return {name: value or "none" for name, value in facts.items()}
