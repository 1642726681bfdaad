"""A phone's camera app or a network camera: its stream, its snapshot address or its front page."""

import base64
import http.client
import ipaddress
import os
import ssl
import threading
import time
from contextlib import closing
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import quote, urljoin, urlsplit

import cv2

from vision.arrays import Picture
from vision.errors import VisionError
from vision.sources.addresses import Address
from vision.sources.files import check_ffmpeg
from vision.sources.frames import FRAME_GAP_S
from vision.sources.live import Capture
from vision.sources.photos import decode_photo

OPEN_WITHIN_MS = 8000  # FFmpeg waits for a whole picture, and some streams send one only every few seconds
READ_WITHIN_MS = 3000
MOST_PAGE_BYTES = 200_000
MOST_SNAPSHOT_BYTES = 30_000_000
MOST_LINKS = 8
# Where IP Webcam, DroidCam, mjpg-streamer and their like keep the video, for a page that adds it by script.
USUAL_PATHS = ("/video", "/videofeed", "/mjpegfeed", "/stream.mjpg", "/?action=stream", "/stream", "/live")
FFMPEG_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"  # OpenCV takes them only from the environment
_opening = threading.Lock()
_FAILED = (OSError, http.client.HTTPException, UnicodeError)


class StreamFeed:
    opens_at_once = False

    def __init__(self, address: Address) -> None:
        self.name, self._address = str(address), address
        self._has_worked = False
        # Kept once found, because an app that serves one viewer may still count the look that found it.
        self._video = address if address.scheme.startswith("rtsp") else None

    def connect(self) -> Capture:
        try:
            capture = self._open()
        except ssl.SSLCertVerificationError:
            raise VisionError(
                f"The certificate of {self.name} cannot be checked. For a camera on your own network, give its "
                "numeric address."
            ) from None
        except _FAILED:
            capture = None
        if capture is None and self._has_worked:
            raise VisionError(self.why_silent())
        if capture is None:
            raise VisionError(
                f"No video comes from {self.name}. Check that the camera app is running on the same network, and "
                "that any password is right."
            )
        self._has_worked = True
        return capture

    def is_gone(self) -> bool:
        return False

    def why_silent(self) -> str:
        return f"The stream from {self.name} has stopped. Keep the camera app open and the phone awake to reconnect."

    def _open(self) -> Capture | None:
        if self._video is None:
            kind, content = _fetch(self._address)
            if kind.startswith("image/"):
                return _Snapshots(self._address)
            if not kind:  # perhaps a redirect, or a challenge for a password that FFmpeg can answer
                return _open_video(self._address)
            self._video = self._video_on(content) if kind == "text/html" else self._address
        return _open_video(self._video)

    def _video_on(self, page: bytes) -> Address:
        for path in [*_Links(self._address, page).paths[:MOST_LINKS], *USUAL_PATHS]:
            linked = replace(self._address, rest=path)
            if _fetch(linked)[0].startswith(("multipart/", "video/")):
                return linked
        raise VisionError(f"{self.name} shows a web page with no video in it. Copy the video's URL from the app.")


class _Snapshots:
    """Asks for one picture after another."""

    def __init__(self, address: Address) -> None:
        self._address, self._content, self._next_at = address, b"", 0.0

    def grab(self) -> bool:
        time.sleep(max(0.0, self._next_at - time.monotonic()))
        self._next_at = time.monotonic() + FRAME_GAP_S
        try:
            self._content = _fetch(self._address)[1]
        except _FAILED:
            return False
        return True

    def retrieve(self) -> tuple[bool, Picture | None]:
        try:
            return True, decode_photo(self._content)
        except VisionError:
            return False, None

    def release(self) -> None:
        pass


class _Links(HTMLParser):
    """What a page shows, on its own host alone: the password goes with each request."""

    def __init__(self, address: Address, page: bytes) -> None:
        super().__init__()
        self._url = address.url(with_login=False)
        self.paths: list[str] = []
        self.feed(page.decode(errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("img", "video", "source") and (source := dict(attrs).get("src")):
            try:
                link = urlsplit(urljoin(self._url, source))
            except ValueError:
                return
            if link.netloc == urlsplit(self._url).netloc:
                self.paths.append(link.path + f"?{link.query}" * bool(link.query))


def _fetch(address: Address) -> tuple[str, bytes]:
    """The kind of content, with the content if it is a page or a picture. The kind is empty after a refusal."""
    timeout_s, connection = READ_WITHIN_MS / 1000, None
    if address.scheme == "https":
        context = ssl.create_default_context()
        if _is_nearby(address):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection(str(address), timeout=timeout_s, context=context)
    login = base64.b64encode(":".join(address.login).encode()).decode() if address.login else None
    with closing(connection or http.client.HTTPConnection(str(address), timeout=timeout_s)) as asking:
        path = quote(address.rest.partition("#")[0], safe="/?&=%:;,@+$!*'()")
        asking.request("GET", path, headers={"Authorization": f"Basic {login}"} if login else {})
        with asking.getresponse() as answer:
            kind = answer.headers.get_content_type() if answer.status == 200 else ""
            most = MOST_SNAPSHOT_BYTES if kind.startswith("image/") else MOST_PAGE_BYTES * (kind == "text/html")
            return kind, answer.read(most)


def _is_nearby(address: Address) -> bool:
    """Nobody signs a certificate for a home network's address, so a camera there can only have signed its own."""
    try:
        return not ipaddress.ip_address(address.host.strip("[]")).is_global
    except ValueError:
        return address.host == "localhost" or address.host.endswith(".local")


def _open_video(address: Address) -> cv2.VideoCapture | None:
    check_ffmpeg()
    settings = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_WITHIN_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, READ_WITHIN_MS]
    settings += [cv2.CAP_PROP_N_THREADS, 1]  # each further thread of the decoder would hold one frame back
    with _opening:
        self_signed = address.scheme.endswith("s") and _is_nearby(address) and FFMPEG_OPTIONS not in os.environ
        if self_signed:
            os.environ[FFMPEG_OPTIONS] = "tls_verify;0|rtsp_flags;prefer_tcp"  # the second is OpenCV's own default
        try:
            capture = cv2.VideoCapture(address.url(with_login=True), cv2.CAP_FFMPEG, settings)
        finally:
            if self_signed:
                del os.environ[FFMPEG_OPTIONS]
    return capture if capture.isOpened() else None
