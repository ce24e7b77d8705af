"""Builds the package, with its message classes made from the service's protos."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
PROTOS = HERE.parent.parent / "proto"
MESSAGES = HERE / "src" / "overland" / "v1"


def find_protoc() -> list[str]:
    """The system's, whose code suits the system's runtime, unless it is too old to write type stubs."""
    if shutil.which("protoc") and b"--pyi_out" in subprocess.check_output(["protoc", "--help"]):
        return ["protoc"]
    return [sys.executable, "-m", "grpc_tools.protoc"]


def generate_messages() -> None:
    shutil.rmtree(MESSAGES, ignore_errors=True)
    protos = sorted(PROTOS.glob("overland/v1/*.proto"))
    outputs = ["--python_out=src", "--pyi_out=src"]
    subprocess.run([*find_protoc(), f"-I{PROTOS}", *outputs, *map(str, protos)], cwd=HERE, check=True)
    modules = [f"{proto.stem}_pb2" for proto in protos if proto.stem != "service"]
    (MESSAGES / "__init__.py").write_text("".join(f"from .{module} import *\n" for module in modules))


def least_protobuf() -> str:
    """Newer generated code names its version, and refuses an older runtime."""
    named = re.search(r"Protobuf Python Version: ([\d.]+)", (MESSAGES / "plan_pb2.py").read_text())
    return named[1] if named else "3.20"


# A source distribution has the messages already, and no protos.
if PROTOS.is_dir():
    generate_messages()

setup(
    package_dir={"": "src"},
    packages=["overland", "overland.v1"],
    package_data={"": ["py.typed", "*.pyi"]},
    install_requires=["grpcio>=1.51", "numpy>=1.22", f"protobuf>={least_protobuf()}"],
)
