"""What each kind of call sends, and sends again after a failure. Nothing here touches the network."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import grpc
from google.protobuf.message import Message

from overland import v1
from overland._errors import Error, numbered_error
from overland._results import Answer, Route, UnitMove

Result = TypeVar("Result")
Reply = TypeVar("Reply", bound=Message)
OnProgress = Callable[[v1.Progress], object]


class Job(Generic[Result]):
    """One of the user's calls, however many attempts it takes."""

    def __init__(self, request: Message, reply_type: type[Message]) -> None:
        self.method = "/overland.v1.PathPlannerService/" + request.DESCRIPTOR.name.removesuffix("Request")
        self.reply_type = reply_type
        self.request = request
        self.can_repeat = True

    def remaining(self) -> Message:
        """The request for the next attempt."""
        return self.request

    def accept(self, reply: Any) -> Iterator[Result]:
        """What the user gets for one reply."""
        raise NotImplementedError

    def finish(self) -> None:
        """Raises Error if an attempt that the server completed has left something undone."""


class Plain(Job[Reply]):
    """Hands over each reply as it is, and so cannot be repeated after the first."""

    def __init__(self, request: Message, reply_type: type[Reply]) -> None:
        super().__init__(request, reply_type)

    def accept(self, reply: Reply) -> Iterator[Reply]:
        self.can_repeat = False
        yield reply


class Planned(Job[Route]):
    """One route, with its progress if someone is watching."""

    def __init__(self, request: v1.MakePathRequest, on_progress: OnProgress | None) -> None:
        self._asked = v1.MakePathRequest()
        self._asked.CopyFrom(request)  # The user may change theirs while the Route lives.
        if on_progress:
            super().__init__(v1.WatchPathRequest(request=request), v1.WatchPathResponse)
        else:
            super().__init__(request, v1.MakePathResponse)
        self._on_progress = on_progress

    def accept(self, reply: Any) -> Iterator[Route]:
        if self._on_progress and reply.HasField("progress"):
            self._on_progress(reply.progress)
        else:
            self.can_repeat = False
            yield Route(reply.response if self._on_progress else reply, self._asked)


def _entity_of(field: v1.Field) -> v1.MakePathRequest:
    """All that a field says of its entity, world and overlay."""
    shared = v1.MakePathRequest.DESCRIPTOR.fields_by_name
    return v1.MakePathRequest(**{part.name: value for part, value in field.ListFields() if part.name in shared})


class Batch(Job[Answer]):
    """Many items, each answered once. Another attempt carries only those that are still unanswered."""

    def __init__(self, request: v1.MakePathsRequest | v1.FollowFieldRequest, kept: Callable[[str], bool]) -> None:
        is_field = isinstance(request, v1.FollowFieldRequest)
        super().__init__(request, v1.FollowFieldResponse if is_field else v1.MakePathsResponse)
        self._list_name = "starts" if is_field else "requests"
        self._items: Sequence[Any] = getattr(request, self._list_name)
        self._field_entity = _entity_of(request.field) if isinstance(request, v1.FollowFieldRequest) else None
        self._kept = kept
        self._unanswered = set(range(len(self._items)))
        self._sent: list[int] = []
        self._deferred: Error | None = None

    def remaining(self) -> Message:
        self._sent = sorted(self._unanswered)
        self._deferred = None
        if len(self._sent) == len(self._items):
            return self.request
        fields = {field.name: value for field, value in self.request.ListFields()}
        return type(self.request)(**fields | {self._list_name: [self._items[index] for index in self._sent]})

    def accept(self, reply: Any) -> Iterator[Answer]:
        index = self._sent[reply.index]
        kind = reply.WhichOneof("result")
        error = numbered_error(reply.error.code, reply.error.message) if kind == "error" else None
        lacks_overlay = error is not None and error.code == grpc.StatusCode.FAILED_PRECONDITION
        if lacks_overlay and self._kept(getattr(self._items[index], "overlay_hash", "")):
            self._deferred = error
            return
        self._unanswered.remove(index)
        has_goal = isinstance(reply, v1.FollowFieldResponse) and reply.HasField("goal_index")
        yield Answer(
            index,
            route=Route(reply.response, self._field_entity or self._items[index]) if kind == "response" else None,
            steering=reply.steering if kind == "steering" else None,
            error=error,
            goal_index=reply.goal_index if has_goal else None,
        )

    def finish(self) -> None:
        if self._deferred:
            raise self._deferred


def _member_entity(unit: v1.Unit, member: v1.Member) -> v1.MakePathRequest:
    request = v1.MakePathRequest()
    request.CopyFrom(unit.route)
    request.profile = member.profile or request.profile
    for field, _ in member.mobility.ListFields():
        if field.name.endswith("_types"):  # A list of types replaces the unit's, where merging would append.
            request.mobility.ClearField(field.name)
    request.mobility.MergeFrom(member.mobility)
    return request


class March(Job[UnitMove]):
    """Units, each handed over once and whole.

    Later units give way to earlier ones, so another attempt carries them all. It repeats the same answers.
    """

    def __init__(self, request: v1.MoveUnitsRequest, kept: Callable[[str], bool]) -> None:
        super().__init__(request, v1.MoveUnitsResponse)
        self._units = request.units
        self._kept = kept
        self._answered = 0
        self._world_version = ""
        self._plan = v1.UnitPlan()
        self._paths: dict[int, v1.Path] = {}

    def accept(self, reply: v1.MoveUnitsResponse) -> Iterator[UnitMove]:
        if reply.unit < self._answered:
            return
        unit = self._units[reply.unit]
        if reply.HasField("error"):
            error = numbered_error(reply.error.code, reply.error.message)
            if error.code == grpc.StatusCode.FAILED_PRECONDITION and self._kept(unit.route.overlay_hash):
                raise error
            self._answered += 1
            yield UnitMove(reply.unit, error=error)
            return
        if reply.HasField("plan"):
            self._begin(reply.plan)
        else:
            self._paths[reply.member.index] = reply.member.path
        has_members = self._plan.outcome in (v1.OUTCOME_FOUND, v1.OUTCOME_PARTIAL)
        if not has_members or len(self._paths) == len(unit.members):
            self._answered += 1
            self._world_version = self._world_version or self._plan.world_version
            members = [self._route(self._paths[i], _member_entity(unit, unit.members[i])) for i in sorted(self._paths)]
            yield UnitMove(reply.unit, self._plan, self._route(self._plan.route, unit.route), tuple(members))

    def finish(self) -> None:
        if self._answered < len(self._units):
            raise Error(grpc.StatusCode.INTERNAL, f"the server did not finish units[{self._answered}]")

    def _begin(self, plan: v1.UnitPlan) -> None:
        if self._world_version and plan.world_version not in ("", self._world_version):
            raise Error(
                grpc.StatusCode.ABORTED, "the world changed after some units were answered; move them all again"
            )
        self._plan, self._paths = plan, {}

    def _route(self, path: v1.Path, entity: v1.MakePathRequest) -> Route:
        plan = self._plan
        return Route(
            v1.MakePathResponse(outcome=plan.outcome, detail=plan.detail, path=path, late_s=plan.late_s), entity
        )
