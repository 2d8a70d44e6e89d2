"""The deployments. prefect.yaml declares the same ones for `prefect deploy`, and a test compares them."""

from dataclasses import dataclass, field

from vedette.sources.source import Group


@dataclass(frozen=True)
class Deployment:
    flow: str
    cron: str | None  # In UTC
    when: str
    parameters: dict[str, str] = field(default_factory=dict)


def _polling(group: Group, cron: str, when: str) -> Deployment:
    return Deployment("watch", cron, when, {"group": group.value})


DEPLOYMENTS = {
    "advisories": _polling(Group.ADVISORIES, "17 * * * *", "hourly"),
    "vendors": _polling(Group.VENDORS, "37 */3 * * *", "every three hours"),
    "papers": _polling(Group.PAPERS, "47 5 * * *", "daily"),
    "publications": _polling(Group.PUBLICATIONS, "7 4 * * 0", "on Sundays"),
    "resolution": Deployment("resolution", "27 2 * * *", "daily"),
    "digest": Deployment("digest", "0 7 * * 1", "on Mondays"),
    "portfolio": Deployment("watch", None, "on demand"),
}
