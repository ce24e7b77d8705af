import time
from collections.abc import Generator, Iterable, Iterator
from typing import Any

import grpc

from overland import v1
from overland._errors import Error
from overland._jobs import Batch, Job, March, OnProgress, Plain, Planned, Result
from overland._messages import Fields, Place, message
from overland._requests import Checked, batch_request, check_request, march_request, path_request
from overland._results import Answer, Route, UnitMove
from overland._session import CHANNEL_OPTIONS, Attempts, Session


class Client:
    """Calls a server and waits. Thread-safe.

    Keywords are fields of a call's request, and take plain values, as for overland.message().

    A call is tried five times while the server is away or full, and then raises Error. Ctrl-C cancels it on the
    server too, as does closing an iterator before its end.
    """

    def __init__(
        self,
        address: str = "localhost:50051",
        *,
        token: str | None = None,
        credentials: grpc.ChannelCredentials | None = None,
        affinity: str | None = None,
        timeout_s: float | None = None,
    ) -> None:
        """`credentials` are for TLS. `timeout_s` limits each call, with its retries."""
        self._session = Session(token, affinity, timeout_s)
        if credentials:
            self._channel = grpc.secure_channel(address, credentials, CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels any call that is under way."""
        self._channel.close()

    def route(self, start: Place, goal: Place, *, on_progress: OnProgress | None = None, **fields: Any) -> Route:
        """Short for make_path(path_request(start, goal, ...))."""
        return self.make_path(path_request(start, goal, **fields), on_progress=on_progress)

    def make_path(
        self,
        request: v1.MakePathRequest | Fields | None = None,
        *,
        on_progress: OnProgress | None = None,
        **fields: Any,
    ) -> Route:
        """Plans one route. During a long plan, `on_progress` is called about ten times a second."""
        return self._one(Planned(message(v1.MakePathRequest, request, **fields), on_progress))

    def make_paths(
        self, requests: Iterable[v1.MakePathRequest | Fields], **fields: Any
    ) -> Generator[Answer, None, None]:
        """One answer for each request, as they are ready. Keywords are set in every request."""
        return self._run(Batch(batch_request(requests, fields), self._session.keeps))

    def move_units(self, units: Iterable[v1.Unit | Fields], **fields: Any) -> Generator[UnitMove, None, None]:
        """One move for each unit, in order. Earlier units have right of way. Keywords are set in every unit."""
        return self._run(March(march_request(units, fields), self._session.keeps))

    def follow_field(
        self, field: v1.Field | Fields | Iterable[Place], starts: Iterable[Place], **fields: Any
    ) -> Generator[Answer, None, None]:
        """One answer for each start, as they are ready. The field may be just its goals."""
        request = message(v1.FollowFieldRequest, field=field, starts=starts, **fields)
        return self._run(Batch(request, self._session.keeps))

    def put_overlay(self, overlay: v1.Overlay | Fields | None = None, world: str = "", **fields: Any) -> str:
        """Gives an `overlay_hash` for requests. This client puts the overlay again whenever a server lacks it."""
        put = v1.PutOverlayRequest(overlay=message(v1.Overlay, overlay, **fields), world=world)
        return self._session.keep(self._one(Plain(put, v1.PutOverlayResponse)).overlay_hash, put)

    def interrupt(self, plan_id: str) -> bool:
        """Stops the caller's plans that have this id, and says whether there were any."""
        return self._one(Plain(v1.InterruptRequest(plan_id=plan_id), v1.InterruptResponse)).interrupted

    def check_path(self, request: Checked = None, **fields: Any) -> v1.CheckPathResponse:
        """Whether the rest of a Route or path is still good. A Route knows its own entity and overlay."""
        return self._one(Plain(check_request(request, fields), v1.CheckPathResponse))

    def find_reach(self, request: v1.FindReachRequest | Fields | None = None, **fields: Any) -> v1.FindReachResponse:
        """The ground that can be reached in time."""
        return self._one(Plain(message(v1.FindReachRequest, request, **fields), v1.FindReachResponse))

    def make_cost_matrix(
        self, request: v1.MakeCostMatrixRequest | Fields | None = None, **fields: Any
    ) -> v1.MakeCostMatrixResponse:
        """The cost from each start to each goal."""
        return self._one(Plain(message(v1.MakeCostMatrixRequest, request, **fields), v1.MakeCostMatrixResponse))

    def get_field_grid(
        self, request: v1.GetFieldGridRequest | Fields | None = None, **fields: Any
    ) -> Generator[v1.GetFieldGridResponse, None, None]:
        """A whole field as a raster, in parts. It is not tried again once the first has come."""
        return self._run(Plain(message(v1.GetFieldGridRequest, request, **fields), v1.GetFieldGridResponse))

    def get_going_grid(
        self, request: v1.GetGoingGridRequest | Fields | None = None, **fields: Any
    ) -> Generator[v1.GetGoingGridResponse, None, None]:
        """Cross-country speed as a raster, in parts. It is not tried again once the first has come."""
        return self._run(Plain(message(v1.GetGoingGridRequest, request, **fields), v1.GetGoingGridResponse))

    def get_world(self, world: str = "", *, survey: bool = False) -> v1.GetWorldResponse:
        """Describes a world, with the profiles and metrics on offer."""
        return self._one(Plain(v1.GetWorldRequest(world=world, survey=survey), v1.GetWorldResponse))

    def sample_terrain(self, places: Iterable[Place], world: str = "") -> v1.SampleTerrainResponse:
        """The height, slope and cover of the ground at each place."""
        request = message(v1.SampleTerrainRequest, world=world, positions=places)
        return self._one(Plain(request, v1.SampleTerrainResponse))

    def _one(self, job: Job[Result]) -> Result:
        [result] = self._run(job)
        return result

    def _run(self, job: Job[Result]) -> Generator[Result, None, None]:
        attempts = Attempts(self._session, job)
        while True:
            try:
                for step in attempts.steps():
                    for result in self._exchange(step, attempts):
                        if step is job:
                            attempts.note_progress()
                            yield result
                return
            except Error as error:
                time.sleep(attempts.pause_after(error))

    def _exchange(self, job: Job[Result], attempts: Attempts) -> Iterator[Result]:
        # On the wire, a single reply is a stream of one.
        method = self._channel.unary_stream(job.method, None, job.reply_type.FromString)
        call = method(job.remaining().SerializeToString(), **attempts.options())
        try:
            for reply in call:
                yield from job.accept(reply)
        except grpc.RpcError as failure:
            raise Error(failure.code(), failure.details()) from None
        finally:
            call.cancel()
        job.finish()
