"""habanero builds and checks a Crossref query; Vedette's client sends it.

habanero's own HTTP stack knows nothing of the egress gate, pacing or deadlines, and takes no client.
"""

from collections.abc import Callable
from typing import Any

from habanero.request_class import Request

Send = Callable[[dict[str, Any]], dict[str, Any]]


class _GatedRequest(Request):  # type: ignore[misc]
    send: Send

    def _req(self, payload: dict[str, Any], should_warn: bool) -> dict[str, Any]:
        return self.send(payload)


def works_page(send: Send, query: str, filters: dict[str, Any], cursor: str, rows: int) -> dict[str, Any]:
    # With cursor_max at 0 it returns after one page, so that a failure loses none that came before.
    request = _GatedRequest(
        None, None, None, "", "/works", query, filters, limit=rows, cursor=cursor, cursor_max=0
    )
    request.send = send
    page: dict[str, Any] = request.do_request()["message"]
    return page
