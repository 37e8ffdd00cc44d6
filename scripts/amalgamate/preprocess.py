"""Runs the C preprocessor over the library's sources, as for a build with portable code only.

The project's own conditions are resolved, and so are the macros that make or choose names. Plain
macros, and whatever depends on the compiler that will build the result, are hidden from the
preprocessor, and so come out as they went in.
"""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)((?:\\\n|.)*)", re.MULTILINE)
ABOUT_THE_COMPILER = re.compile(
    r"\b(?:__GNUC__|__clang__|__cplusplus|__has_feature|__OPTIMIZE\w*|__BYTE_ORDER__)\b"
)
HIDDEN = re.compile(r"HIDDEN_DIRECTIVE_(\d+)")
# As in ZETA_##k, which may name any constant that begins so.
PASTED_CONSTANT = re.compile(r"\b([A-Z][A-Z_]*_)##")
LINE_MARKER = re.compile(r'^# \d+ "([^"]*)".*\n', re.MULTILINE)
INTRINSICS = re.compile(r"#\s*include <(?:\w+intrin|arm_\w+)\.h>")

# A run of text, and the file that it came from.
Passage = tuple[str, str]


def plain_macros(texts: list[str]) -> set[str]:
    """Those with one definition, which decide no condition and neither declare nor make names."""
    bodies: dict[str, set[str]] = {}
    resolved: set[str] = set()
    for keyword, rest in (found for text in texts for found in DIRECTIVE.findall(text)):
        names = re.findall(r"\w+", rest)
        if keyword == "define":
            if names[0] in bodies or re.search(r"#|;| = ", PASTED_CONSTANT.sub("", rest)):
                resolved.add(names[0])
            bodies[names[0]] = set(names)
        elif keyword in ("if", "ifdef", "ifndef", "elif", "undef"):
            resolved.update(names)
    resolved &= bodies.keys()
    # A macro that stays cannot use one that goes.
    while more := {name for name, body in bodies.items() if body & resolved} - resolved:
        resolved |= more
    return bodies.keys() - resolved


def hide(text: str, hidden: list[str], macros: set[str]) -> str:
    """Puts a numbered word in place of each directive that has to survive."""
    conditions: list[bool] = []

    def replace(match: re.Match[str]) -> str:
        keyword, rest = match.groups()
        if keyword.startswith("if"):
            conditions.append(any(conditions) or ABOUT_THE_COMPILER.search(rest) is not None)
        survives = (
            any(conditions)
            or (keyword == "include" and re.match(r"\s*<(?!wattle)", rest) is not None)
            or (keyword == "define" and re.findall(r"\w+", rest)[0] in macros)
        )
        if keyword == "endif":
            conditions.pop()
        if not survives:
            return match[0]
        hidden.append(match[0])
        return f"HIDDEN_DIRECTIVE_{len(hidden) - 1}"

    return DIRECTIVE.sub(replace, text)


def passages(output: str, hidden: list[str]) -> list[Passage]:
    restored = HIDDEN.sub(lambda match: hidden[int(match[1])], output)
    pieces = LINE_MARKER.split(restored)[1:]
    return [
        (os.path.normpath(name), text) for name, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def translation_units(
    root: Path, sources: list[Path], headers: list[Path]
) -> Iterator[tuple[str, list[Passage]]]:
    """Leaves out the sources that need vector instructions or another build option."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    command = [*compiler, "-E", "-C", "-std=c11", "-undef", "-nostdinc", "-Isrc", "-Iinclude"]
    hidden: list[str] = []
    texts = {file: file.read_text(encoding="utf-8") for file in (*headers, *sources)}
    masked = {file: hide(text, hidden, set()) for file, text in texts.items()}
    macros = plain_macros(list(masked.values()))
    with tempfile.TemporaryDirectory() as folder:
        for file, text in masked.items():
            copy = folder / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(hide(text, hidden, macros), encoding="utf-8")
        for source in sources:
            name = source.relative_to(root).as_posix()
            ran = subprocess.run(
                [*command, "-xc", name], cwd=folder, capture_output=True, encoding="utf-8"
            )
            unit = passages(ran.stdout, hidden)
            if ran.returncode == 0 and not any(INTRINSICS.search(text) for _, text in unit):
                yield name, unit
