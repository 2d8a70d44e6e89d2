"""habanero builds and checks a Crossref query; Vedette's client sends it.

habanero's own HTTP stack knows nothing of the egress gate, pacing or deadlines, and takes no client.
"""

from typing import Any

from habanero.request_class import Request


class _UnsentRequest(Request):  # type: ignore[misc]
    payload: dict[str, Any]

    def _req(self, payload: dict[str, Any], should_warn: bool) -> None:
        self.payload = payload


def works_query(**asked: Any) -> dict[str, Any]:
    """The parameters for /works. It takes habanero's arguments."""
    request = _UnsentRequest(None, None, None, "", "/works", **asked)
    request.do_request()
    return request.payload
