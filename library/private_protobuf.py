#!/usr/bin/env python3
"""Renames Protobuf's symbols in a shared library, so that liboverland has a Protobuf of its own.

A program that links liboverland may have Protobuf too. If that is another version, the loader would mix the two.
If it is the same and the program has Overland's messages, Protobuf would abort on meeting them twice. Static linking
would prevent both, but Debian's libprotobuf.a cannot go into a shared library. So the build runs this on a copy of
libprotobuf.so, and on liboverland, which then finds Protobuf only in that copy.

The new names have the lengths and the GNU hashes of the old, so nothing else in either file has to change.
"""

import argparse
import re
from pathlib import Path

# The hash is h * 33 + c over the characters, so adding 1 to one and taking 33 from the next leaves it as it was.
RENAMED = {b"6google8protobuf": b"6google8protocTf", b"google_2fprotobuf": b"google_2fprotocTf"}
SONAME = re.compile(rb"libprotobuf\.so\.\d+(?=\0)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path, help="may be the source")
    parser.add_argument("soname", type=str.encode, help="the file name of the copy of libprotobuf.so")
    options = parser.parse_args()

    content = options.source.read_bytes()
    old_soname = SONAME.search(content)
    if not old_soname or len(old_soname[0]) < len(options.soname) or b".gnu.hash\0" not in content:
        parser.error(f"{options.source}: give a library with a GNU hash table that is or needs libprotobuf.so.NN")
    content = content.replace(old_soname[0], options.soname.ljust(len(old_soname[0]), b"\0"))
    for old, new in RENAMED.items():
        content = content.replace(old, new)
    options.target.write_bytes(content)


if __name__ == "__main__":
    main()
