"""The Compose file, as far as it can be checked with no Docker engine."""

import subprocess
from pathlib import Path

import yaml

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
