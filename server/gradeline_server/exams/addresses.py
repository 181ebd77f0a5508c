"""Ranges of network addresses, as instructors write them."""

import re
from collections.abc import Sequence
from ipaddress import (
    IPv4Address,
    IPv4Network,
    IPv6Address,
    IPv6Network,
    ip_address,
    ip_network,
    summarize_address_range,
)

from ..refusal import Refusal

MAX_RANGES = 500


def read_ranges(text: str) -> list[str]:
    """Addresses, networks and `FIRST-LAST` ranges, in their normal spelling. `#` opens a note."""
    text = re.sub(r"#.*", "", text).replace("–", "-")
    text = re.sub(r" ?([-/]) ?", r"\1", re.sub(r"[^\S\n]+", " ", text))
    entries = re.findall(r"[^\s,;]+", text)
    if len(entries) > MAX_RANGES:
        raise Refusal(f"That is more than {MAX_RANGES} addresses. Give ranges instead.")
    return list(dict.fromkeys(map(_normal, entries)))


def admits(ranges: Sequence[str], address: str | None) -> bool:
    """With no ranges, everyone. An address that isn't known is in no range."""
    if not ranges:
        return True
    try:
        caller = _address(address or "")
    except ValueError:
        return False
    return any(caller in network for each in ranges for network in _networks(each))


def _address(text: str) -> IPv4Address | IPv6Address:
    """A server that listens on IPv6 sees 10.0.0.1 as ::ffff:10.0.0.1."""
    address = ip_address(text)
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def _networks(entry: str) -> list[IPv4Network | IPv6Network]:
    if "/" in entry:
        return [ip_network(entry, strict=False)]
    first, dash, last = entry.partition("-")
    return list(summarize_address_range(_address(first), _address(last if dash else first)))


def _normal(entry: str) -> str:
    try:
        networks = _networks(entry)
    except (ValueError, TypeError):
        raise Refusal(
            f"“{entry[:100]}” is not an address or a range. Write it like 192.0.2.7, "
            "192.0.2.0/24 or 192.0.2.10-192.0.2.40."
        ) from None
    if "/" in entry:
        return str(networks[0])
    return "-".join(dict.fromkeys(map(str, (networks[0][0], networks[-1][-1]))))
