"""Sharing from the page, and what each key can do with pictures, through a real server on loopback."""

import re
import signal
import ssl
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pytest
from cryptography import x509

from inkref.table import awake
from inkref.table.app import build_app
from inkref.table.cameras import LEAST_SENT_GAP_S
from inkref.table.network import adapters
from inkref.table.network.certificate import certificate_for
from tests.inkref.table.evening import client, seat_links, start, tap
from tools.screenshots import running

pytestmark = pytest.mark.slow


def jpeg(width=64, height=48, form=".jpg"):
    return cv2.imencode(form, np.zeros((height, width, 3), np.uint8))[1].tobytes()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A table that was started without --share, and then shared from its page."""
    home = tmp_path_factory.mktemp("shared")
    with running(home, "play", "--address", "127.0.0.1") as server, client(server.url) as table:
        assert not table.get("game").json()["shared"] and not (home / "settings" / "certificates").exists()
        links = table.post("setup/share", json={}).json()
        trusting = ssl.create_default_context(cafile=home / "settings" / "certificates" / "127.0.0.1.pem")
        secure = links["secure_camera"].removesuffix("camera.html")
        with httpx.Client(base_url=f"{secure}api/", verify=trusting, trust_env=False, timeout=60) as camera:
            yield SimpleNamespace(url=server.url, table=table, links=links, camera=camera, secure=secure)


def opened_by(url):
    """The routes that do not refuse that link."""
    with httpx.Client(trust_env=False, timeout=60) as visitor:
        return {
            path
            for path, methods in build_app(None).openapi()["paths"].items()
            for method in methods
            if visitor.request(method, url + re.sub(r"\{\w+\}", "0", path[1:]), json={}).status_code != 403
        }


def test_each_key_opens_only_its_own_routes(shared):
    shared.table.post("setup/camera", json={})
    start(shared.url, hands="phones")
    tap(shared.url, kind="begin", names=["Ana", "Ben"])
    camera = shared.links["camera"]["url"].removesuffix("camera.html")
    assert opened_by(camera) == {"/api/sender", "/api/photo", "/api/frame", "/api/doodles"}
    assert opened_by(camera.partition("k/")[0]) == opened_by(camera.partition("k/")[0] + "k/old/") == set()
    measuring = opened_by(shared.links["measure"]["url"]) - {"/api/doodles"}
    assert all(path.startswith("/api/measure/") for path in measuring) and "/api/measure/{name}/span" in measuring
    assert not {path.rpartition("/")[2] for path in measuring} & {"camera", "cameras", "to-game"}
    seat = seat_links(shared.url)[0]
    assert all(path.startswith(("/api/game", "/api/doodles")) for path in opened_by(seat))
    assert shared.camera.get(re.sub("/k/.*", seat[seat.index("/k/") :], shared.secure) + "api/game").status_code == 403


def test_a_phone_that_measures_cannot_see_the_tables_camera(shared):
    shared.table.post("setup/camera", json={"browser": True})
    id = shared.table.post("measure/same/camera", json={"browser": True}).json()["chosen"]
    shared.camera.post("frame?sender=a&take_over=true", content=jpeg()).raise_for_status()
    assert shared.table.get(f"measure/same/cameras/{id}/preview.jpg").status_code == 200
    with client(shared.links["measure"]["url"]) as phone:
        assert phone.get(f"measure/same/cameras/{id}/preview.jpg").status_code == 400


def test_frames_have_limits_of_size_and_rate_and_come_from_one_sender(shared):
    shared.table.post("setup/camera", json={"browser": True})

    def send(content=None, sender="a", take_over=False):
        params = {"sender": sender, "take_over": take_over}
        return shared.camera.post("frame", params=params, content=content or jpeg()).status_code

    assert send(take_over=True) == 200
    assert [send(sender="b"), send(sender="b", take_over=True), send(), send(take_over=True)] == [409, 200, 409, 200]
    assert {send(bad) for bad in (b"hello", jpeg()[:30], jpeg(form=".png"), jpeg(4000, 2200))} == {400}
    began = time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(lambda _: send(), range(24)))
    assert set(statuses) <= {200, 429} and 1 <= statuses.count(200) <= 2 + (time.monotonic() - began) / LEAST_SENT_GAP_S
    assert shared.camera.get("sender", headers={"Origin": shared.secure.replace("https", "http")}).status_code == 403


def test_the_certificate_is_as_apple_asks_and_is_kept_until_it_is_damaged(tmp_path):
    first = certificate_for("192.168.1.20", tmp_path).read_bytes()
    made = x509.load_pem_x509_certificate(first)
    assert made.public_key().key_size >= 2048 and made.signature_hash_algorithm.name == "sha256"
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    path = certificate_for("192.168.1.20", tmp_path)
    assert path.read_bytes() == first
    assert sys.platform == "win32" or not path.stat().st_mode & 0o077
    path.write_bytes(first[500:])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_for("192.168.1.20", tmp_path))


@pytest.mark.parametrize(
    "machine",
    [
        {"bridge100": "192.168.64.1", "utun3": "10.8.0.2", "en0": "10.0.1.7"},
        {"docker0": "172.17.0.1", "enp3s0": "192.168.0.4", "lo": "127.0.0.1", "wlp2s0": "10.0.1.7"},
        {
            "Hyper-V Virtual Ethernet Adapter": "192.168.9.1",
            "TAP-Windows V9": "192.168.7.2",
            "Intel": "10.0.1.7",
        },
    ],
)
def test_the_phones_network_is_the_first_offered(machine, monkeypatch):
    listed = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in machine.items()]
    monkeypatch.setattr(adapters.ifaddr, "get_adapters", lambda: listed)
    assert adapters.networks()[0].address == "10.0.1.7"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked by a call, not through a program.")
def test_the_computer_is_kept_awake_only_while_a_game_goes_on(monkeypatch):
    started, popen = [], awake.subprocess.Popen
    monkeypatch.setattr(awake, "INHIBITORS", {sys.platform: ["cat"]})
    monkeypatch.setattr(awake.subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    keeper = awake.StayAwake()
    for moment in (None, 1, 1, 2):
        keeper.during(moment)
    assert [each.poll() for each in started] == [None]
    monkeypatch.setattr(awake, "ABANDONED_S", 0)
    keeper.during(2)
    assert started[0].poll() is not None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither signal.")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_table_is_closed_when_the_system_or_the_terminal_ends_it(inkref, name):
    if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        pytest.skip("The tests run with that signal ignored, which inkref respects.")
    server = inkref("play")
    server.process.send_signal(getattr(signal, name))
    assert server.process.wait(30) == 0
