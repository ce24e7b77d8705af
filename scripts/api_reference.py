#!/usr/bin/python3 -B
"""Write the reference part of docs/api.md and the C# messages from the protos, or check that they are up to date."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import csharp_messages
from google.protobuf import descriptor_pb2 as pb

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "api.md"
CSHARP = ROOT / "clients" / "csharp" / "Messages.cs"
MARK = "<!-- The rest is written by scripts/api_reference.py. Change the protos, then run ./dev lint --fix. -->\n"
FIRST_FILES = ["service", "plan", "position", "path", "mobility", "overlay"]


def read_protos() -> list[pb.FileDescriptorProto]:
    protos = sorted((ROOT / "proto").glob("overland/v1/*.proto"))
    command = ["protoc", f"-I{ROOT / 'proto'}", "--include_source_info", "-o/dev/stdout", *map(str, protos)]
    files = pb.FileDescriptorSet.FromString(subprocess.check_output(command)).file
    by_stem = {Path(file.name).stem: file for file in files}
    return [by_stem[stem] for stem in dict.fromkeys([*FIRST_FILES, *sorted(by_stem)])]


def link(type_name: str) -> str:
    name = type_name.rpartition(".")[2]
    return f"[{name}](#{name.lower()})"


def type_of(field: pb.FieldDescriptorProto, message: pb.DescriptorProto) -> str:
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            return "map of " + " to ".join(type_of(part, entry) for part in entry.field)
    scalar: str = pb.FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = link(field.type_name) if field.type_name else scalar
    if field.label == field.LABEL_REPEATED:
        return f"list of {name}"
    return f"optional {name}" if field.proto3_optional else name


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


class Reference:
    """The blocks of Markdown for one proto file. Exits at anything that has no comment."""

    def __init__(self, file: pb.FileDescriptorProto) -> None:
        self.file = file
        self.comments = {tuple(place.path): place.leading_comments for place in file.source_code_info.location}

    def comment(self, name: str, *path: int) -> str:
        paragraphs = re.split(r"\n\s*\n", self.comments.get(path, "").strip())
        if not paragraphs[0]:
            sys.exit(f"proto/{self.file.name}: {name} has no comment")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    def blocks(self) -> Iterator[str]:
        yield "## Calls" if self.file.service else f"## {Path(self.file.name).name}"
        for index, service in enumerate(self.file.service):
            yield from self.service(service, self.file.SERVICE_FIELD_NUMBER, index)
        for index, message in enumerate(self.file.message_type):
            yield from self.message(message, self.file.MESSAGE_TYPE_FIELD_NUMBER, index)
        for index, enum in enumerate(self.file.enum_type):
            yield from self.enum(enum, self.file.ENUM_TYPE_FIELD_NUMBER, index)

    def service(self, service: pb.ServiceDescriptorProto, *path: int) -> Iterator[str]:
        yield self.comment(service.name, *path)
        rows = [
            [
                f"`{call.name}`",
                link(call.input_type),
                ("stream of " if call.server_streaming else "") + link(call.output_type),
                self.comment(call.name, *path, service.METHOD_FIELD_NUMBER, index),
            ]
            for index, call in enumerate(service.method)
        ]
        yield table(["Call", "Request", "Response", "What it does"], rows)

    def message(self, message: pb.DescriptorProto, *path: int) -> Iterator[str]:
        yield f"### {message.name}"
        yield self.comment(message.name, *path)
        rows = [
            [
                f"`{field.name}`",
                type_of(field, message),
                self.comment(field.name, *path, message.FIELD_FIELD_NUMBER, index),
            ]
            for index, field in enumerate(message.field)
        ]
        yield table(["Field", "Type", "Meaning"], rows)
        for index, choice in enumerate(message.oneof_decl):
            members = [field for field in message.field if field.HasField("oneof_index") and field.oneof_index == index]
            if not members[0].proto3_optional:
                names = ", ".join(f"`{field.name}`" for field in members)
                yield f"One of {names}. {self.comment(choice.name, *path, message.ONEOF_DECL_FIELD_NUMBER, index)}"

    def enum(self, enum: pb.EnumDescriptorProto, *path: int) -> Iterator[str]:
        yield f"### {enum.name}"
        yield self.comment(enum.name, *path)
        rows = [
            [f"`{value.name}`", self.comment(value.name, *path, enum.VALUE_FIELD_NUMBER, index)]
            for index, value in enumerate(enum.value)
        ]
        yield table(["Value", "Meaning"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="rewrite them")
    fix = parser.parse_args().fix
    references = [Reference(file) for file in read_protos()]
    blocks = [block for reference in references for block in reference.blocks()]
    wanted = {
        PAGE: PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(blocks) + "\n",
        CSHARP: csharp_messages.source_of([(reference.file, reference.comment) for reference in references]),
    }
    for file, text in wanted.items():
        if fix:
            file.write_text(text, encoding="utf-8")
        elif file.read_text(encoding="utf-8") != text:
            sys.exit(f"{file.relative_to(ROOT)} differs from the protos; run scripts/api_reference.py --fix")


if __name__ == "__main__":
    main()
