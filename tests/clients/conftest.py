import pytest
from harness import Server

import overland


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def client(server):
    with overland.Client(server.grpc) as connected:
        yield connected
