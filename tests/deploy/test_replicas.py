"""What docs/deploying.md promises of replicas behind the load balancer. Run by `.ci/run deploy`."""

import contextlib
import http.client
import importlib
import json
import re
import signal
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from cluster import ROOT, Cluster, wait_for
from google.protobuf.json_format import ParseDict


def at(latitude, longitude):
    return {"geodetic": {"latitudeDeg": latitude, "longitudeDeg": longitude}}


ACROSS = {"start": at(46.983223, 9.024984), "goal": at(46.992175, 9.106528), "profile": "foot"}
SHORT = ACROSS | {"goal": at(46.986, 9.02)}
LONG = ACROSS | {"search": {"nodeSpacingM": 0.5, "maxExpansions": 10**9}}


def documented_retry_policy():
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)
    [policy] = [block for block in blocks if "retryPolicy" in block]
    return policy


class Client:
    """Holds one connection to the balancer."""

    def __init__(self, messages, address, policy="{}"):
        self.messages = messages
        options = {"service_config": policy, "enable_http_proxy": 0, "use_local_subchannel_pool": 1}
        self.channel = grpc.insecure_channel(address, [(f"grpc.{key}", value) for key, value in options.items()])

    def start(self, method, fields, affinity=None):
        request = ParseDict(fields, getattr(self.messages, f"{method}Request")())
        parse = getattr(self.messages, f"{method}Response").FromString
        call = self.channel.unary_unary(f"/overland.v1.PathPlannerService/{method}", response_deserializer=parse)
        metadata = [("overland-affinity", affinity)] if affinity else []
        return call.future(request.SerializeToString(), timeout=120, metadata=metadata)

    def interrupt(self, plan_id, affinity):
        return self.start("Interrupt", {"planId": plan_id}, affinity).result().interrupted

    def spread(self, replicas, count, affinity=None):
        """Makes some calls, and returns how many of them each replica answered."""
        plan_id = uuid.uuid4().hex
        for _ in range(count):
            self.start("MakePath", SHORT | {"planId": plan_id}, affinity).result()
        wait_for(lambda: sum(replica.calls(plan_id) for replica in replicas) == count, "the calls to be logged")
        return [replica.calls(plan_id) for replica in replicas]

    def reaches_all(self, replicas):
        with contextlib.suppress(grpc.RpcError):
            return all(self.spread(replicas, 2 * len(replicas)))
        return False


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("messages")
    protos = (ROOT / "proto/overland/v1").glob("*.proto")
    subprocess.run(["protoc", "-I", ROOT / "proto", f"--python_out={folder}", *protos], check=True)
    sys.path.insert(0, str(folder))
    return importlib.import_module("overland.v1.plan_pb2")


@pytest.fixture
def cluster(tmp_path):
    with contextlib.closing(Cluster(tmp_path)) as running:
        running.add_replica()
        running.add_replica()
        yield running


@pytest.fixture
def client(messages, cluster):
    """One that never retries, once the balancer has found both replicas."""
    plain = Client(messages, cluster.grpc)
    with plain.channel:
        wait_for(lambda: plain.reaches_all(cluster.replicas), "the balancer")
        yield plain


def test_calls_on_one_connection_take_turns_and_reach_a_new_replica(cluster, client):
    assert client.spread(cluster.replicas, 20) == pytest.approx([10, 10], abs=2)
    cluster.add_replica()
    wait_for(lambda: client.reaches_all(cluster.replicas), "the third replica to be called")
    assert client.spread(cluster.replicas, 30) == pytest.approx([10, 10, 10], abs=3)


def test_interrupt_reaches_a_plan_by_its_affinity(messages, cluster, client):
    keys = {tuple(client.spread(cluster.replicas, 3, key)): key for key in (f"platoon-{n}" for n in range(16))}
    assert set(keys) == {(3, 0), (0, 3)}, "each key keeps to one replica, and both have keys"

    other = Client(messages, cluster.grpc)
    for right, wrong in (keys.values(), reversed(keys.values())):
        plan = client.start("MakePath", LONG | {"planId": "long"}, right)
        client.spread(cluster.replicas, 1, right)  # Sent after it, so the plan has arrived.
        assert not other.interrupt("long", wrong)
        assert other.interrupt("long", right)
        assert plan.result().outcome == messages.OUTCOME_INTERRUPTED


def test_a_cancel_passes_through_the_balancer(cluster, client):
    plan = client.start("MakePath", LONG | {"planId": "long"}, "key")
    replica = cluster.replicas[client.spread(cluster.replicas, 1, "key").index(1)]
    plan.cancel()
    wait_for(lambda: replica.calls("long"), "the plan to end")
    assert '"CANCELLED"' in replica.log.read_text()


def test_http_calls_pass_through_the_balancer(cluster):
    def post():
        with contextlib.closing(http.client.HTTPConnection(cluster.http)) as connection:
            connection.request("POST", "/v1/MakePath", json.dumps(SHORT), {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status == 200 and json.load(response)

    assert wait_for(post, "the balancer")["outcome"] == "OUTCOME_FOUND"


def outcomes_while_losing_a_replica(cluster, client, how):
    """Keeps eight calls going, half of them with affinity. Returns each call's path, or its status code."""
    outcomes = []
    done = threading.Event()

    def keep_calling(worker):
        while not done.is_set():
            call = client.start("MakePath", ACROSS | {"planId": "load"}, f"key-{worker}" if worker % 2 else None)
            outcomes.append(call.code() if call.exception() else call.result().path.SerializeToString())

    with ThreadPoolExecutor(8) as pool:
        workers = [pool.submit(keep_calling, worker) for worker in range(8)]
        try:
            victim = cluster.replicas[0]
            wait_for(lambda: victim.calls("load") >= 25, "the load to build")
            victim.process.send_signal(how)
            victim.process.wait()
            before = len(outcomes)
            wait_for(lambda: len(outcomes) >= before + 100, "calls after the loss")
        finally:
            done.set()
    for worker in workers:
        worker.result()
    return outcomes


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_losing_a_replica_under_load_loses_no_call(messages, cluster, client, how):
    expected = client.start("MakePath", ACROSS).result().path.SerializeToString()
    assert expected
    patient = Client(messages, cluster.grpc, documented_retry_policy())
    outcomes = outcomes_while_losing_a_replica(cluster, patient, how)
    assert [outcome for outcome in outcomes if outcome != expected] == []


def test_a_call_that_dies_with_its_replica_is_unavailable(cluster, client):
    """That is the code which the policy retries."""
    plan = client.start("MakePath", LONG, "key")
    cluster.replicas[client.spread(cluster.replicas, 1, "key").index(1)].process.kill()
    assert plan.code() == grpc.StatusCode.UNAVAILABLE
