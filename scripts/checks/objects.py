"""objects.py RULE ROOT BUILD: checks a build's object code. RULE is a key of RULES."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import folders

# Object files by their sources' paths from the root.
Objects = dict[Path, Path]

# api/ and host/ divide only sizes and counts.
SECRET_FOLDERS = ("base", "hash", "merkle", "ntru", "schemes", "keyfile")
FUNCTION = re.compile(r"^[0-9a-f]+ <([^>]+)>:$")
# x86 and Arm divisions and square roots, then calls to the compiler's division routines.
DIVISION = re.compile(
    r":\t(?:[isuvf]|fi)?(?:div|sqrt)\w*\b"
    r"|\b__(?:u?(?:div|mod|divmod)[sdt]i[34]|aeabi_u?[il]div\w*)\b"
)
# The one division of secrets, which docs/security.md states: in binary64, on normal operands.
FALCON_INVERSION = (Path("src/schemes/falcon/kernels"), "invert_normal")
BINARY64_DIVISION = re.compile(r":\t(?:v?div[sp]d\s|fdiv\s+(?:d\d|v\d+\.2d))")
FREESTANDING = {"memcpy", "memmove", "memset", "memcmp", "_GLOBAL_OFFSET_TABLE_"}
# base/system.h: the calls from the freestanding code into host/.
CALLS_INTO_HOST = "wt_system_"


def output_of(tool: str, *arguments: str | Path) -> list[str]:
    """$BINUTILS is the prefix of another processor's tools."""
    command = [os.environ.get("BINUTILS", "") + tool, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def listings(objects: Objects, tool: str, *options: str) -> Iterator[tuple[Path, str]]:
    """Each line with its source. One run takes all the files, since the tools are slow to start."""
    sources = {str(file): source for source, file in objects.items()}
    source = next(iter(objects), Path())
    for line in output_of(tool, *options, *sources) if sources else []:
        # Both tools begin a file's part with its name and a colon.
        source = sources.get(line.partition(":")[0], source)
        yield source, line


def symbols(objects: Objects, which: str) -> Iterator[tuple[Path, str]]:
    options = ("--extern-only", f"--{which}-only", "--print-file-name")
    return (
        (source, line.split()[-1])
        for source, line in listings(objects, "nm", *options)
        if " " in line
    )


def objects_of(root: Path, build: Path) -> Objects:
    """From the build's own list, since objects of deleted sources stay behind. The tests need not
    have been built."""
    objects: Objects = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        file = Path(entry["directory"], words[words.index("-o") + 1])
        if source.is_relative_to(root / "src") or (
            source.is_relative_to(root / "apps") and file.exists()
        ):
            objects[source.relative_to(root)] = file
    return objects


def in_library(objects: Objects) -> Objects:
    return {source: file for source, file in objects.items() if source.parts[0] == "src"}


def definitions(objects: Objects) -> dict[str, Path]:
    return {name: source for source, name in symbols(objects, "defined")}


def may_divide(source: Path, function: str, line: str) -> bool:
    if (source.parent, function) == FALCON_INVERSION:
        return BINARY64_DIVISION.search(line) is not None
    return function.endswith("_var")


def divisions(objects: Objects) -> Iterator[str]:
    secret = {s: file for s, file in in_library(objects).items() if s.parts[1] in SECRET_FOLDERS}
    function = ""
    for source, line in listings(
        secret, "objdump", "--disassemble", "--reloc", "--no-show-raw-insn"
    ):
        if label := FUNCTION.match(line):
            # Without the compiler's suffixes, such as .constprop.0.
            function = label[1].split(".")[0]
        elif (
            ("div" in line or "mod" in line or "sqrt" in line)
            and DIVISION.search(line)
            and not may_divide(source, function, line)
        ):
            yield f"{source}: {function} divides: {' '.join(line.split()[1:])}"


def freestanding(objects: Objects) -> Iterator[str]:
    known = FREESTANDING | definitions(objects).keys()
    for source, name in symbols(objects, "undefined"):
        if name not in known and not source.is_relative_to("src/host"):
            yield f"{source}: needs {name}"


def order(objects: Objects) -> Iterator[str]:
    defined = definitions(in_library(objects))
    for source, name in symbols(objects, "undefined"):
        if name not in defined:
            continue
        if source.parts[0] != "src":
            if not name.startswith("wattle_"):
                yield f"{source}: uses {name}, which is not public"
        elif not name.startswith(CALLS_INTO_HOST) and (
            reason := folders.objection(source.relative_to("src"), defined[name].relative_to("src"))
        ):
            yield f"{source}: uses {name}, but {reason}"


RULES: dict[str, Callable[[Objects], Iterator[str]]] = {
    "divisions": divisions,
    "freestanding": freestanding,
    "order": order,
}


def findings(rule: str, root: Path, build: Path) -> list[str]:
    objects = objects_of(root.resolve(), build)
    return list(RULES[rule](objects)) if in_library(objects) else [f"{build}: no objects to check"]


if __name__ == "__main__":
    sys.exit("\n".join(findings(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))) or None)
