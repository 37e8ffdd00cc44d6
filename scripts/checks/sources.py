"""sources.py ROOT: checks includes, conditional compilation and intrinsics."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import folders

COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|/\*.*?\*/|//[^\n]*', re.DOTALL)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"]+)[>"]', re.MULTILINE)
GUARD = re.compile(r"\A\s*#ifndef (\w+_H)\n#define \1\n")
CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif)\b", re.MULTILINE)
INTRINSIC = re.compile(
    r"\b(?:_mm\d*_\w+|__m(?:ask)?\d+\w*|__builtin_ia32\w+|\w+intrin\.h|arm_neon)"
)
# What a compiler supplies without a C library.
FREESTANDING = re.compile(
    r"(std(align|arg|atomic|bool|def|int)|float|limits|\w+intrin|arm_neon|wattle(/\w+)?)\.h"
)
# The public headers' compiler spellings, macOS's full sync, and the benchmark's cycle counter.
PLATFORM_FILES = ("include/wattle/export.h", "apps/kit/file.c", "apps/measure/bench/ticks_x86.c")


def without_comments(text: str) -> str:
    """Keeps strings and line numbers."""
    return COMMENT.sub(lambda m: m[0] if m[0][0] == '"' else "\n" * m[0].count("\n"), text)


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def may_be_platform_specific(path: Path) -> bool:
    if path.parts[0] == "src":
        return path.parts[1] in ("base", "host") or "kernels" in path.parts
    return str(path) in PLATFORM_FILES


def include_objection(root: Path, path: Path, name: str) -> str | None:
    library = root / "src"
    candidates = (((root / path).parent / name).resolve(), (library / name).resolve())
    found = next((file for file in candidates if file.is_file()), None)
    internal = found.relative_to(library) if found and found.is_relative_to(library) else None
    if path.parts[0] == "apps" and not internal and (root / "apps" / name).is_file():
        return folders.program_objection(path.relative_to("apps"), Path(name))
    if path.parts[0] != "src":
        return "it is not a public header" if internal else None
    if internal:
        return folders.objection(path.relative_to("src"), internal)
    if path.parts[1] in ("base", "host") or FREESTANDING.fullmatch(name):
        return None
    return "it is not a freestanding header"


def findings_in(root: Path, path: Path) -> Iterator[str]:
    text = without_comments((root / path).read_text(encoding="utf-8"))
    for match in INCLUDE.finditer(text):
        if reason := include_objection(root, path, match[1]):
            yield f"{path}:{line_of(match)}: includes {match[1]}, but {reason}"
    if not may_be_platform_specific(path):
        guard = GUARD.match(text)
        for pattern in (CONDITIONAL, INTRINSIC):
            for match in pattern.finditer(text, guard.end() if guard else 0):
                yield f"{path}:{line_of(match)}: {match[0]} belongs in base/, host/ or kernels/"


def findings(root: Path) -> Iterator[str]:
    if not any(root.glob("src/**/*.c")):
        yield f"{root}: no sources to check"
    for folder in ("include", "src", "integrations", "apps", "examples", "hw/driver"):
        for file in sorted((root / folder).rglob("*")):
            if file.suffix in (".c", ".h", ".inc"):
                yield from findings_in(root, file.relative_to(root))


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]).resolve())) or None)
