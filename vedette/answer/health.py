"""Whether each source is being watched, and what it last said."""

from dataclasses import dataclass
from datetime import datetime

from vedette.ledger import Ledger, polls
from vedette.ledger.polls import Track
from vedette.schema.dates import now, to_the_minute
from vedette.sources.source import Source
from vedette.sources.timetable import is_overdue, next_attempt


@dataclass(frozen=True)
class Health:
    source: Source
    track: Track

    @property
    def is_overdue(self) -> bool:
        return is_overdue(self.source, self.track, now())

    @property
    def is_down(self) -> bool:
        """Nothing at all is coming in from it."""
        return self.is_overdue or bool(self.track.outcome and self.track.outcome.is_failure)

    @property
    def next_attempt(self) -> datetime | None:
        """None for at the next run."""
        attempt = next_attempt(self.source, self.track)
        return attempt if attempt and attempt > now() else None

    def problems(self) -> list[str]:
        """What makes it miss news, until someone acts or it recovers."""
        track = self.track
        again = f" ({track.failures} polls in a row)" if track.failures > 1 else ""
        # A window of time with no changes in it is ordinary.
        went_empty = track.went_empty and self.source.kind not in ("nvd", "github")
        problems = [
            self.is_overdue and track.polled and f"not polled since {to_the_minute(track.polled)}",
            track.failures and f"{track.error}{again}",
            went_empty and track.listed and f"suddenly empty; it listed items on {track.listed:%Y-%m-%d}",
        ]
        return [problem for problem in problems if problem]


def health_of(ledger: Ledger, sources: list[Source]) -> list[Health]:
    with ledger.reading() as connection:
        return [Health(source, polls.track(connection, source.id)) for source in sources]
