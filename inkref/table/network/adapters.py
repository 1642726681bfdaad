"""This machine's addresses on local networks."""

import re
from ipaddress import IPv4Address

import ifaddr
from pydantic import BaseModel

# Containers, virtual machines and VPNs, as Linux, macOS and Windows name their adapters. Phones cannot reach these.
VIRTUAL = re.compile(
    r"^(br-|bridge|tun|tap|utun|wg|zt|ppp|lx[cd]br|cni|vnic|awdl|llw)"
    r"|docker|podman|virbr|veth|vmnet|vbox|virtual|vmware|vpn|tailscale|wireguard|zerotier|wintun|bluetooth"
)
WIRELESS = re.compile(r"^wl|wi-?fi|wireless|802\.11")


class Network(BaseModel):
    address: str
    adapter: str


def networks() -> list[Network]:
    """The likeliest to be the phones' comes first: a real adapter, then a wireless one, then a home network's range."""
    found = [
        Network(address=ip.ip, adapter=adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_local(IPv4Address(ip.ip))
    ]
    return sorted(found, key=_unlikeliness)


def _unlikeliness(network: Network) -> tuple[bool, ...]:
    name = network.adapter.lower()
    return bool(VIRTUAL.search(name)), not WIRELESS.search(name), not network.address.startswith("192.168.")


def _is_local(address: IPv4Address) -> bool:
    return address.is_private and not (address.is_loopback or address.is_link_local)
