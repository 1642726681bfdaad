"""Camera apps as their documents describe them, on the loopback address."""

import base64
import datetime
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from vision.errors import VisionError
from vision.sources.addresses import parse_address, shown
from vision.sources.frames import Frame
from vision.sources.opening import open_source

JPEG = cv2.imencode(".jpg", np.full((48, 64, 3), 90, np.uint8))[1].tobytes()
PASSWORD = "se/cr#e@t"


@contextmanager
def camera_app(video, page, context=None):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            kinds = {"/": "text/html", "/shot.jpg": "image/jpeg", video: "multipart/x-mixed-replace; boundary=f"}
            allowed = self.headers["Authorization"] == f"Basic {base64.b64encode(f'ann:{PASSWORD}'.encode()).decode()}"
            self.send_response(401 if not allowed else 200 if self.path in kinds else 404)
            self.send_header("WWW-Authenticate", 'Basic realm="app"')
            self.send_header("Content-Type", kinds.get(self.path, "text/html"))
            self.end_headers()
            with suppress(OSError):
                while allowed and self.path == video:
                    self.wfile.write(b"--f\r\nContent-Type: image/jpeg\r\n\r\n" + JPEG + b"\r\n")
                    time.sleep(0.01)
                self.wfile.write(JPEG if allowed and self.path == "/shot.jpg" else page)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"ann:{PASSWORD}@127.0.0.1:{server.server_port}"
        server.shutdown()


def first(address):
    with open_source(address) as source:
        return next(iter(source))


def is_the_picture(item):
    return isinstance(item, Frame) and abs(item.picture.mean() - 90) < 3


@pytest.mark.parametrize(
    ("typed", "video", "page"),
    [
        ("http://{}/cam/1", "/cam/1", b""),
        ("{}/cam/1", "/cam/1", b""),
        ("http://{}/shot.jpg", "/cam/1", b""),
        ("http://{}", "/cam/1", b'<img src="logo.png"><img src="cam/1">'),
        ("http://{}/", "/video", b"<script>start()</script>"),
    ],
)
def test_whichever_address_of_an_app_is_pasted_gives_its_picture(typed, video, page):
    with camera_app(video, page) as address:
        assert is_the_picture(first(typed.format(address)))


def test_a_page_with_no_video_is_named_as_that():
    with camera_app("/hidden", b"<p>Hello") as address:
        assert "web page with no video" in first(f"http://{address}").message


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_a_certificate_that_a_nearby_camera_signed_itself_is_taken(tmp_path, path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=camera")
    now = datetime.datetime.now(datetime.UTC)
    signed = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(1))
    pem = serialization.Encoding.PEM
    (tmp_path / "a.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + signed.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "a.pem")
    with camera_app("/video", b"", context) as address:
        assert is_the_picture(first(f"https://{address}{path}"))


@pytest.mark.parametrize(
    ("typed", "safe"),
    [
        ("rtsp://10.0.0.2:554/user=bob_password=secret", "10.0.0.2:554"),
        ("10.0.0.2/user=bob_password=secret", "10.0.0.2"),
        ("cam.local/user=bob_password=secret", "cam.local"),
        ("bob:secret@10.0.0.2:8080/video", "10.0.0.2:8080"),
        ("http://bob:sec/r#et@cam:81/video?a=secret", "cam:81"),
        ("http://bob:sec@r/et@10.0.0.2/video", "10.0.0.2"),
        ("http:/bob:secret@10.0.0.2:8080/shot.jpg", "10.0.0.2:8080"),
        ("http://10.0.0.2:8080/video?user=bob@example.org&p=secret", "10.0.0.2:8080"),
        ("http://bob:12/34@10.0.0.2/video", "that address"),
        ("photos/2026.jpg", "photos/2026.jpg"),
        ("C:\\me@home\\a.jpg", "C:\\me@home\\a.jpg"),
        ("Logitech C920", "Logitech C920"),
    ],
)
def test_only_a_host_and_port_are_shown(typed, safe):
    assert shown(typed) == safe


def test_an_address_that_reads_two_ways_is_refused():
    with pytest.raises(VisionError, match="two ways"):
        parse_address("http://bob:12/34@10.0.0.2/video")
