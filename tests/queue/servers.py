"""A Redis on loopback, and a relay to it whose connections can be broken."""

import contextlib
import socket
import subprocess
import threading
import time
from pathlib import Path

LOOPBACK = "127.0.0.1"


class Redis:
    def __init__(self, folder: Path, *options: str) -> None:
        self.folder, self.options = folder, options
        # Bound but not listening, it keeps the port from others and lets Redis have it.
        self.reservation = socket.socket()
        self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reservation.bind((LOOPBACK, 0))
        self.port: int = self.reservation.getsockname()[1]
        self.url = f"redis://{LOOPBACK}:{self.port}"
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            ["redis-server", "--bind", LOOPBACK, "--port", str(self.port), "--save", "",
             "--dir", str(self.folder), *self.options], stdout=subprocess.DEVNULL)
        while self.ask("ping") != "PONG":
            assert self.process.poll() is None, "Redis did not start"
            time.sleep(0.01)

    def ask(self, *words: str) -> str:
        return subprocess.run(["redis-cli", "-h", LOOPBACK, "-p", str(self.port), *words],
                              capture_output=True, text=True, check=False).stdout.strip()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        self.kill()
        self.reservation.close()


class Relay:
    def __init__(self, port: int) -> None:
        self.target = (LOOPBACK, port)
        self.listener = socket.create_server((LOOPBACK, 0))
        self.url = f"redis://{LOOPBACK}:{self.listener.getsockname()[1]}"
        self.replies_to_lose = 0
        self.down_until = 0.0
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self.relay, args=(client,), daemon=True).start()

    def relay(self, client: socket.socket) -> None:
        with client, contextlib.suppress(OSError), socket.create_connection(self.target) as server:
            threading.Thread(target=self.copy, args=(client, server, False), daemon=True).start()
            self.copy(server, client, True)

    def copy(self, source: socket.socket, sink: socket.socket, is_reply: bool) -> None:
        with contextlib.suppress(OSError):
            while (data := source.recv(1 << 16)) and time.monotonic() > self.down_until:
                if is_reply and self.replies_to_lose > 0:
                    self.replies_to_lose -= 1
                    break
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
