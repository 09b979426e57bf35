"""A loopback relay between clients and a server, whose links can be made to fail."""
import contextlib
import socket
import threading

from harness import PATIENCE


class Link:
    """One client's connection through the proxy."""

    def __init__(self, client, server):
        self.client, self.server, self.silent = client, server, False

    def cut(self):
        self.silent = True
        for end in self.client, self.server:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Proxy:
    """Clients connect to `address`, or to `plain` if the test must read what they say. A failure
    hits the present links; later ones work."""

    def __init__(self, server_port):
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.plain = f"tcp://{self.address}"
        self.links = []
        self.refusing = False  # while set, new connections are closed at once
        # Called with (bytes, to_server) before each chunk is passed on. True cuts its link instead.
        self.cut_when = lambda chunk, to_server: False
        self._changed = threading.Condition()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            try:
                if self.refusing:
                    raise ConnectionRefusedError
                link = Link(client, socket.create_connection(("127.0.0.1", self._server_port)))
            except OSError:
                client.close()
                continue
            with self._changed:
                self.links.append(link)
                self._changed.notify_all()
            for ends in (link.client, link.server), (link.server, link.client):
                threading.Thread(target=self._relay, args=(link, *ends), daemon=True).start()

    def _relay(self, link, source, target):
        try:
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while chunk := source.recv(1 << 16):
                if not link.silent and self.cut_when(chunk, target is link.server):
                    link.cut()
                if not link.silent:
                    target.sendall(chunk)
            if not link.silent:
                target.shutdown(socket.SHUT_WR)
        except OSError:
            if not link.silent:
                link.cut()

    def cut(self):
        """Closes both ends of every link."""
        for link in list(self.links):
            link.cut()

    def silence(self):
        """Every link swallows all that is sent from now on, and neither end is told."""
        for link in list(self.links):
            link.silent = True

    def wait_for_links(self, count):
        """Waits until `count` connections have been made in all."""
        with self._changed:
            assert self._changed.wait_for(lambda: len(self.links) >= count, PATIENCE)

    def close(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        for link in self.links:
            link.cut()
            link.client.close()
            link.server.close()
