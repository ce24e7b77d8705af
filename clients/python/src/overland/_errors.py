import grpc

_CODES = {code.value[0]: code for code in grpc.StatusCode}


class Error(Exception):
    """A call that failed. "No route" is not one: it is a Route's outcome."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


def numbered_error(code: int, message: str) -> Error:
    return Error(_CODES.get(code, grpc.StatusCode.UNKNOWN), message)
