"""An MJPEG or RTSP stream, such as a phone's camera app serves."""

from urllib.parse import urlsplit, urlunsplit

import cv2

from vision.errors import VisionError

SCHEMES = ("http", "https", "rtsp", "rtsps")
OPEN_WITHIN_MS = 8000  # FFmpeg waits for a whole picture, and some streams send one only every few seconds
READ_WITHIN_MS = 3000
EXAMPLE = "http://192.168.1.20:8080/video"


class StreamFeed:
    opens_at_once = False

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            whole = bool(parts.hostname) and parts.port != 0
        except ValueError:
            whole = False
        if not whole:
            raise VisionError(f"That is not a whole URL. Copy it from the camera app; it looks like {EXAMPLE}.")
        if parts.scheme not in SCHEMES:
            raise VisionError(f"A stream's URL begins with http, https, rtsp or rtsps, as in {EXAMPLE}.")
        self._url = parts.scheme + url[len(parts.scheme) :]  # FFmpeg knows its protocols in lower case only
        self._has_worked = False
        # A password may be before the host or in the query.
        self.name = urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))

    def connect(self) -> cv2.VideoCapture:
        settings = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_WITHIN_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, READ_WITHIN_MS]
        # Each further thread of the decoder would hold one frame back.
        capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, [*settings, cv2.CAP_PROP_N_THREADS, 1])
        if not capture.isOpened() and self._has_worked:
            raise VisionError(self.why_silent())
        if not capture.isOpened():
            raise VisionError(
                f"No video comes from {self.name}. Check that the camera app is running on the same network, that "
                "any password is right, and that this is the URL of its video and not of its web page."
            )
        self._has_worked = True
        return capture

    def why_silent(self) -> str:
        return f"The stream from {self.name} has stopped. Keep the camera app open and the phone awake to reconnect."
