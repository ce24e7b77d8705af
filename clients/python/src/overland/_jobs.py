"""What each kind of call sends, and sends again after a failure. Nothing here touches the network."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import grpc
from google.protobuf.message import Message

from overland import v1
from overland._errors import Error, numbered_error
from overland._results import Answer, Route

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
            yield Route(reply.response if self._on_progress else reply)


class Batch(Job[Answer]):
    """Many items, each answered once. Another attempt carries only those that are still unanswered."""

    def __init__(self, request: v1.MakePathsRequest | v1.FollowFieldRequest, kept: Callable[[str], bool]) -> None:
        is_field = isinstance(request, v1.FollowFieldRequest)
        super().__init__(request, v1.FollowFieldResponse if is_field else v1.MakePathsResponse)
        self._list_name = "starts" if is_field else "requests"
        self._items: Sequence[Message] = getattr(request, self._list_name)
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
            route=Route(reply.response) if kind == "response" else None,
            steering=reply.steering if kind == "steering" else None,
            error=error,
            goal_index=reply.goal_index if has_goal else None,
        )

    def finish(self) -> None:
        if self._deferred:
            raise self._deferred
