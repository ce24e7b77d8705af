"""Loads the library at run time, as Java or a game engine would, and makes the calls that standard input names."""

import ctypes
import json
import sys

library = ctypes.CDLL(sys.argv[1])
library.overland_last_error.restype = ctypes.c_char_p
engine = ctypes.c_void_p()
assert library.overland_open(None, ctypes.byref(engine)) == 0, library.overland_last_error()
replies = {}


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t)
def keep(method, reply, _size):
    replies[method.decode()] += reply.decode() + "\n"
    return 0


for name, request in json.load(sys.stdin).items():
    replies[name] = ""
    status = library.overland_call_json(engine, name.encode(), json.dumps(request).encode(), keep, name.encode())
    assert status == 0, library.overland_last_error()
library.overland_close(engine)
print(json.dumps(replies))
