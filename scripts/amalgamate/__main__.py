"""amalgamate FAMILY FOLDER: writes wattle_FAMILY.c and wattle_FAMILY.h, a family's small verifier.

It starts from the three public calls and follows names through the library's portable sources, so
it takes what those calls reach, wherever that lies. All else in the C file becomes static.
"""

import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from declarations import Declaration, meaning_of, members_read, names_in, split, with_members
from preprocess import PASTED_CONSTANT, translation_units

ROOT = Path(__file__).resolve().parents[2]
PUBLIC_HEADER = ROOT / "include/wattle/boot.h"
SHARED_CALLS = ("wattle_boot_update", "wattle_boot_finish")
NOTICE = """\
/* Wattle {version}: the small verifier for {family}, written by `./dev amalgamate {family}`.
 * Change the library's source rather than this file. Wattle is neither independently audited nor
 * FIPS-validated.
 *
{license}
 */
"""


class Selection:
    """The declarations that some names need, each after those that it needs itself."""

    def __init__(self, units: dict[str, list[Declaration]]) -> None:
        self.units = units
        # With the unit in which each was first needed.
        self.chosen: dict[Declaration, str] = {}
        self.visited: set[tuple[str, int]] = set()
        self.places: dict[tuple[str, str], list[int]] = defaultdict(list)
        self.definitions: dict[str, tuple[str, int]] = {}
        for unit, declarations in units.items():
            for place, declaration in enumerate(declarations):
                meaning = meaning_of(declaration.text)
                for name in meaning.declares:
                    self.places[unit, name].append(place)
                    if meaning.is_external and not meaning.is_promise:
                        self.definitions[name] = (unit, place)

    def add_external(self, name: str) -> None:
        if name not in self.definitions:
            sys.exit(f"amalgamate: no portable source that the preprocessor accepts defines {name}")
        self.add(*self.definitions[name])

    def add(self, unit: str, place: int) -> None:
        if (unit, place) in self.visited:
            return
        self.visited.add((unit, place))
        declaration = self.units[unit][place]
        # C declares before use, but a macro may name what comes later.
        end = len(self.units[unit]) if declaration.text.startswith("#define") else place
        names = set(meaning_of(declaration.text).mentions)
        if prefixes := tuple(PASTED_CONSTANT.findall(declaration.text)):
            names |= {name for _, name in self.places if name.startswith(prefixes)}
        for name in sorted(names):
            for other in self.places[unit, name]:
                meaning = meaning_of(self.units[unit][other].text)
                if other >= end:
                    continue
                if not meaning.is_promise:
                    self.add(unit, other)
                elif meaning.is_external:
                    self.add_external(name)
                else:
                    self.add(unit, self.places[unit, name][-1])
        self.chosen.setdefault(declaration, unit)

    def add_assertions(self) -> None:
        """Those of the chosen files, where they ask for nothing more."""
        origins = {declaration.origin for declaration in self.chosen}
        for unit in sorted({unit for unit, _ in self.visited}):
            declarations = self.units[unit]
            for declaration in declarations:
                if declaration.text.startswith("_Static_assert") and declaration.origin in origins:
                    needs = [
                        declarations[place]
                        for name in meaning_of(declaration.text).mentions
                        for place in self.places[unit, name]
                    ]
                    if all(need in self.chosen for need in needs):
                        self.chosen.setdefault(declaration, unit)


def select(units: dict[str, list[Declaration]], names: list[str]) -> Selection:
    """A table's functions come in only once something calls them, which may bring in more."""
    members: set[str] = set()
    while True:
        selection = Selection(
            {unit: [with_members(d, members) for d in found] for unit, found in units.items()}
        )
        for name in names:
            selection.add_external(name)
        read = {member for chosen in selection.chosen for member in members_read(chosen.text)}
        if read <= members:
            selection.add_assertions()
            return selection
        members |= read


def private_names(chosen: dict[Declaration, str]) -> dict[str, dict[str, str]]:
    """For each C file, longer names for those of its own that another one uses too."""
    users: dict[str, set[str]] = defaultdict(set)
    for declaration, unit in chosen.items():
        meaning = meaning_of(declaration.text)
        # The names in a struct are mostly its members, which clash with nothing.
        is_struct = declaration.text.startswith("typedef struct")
        for name in meaning.declares if is_struct else meaning.declares | meaning.mentions:
            users[name].add(unit)
    renamed: dict[str, dict[str, str]] = defaultdict(dict)
    for declaration, unit in chosen.items():
        meaning = meaning_of(declaration.text)
        if declaration.origin == unit and not meaning.is_external:
            prefix = f"{Path(unit).parent.name}_{Path(unit).stem}_"
            renamed[unit] |= {n: prefix + n for n in meaning.declares if len(users[n]) > 1}
    return renamed


def with_names(text: str, names: dict[str, str]) -> str:
    for match in reversed(list(names_in(text))):
        text = text[: match.start()] + names.get(match[0], match[0]) + text[match.end() :]
    return text


def wrapped(text: str) -> str:
    """An expanded table comes on one line."""
    lines = text.split("\n")
    for i, line in enumerate(lines):
        if len(line) > 200 and not re.search(r'["#]', line):
            lines[i] = textwrap.fill(
                line, 100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
            )
    return "\n".join(lines)


def source_text(chosen: dict[Declaration, str], exports: dict[str, str]) -> str:
    renamed = private_names(chosen)
    parts = []
    origin = ""
    for declaration, unit in chosen.items():
        if declaration.origin != origin:
            origin = declaration.origin
            parts.append(f"/* ---- {origin} ---- */")
        meaning = meaning_of(declaration.text)
        is_hidden = meaning.is_external and not meaning.declares & exports.keys()
        text = with_names(declaration.text, renamed[unit] | exports)
        parts.append(declaration.comment + "static " * is_hidden + wrapped(text))
    return "\n\n".join(parts) + "\n"


def header_text(public: list[Declaration], family: str, exports: dict[str, str]) -> str:
    """Any family's update and finish serve every family, so the first header to come names them."""
    types = [d.comment + d.text for d in public if not meaning_of(d.text).is_promise]
    calls = [
        d.comment + with_names(d.text, exports)
        for d in public
        if meaning_of(d.text).declares & exports.keys()
    ]
    aliases = [f"#ifndef {name}\n#define {name} {exports[name]}\n#endif" for name in SHARED_CALLS]
    guard = f"WATTLE_VERIFIER_{family.upper()}_H"
    introduction = PUBLIC_HEADER.read_text(encoding="utf-8").partition("#ifndef")[0]
    parts = [
        f"{introduction}#ifndef {guard}\n#define {guard}",
        "/* The same for every family. */\n"
        "#ifndef WATTLE_VERIFIER_TYPES\n#define WATTLE_VERIFIER_TYPES",
        "\n".join(types),
        "#endif",
        *calls,
        "/* Each verifier has these two under names of its own, and either works for all. */",
        *aliases,
        "#endif",
    ]
    return "\n\n".join(parts) + "\n"


def notice(family: str) -> str:
    header = (ROOT / "include/wattle/version.h").read_text(encoding="utf-8")
    version = re.findall(r'#define WATTLE_VERSION "(.*)"', header)[0]
    lines = (ROOT / "LICENSE").read_text(encoding="utf-8").strip().splitlines()
    terms = "\n".join(f" * {line}".rstrip() for line in lines)
    return NOTICE.format(version=version, family=family, license=terms)


def amalgamate(family: str, folder: Path) -> None:
    source = ROOT / "src"
    folders = (
        source / "base",
        source / "hash",
        source / "merkle",
        source / "ntru",
        source / "schemes" / family,
    )
    files = sorted(
        [*source.glob("schemes/*.*"), *(file for f in folders for file in f.rglob("*.*"))]
    )
    sources = [PUBLIC_HEADER, *(file for file in files if file.suffix == ".c")]
    headers = [
        *ROOT.glob("include/**/*.h"),
        *(file for file in files if file.suffix in (".h", ".inc")),
    ]
    units = {name: list(split(unit)) for name, unit in translation_units(ROOT, sources, headers)}
    begin = f"wattle_boot_begin_{family}"
    exports = {begin: begin} | {name: f"{name}_{family}" for name in SHARED_CALLS}
    selection = select(units, list(exports))

    public = units[PUBLIC_HEADER.relative_to(ROOT).as_posix()]
    includes = {
        declaration.text + "\n"
        for unit, _ in selection.visited
        for declaration in units[unit]
        if declaration.text.startswith("#include")
    }
    chosen = {d: unit for d, unit in selection.chosen.items() if d not in public}
    header = f"wattle_{family}.h"
    opening = f'#include "{header}"\n\n{"".join(sorted(includes))}\n'
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (
        (header, header_text(public, family, exports)),
        (f"wattle_{family}.c", opening + source_text(chosen, exports)),
    ):
        (folder / name).write_text(f"{notice(family)}\n{text}", encoding="utf-8")
        print(folder / name)


def main(arguments: list[str]) -> str | None:
    families = re.findall(
        r"wattle_status wattle_boot_begin_(\w+)", PUBLIC_HEADER.read_text(encoding="utf-8")
    )
    if len(arguments) != 2:
        return f"usage: amalgamate FAMILY FOLDER, where FAMILY is one of {', '.join(families)}"
    if arguments[0] not in families:
        return f"amalgamate: '{arguments[0]}' has no small verifier; choose {', '.join(families)}"
    try:
        amalgamate(arguments[0], Path(arguments[1]))
    except OSError as error:
        return f"amalgamate: {error.filename}: {error.strerror}"
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
