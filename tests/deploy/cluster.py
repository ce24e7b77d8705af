"""Real servers behind Debian's HAProxy, with the shipped configuration, all on loopback."""

import json
import os
import socket
import socketserver
import struct
import subprocess
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOOPBACK = "127.0.0.1"


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def free_ports(count):
    sockets = [socket.create_server((LOOPBACK, 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class NameServer(socketserver.UDPServer):
    """Stands in for Docker's: the name `replica` has the address of every replica."""

    def __init__(self):
        super().__init__((LOOPBACK, 0), None)
        self.addresses = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request, client_address):
        query = request[0]
        question = query[12 : query.index(b"\0", 12) + 5]
        addresses = list(self.addresses) if question == b"\x07replica\0\0\x01\0\x01" else []
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
        record = struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4)  # The question's name, A, IN, seconds, bytes.
        answers = b"".join(record + socket.inet_aton(address) for address in addresses)
        self.socket.sendto(header + question + answers, client_address)


class Replica:
    """As in Compose, each has an address of its own and the same ports as the rest."""

    def __init__(self, address, grpc_port, http_port, folder):
        self.log = folder / f"{address}.log"
        settings = {"OVERLAND_LISTEN": f"{address}:{grpc_port}", "OVERLAND_HTTP": f"{address}:{http_port}"}
        with self.log.open("w") as log:
            command = [ROOT / "build/overland", "serve", "--threads", "2"]
            self.process = subprocess.Popen(command, env=os.environ | settings, stderr=log)

    def is_serving(self):
        assert self.process.poll() is None, self.log.read_text()
        return '"serving"' in self.log.read_text()

    def calls(self, plan_id):
        """How many plans with this id it has answered."""
        lines = map(json.loads, self.log.read_text().split("\n")[:-1])
        return sum(line.get("method") == "MakePath" and line.get("plan_id") == plan_id for line in lines)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.names = NameServer()
        self.replicas = []
        grpc_port, http_port, *self.replica_ports = free_ports(4)
        self.grpc = f"{LOOPBACK}:{grpc_port}"
        self.http = f"{LOOPBACK}:{http_port}"
        settings = {
            "BALANCER_DNS": f"{LOOPBACK}:{self.names.server_address[1]}",
            "BALANCER_GRPC": self.grpc,
            "BALANCER_HTTP": self.http,
            "BALANCER_REPLICA_GRPC_PORT": str(self.replica_ports[0]),
            "BALANCER_REPLICA_HTTP_PORT": str(self.replica_ports[1]),
        }
        command = ["/usr/sbin/haproxy", "-db", "-f", ROOT / "docker/haproxy.cfg"]
        self.balancer = subprocess.Popen(command, env=settings)

    def add_replica(self):
        """Its name comes before its ports open, as a container's does."""
        address = f"127.0.0.{len(self.replicas) + 2}"
        self.names.addresses.append(address)
        self.replicas.append(Replica(address, *self.replica_ports, self.folder))
        wait_for(self.replicas[-1].is_serving, f"the replica at {address}")

    def close(self):
        for process in (self.balancer, *(replica.process for replica in self.replicas)):
            process.kill()
            process.wait()
        self.names.shutdown()
        self.names.server_close()
