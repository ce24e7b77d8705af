"""What the two clients share: their settings, the overlays that they have put, and when to try again."""

import random
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

import grpc
from google.protobuf.message import Message

from overland import v1
from overland._errors import Error
from overland._jobs import Job, Plain

MOST_ATTEMPTS = 5
FIRST_BACKOFF_S = 0.1
LONGEST_BACKOFF_S = 2.0
BACKOFF_MULTIPLIER = 3
RETRYABLE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.CANCELLED)
MOST_OVERLAYS_KEPT = 1024
AFFINITY = "overland-affinity"

CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    # Left alone, gRPC would wait longer to reconnect than all our attempts take.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
)


def overlay_hashes(message: Message) -> Iterator[str]:
    """Those that a request names, itself or in the requests, fields and units that it holds."""
    for field, value in message.ListFields():
        if field.name == "overlay_hash":
            yield value
        elif field.name in ("request", "requests", "field", "units", "route"):
            for part in [value] if isinstance(value, Message) else value:
                yield from overlay_hashes(part)


class Session:
    """Thread-safe."""

    def __init__(self, token: str | None, affinity: str | None, timeout_s: float | None) -> None:
        self.timeout_s = timeout_s
        self.metadata = {"authorization": f"Bearer {token.strip()}"} if token else {}
        if affinity:
            self.metadata[AFFINITY] = affinity
        self._overlays: OrderedDict[str, v1.PutOverlayRequest] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, overlay_hash: str, put: v1.PutOverlayRequest) -> str:
        with self._lock:
            self._overlays[overlay_hash] = put
            self._overlays.move_to_end(overlay_hash)
            if len(self._overlays) > MOST_OVERLAYS_KEPT:
                self._overlays.popitem(last=False)
        return overlay_hash

    def keeps(self, overlay_hash: str) -> bool:
        return overlay_hash in self._overlays

    def recall(self, request: Message) -> dict[str, v1.PutOverlayRequest]:
        """The kept overlays that a request names. They become the last to be forgotten."""
        with self._lock:
            named = set(overlay_hashes(request)) & self._overlays.keys() if self._overlays else set()
            for overlay_hash in named:
                self._overlays.move_to_end(overlay_hash)
            return {overlay_hash: self._overlays[overlay_hash] for overlay_hash in sorted(named)}


class Attempts:
    """The attempts at one job, under one deadline."""

    def __init__(self, session: Session, job: Job[Any]) -> None:
        self._job = job
        self._metadata = dict(session.metadata)
        self._deadline = None if session.timeout_s is None else time.monotonic() + session.timeout_s
        self._overlays = session.recall(job.request)
        self._must_put = False
        self._failures = 0

    def options(self) -> dict[str, Any]:
        """For gRPC."""
        left_s = None if self._deadline is None else max(0, self._deadline - time.monotonic())
        return {"timeout": left_s, "metadata": tuple(self._metadata.items())}

    def steps(self) -> list[Job[Any]]:
        """The calls of the next attempt, which end with the job itself."""
        puts = self._overlays.values() if self._must_put else ()
        return [*(Plain(put, v1.PutOverlayResponse) for put in puts), self._job]

    def note_progress(self) -> None:
        """A long batch may outlive any number of interruptions."""
        self._failures = 0

    def pause_after(self, error: Error) -> float:
        """Seconds to wait before the next attempt. Raises the error if there is to be none."""
        self._failures += 1
        if self._failures >= MOST_ATTEMPTS or not self._job.can_repeat:
            raise error
        if error.code == grpc.StatusCode.FAILED_PRECONDITION and self._overlays:
            # Behind a load balancer, the overlay and the request must reach the same replica.
            self._metadata.setdefault(AFFINITY, next(iter(self._overlays)))
            self._must_put = True
            return 0
        pause_s = min(FIRST_BACKOFF_S * BACKOFF_MULTIPLIER ** (self._failures - 1), LONGEST_BACKOFF_S)
        pause_s *= random.uniform(0.8, 1.2)
        if error.code not in RETRYABLE or (self._deadline and time.monotonic() + pause_s >= self._deadline):
            raise error
        return float(pause_s)
