"""The Compose file, as far as it can be checked with no Docker engine."""

import re
import shlex
import subprocess
from pathlib import Path

import yaml
from cluster import LOOPBACK, Replica, free_ports, wait_for

DOCKER = Path(__file__).resolve().parents[2] / "docker"


def services(**settings):
    command = ["/usr/bin/docker-compose", "config"]
    result = subprocess.run(command, cwd=DOCKER, env=settings, stdout=subprocess.PIPE, check=True)
    return yaml.safe_load(result.stdout)["services"]


def test_with_no_settings_it_serves_the_sample_on_loopback_within_memory_limits():
    found = services()
    assert found["overland"]["volumes"] == [f"{DOCKER}/sample:/data:ro"]
    assert found["overland"]["environment"] == {"OVERLAND_WORLD": "/data/world.toml"}
    assert (DOCKER / "sample/world.toml").is_file()
    for service in found.values():
        assert service["mem_limit"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))


def test_one_setting_mounts_a_folder_and_one_counts_the_replicas():
    found = services(OVERLAND_DATA="/srv/my terrain", OVERLAND_REPLICAS="5")
    assert found["overland"]["volumes"] == found["replica"]["volumes"] == ["/srv/my terrain:/data:ro"]
    assert int(found["replica"]["deploy"]["replicas"]) == 5
    assert "ports" not in found["replica"]


def test_the_advised_reload_signals_the_server_from_inside_its_container(tmp_path):
    [advice] = re.findall(r"^docker compose .*HUP.*$", (DOCKER.parent / "docs/deploying.md").read_text(), re.MULTILINE)
    _, _, verb, service, *command = shlex.split(advice)
    assert verb == "exec"
    # The server is process 1 only if nothing wraps it.
    assert not {"init", "entrypoint", "pid"} & set(services()[service])
    assert 'ENTRYPOINT ["overland"]' in (DOCKER / "Dockerfile").read_text()

    server = Replica(LOOPBACK, *free_ports(2), tmp_path)
    try:
        wait_for(server.is_serving, "the server")
        script, count = re.subn(r" 1$", f" {server.process.pid}", command[-1])
        assert count == 1
        subprocess.run([*command[:-1], script], check=True)
        wait_for(lambda: '"event":"reloaded","failures":0' in server.log.read_text(), "the reload")
    finally:
        server.process.kill()
        server.process.wait()
