"""A phone's camera app, on the loopback address."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

import cv2

from calibration.arrays import Picture


class Phone:
    """Serves Motion JPEG of whatever `look(count)` gives: a picture, or a JPEG.

    `state` is on, off (hangs up) or stalled.
    """

    def __init__(self, look: Callable[[int], Picture | bytes], fps: float = 25) -> None:
        self.state, self.count, self.passwords = "on", 0, []
        self._stopped = threading.Event()
        phone = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                phone.passwords.append(self.headers["Authorization"])
                if phone.state == "off" or not self.path.startswith("/video"):
                    return self.send_error(503)
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(OSError):
                    while phone.state != "off" and not phone._stopped.wait(-time.monotonic() % (1 / fps)):
                        if phone.state == "on":
                            seen = look(phone.count)
                            jpeg = seen if isinstance(seen, bytes) else cv2.imencode(".jpg", seen)[1].tobytes()
                            phone.count += 1
                            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                            self.wfile.write(head + jpeg + b"\r\n")

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.address}/video"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()
