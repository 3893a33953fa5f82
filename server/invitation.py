"""A link that works on other people's devices, and its QR code."""

import socket
from functools import lru_cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import SplitResult, urlsplit

import numpy as np
import psutil
import segno
import streamlit as st

from ..errors import InputError, validated
from ..experiments.scene import Part
from .address import asked_from_this_machine
from .turns import in_background

# Interfaces of containers, virtual machines and tunnels, which a phone in the room cannot reach.
VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "tun", "utun", "tap", "wg", "tailscale")
DENSE_VERSION = 20  # 97 modules a side. A denser code cannot be scanned from across a room


class Invitation(Part):
    link: str
    host: str | None = None  # which of this machine's addresses, where it has several


def listening_host() -> str:
    return str(st.get_option("server.address") or "0.0.0.0")


def invite(request: dict[str, Any]) -> dict[str, Any]:
    """`reach` is "room", or else why the link works on one machine alone."""
    asked = validated(Invitation, request)
    try:
        parts = urlsplit(asked.link)
        name, port = parts.hostname or "", parts.port
    except ValueError:
        raise InputError("That is not a link. Reload the page.") from None
    hosts, link, reach = list[str](), asked.link, _reach(name)
    if reach == "renamed":
        hosts = room_addresses()
        reach = "room" if hosts else "no network"
    if hosts:
        link = _on_host(parts, asked.host if asked.host in hosts else hosts[0], port)
    return {"link": link, "reach": reach, "hosts": hosts, "code": _code(link)}


def _reach(name: str) -> str:
    if not _is_local(name):
        return "room"
    if _is_local(listening_host()) and not _is_wildcard(listening_host()):
        return "closed"
    # A visitor who comes through a tunnel or a forwarded port is not told this machine's addresses.
    return "renamed" if asked_from_this_machine.get() else "forwarded"


def _is_wildcard(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def _is_local(host: str) -> bool:
    try:
        return _is_wildcard(host) or ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _on_host(parts: SplitResult, host: str, port: int | None) -> str:
    return parts._replace(netloc=f"{host}:{port}" if port else host).geturl()


def room_addresses() -> list[str]:
    """The likeliest first. They come from the system's own tables, so no packet is sent."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(VIRTUAL), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
    listening = listening_host()
    return [
        host
        for _, host in sorted(found, key=lambda pair: pair[0])
        if not (_is_local(host) or ip_address(host).is_link_local)
        and (_is_wildcard(listening) or host == listening)
    ]


@lru_cache(maxsize=256)
def _code(link: str) -> dict[str, Any] | None:
    """None for a link that is too long. A screen is never smudged, so the code needs little redundancy."""
    try:
        with in_background():
            code = segno.make_qr(link, error="L")
    except segno.DataOverflowError:
        return None
    modules = np.array(list(code.matrix_iter()), np.uint8)  # with the white margin
    return {"modules": modules, "side": len(modules), "is_dense": int(code.version) > DENSE_VERSION}
