"""A phone's camera app, on the loopback address."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


class Phone:
    """Serves Motion JPEG of whatever `look(count)` gives. `state` is on, off (hangs up) or stalled."""

    def __init__(self, look, fps=25):
        self.state, self.count, self.passwords = "on", 0, []
        self._stopped = threading.Event()
        phone = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                phone.passwords.append(self.headers["Authorization"])
                if phone.state == "off" or not self.path.startswith("/video"):
                    return self.send_error(503)
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(OSError):
                    while phone.state != "off" and not phone._stopped.wait(1 / fps):
                        if phone.state == "on":
                            jpeg = cv2.imencode(".jpg", look(phone.count))[1].tobytes()
                            phone.count += 1
                            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                            self.wfile.write(head + jpeg + b"\r\n")

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.address}/video"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()
