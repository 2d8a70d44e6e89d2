"""The egress gate: decides which addresses Vedette may connect to."""

import socket
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from threading import Thread

import httpx

from vedette.schema.results import OFFLINE

Address = IPv4Address | IPv6Address
Endpoint = tuple[str, int]
Resolver = Callable[[str], list[str]]

_LOOKUP_SECONDS = 5
_NAT64 = ip_network("64:ff9b::/96")


class Refused(Exception):
    """The gate does not allow this destination."""


class Offline(Refused):
    """The destination is remote, and VEDETTE_OFFLINE is set."""


def system_resolver(host: str) -> list[str]:
    """Look a name up within a time limit, which getaddrinfo itself lacks."""
    answer: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            answer.set_result(
                [str(row[4][0]) for row in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
            )
        except (OSError, UnicodeError):
            answer.set_result([])

    Thread(target=look_up, daemon=True).start()
    try:
        return answer.result(_LOOKUP_SECONDS)
    except TimeoutError:
        return []


def endpoint(url: str | httpx.URL) -> Endpoint:
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise Refused(f"not a valid URL ({error})") from None
    if parsed.scheme not in ("http", "https") or not parsed.raw_host:
        raise Refused("only http and https addresses are fetched")
    if b"%" in parsed.raw_host or (parsed.port or 0) > 65_535:
        raise Refused("not a valid URL (its host or port cannot be one)")
    return parsed.raw_host.decode(), parsed.port or (443 if parsed.scheme == "https" else 80)


def is_loopback(host: str) -> bool:
    """Decided without a name lookup."""
    address = _literal(host)
    return address.is_loopback if address else host == "localhost"


@dataclass(frozen=True)
class Gate:
    """An origin that the operator configured may be private or loopback; any other must be public."""

    configured: frozenset[Endpoint]
    offline: bool = False
    resolver: Resolver = system_resolver

    @classmethod
    def for_origins(cls, urls: Iterable[str], offline: bool = False) -> "Gate":
        return cls(frozenset(map(endpoint, urls)), offline)

    def check_offline(self, host: str) -> None:
        if self.offline and not is_loopback(host):
            raise Offline(OFFLINE)

    def addresses(self, host: str, port: int) -> list[str]:
        """The addresses that may be connected to; none if the name is unknown."""
        self.check_offline(host)
        addresses = list(dict.fromkeys([host] if _literal(host) else self.resolver(host)))
        if (host, port) not in self.configured and not all(
            _is_public(ip_address(each)) for each in addresses
        ):
            raise Refused(f"{host}:{port} is not a public address, and no source is configured there")
        return addresses


def _literal(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast
