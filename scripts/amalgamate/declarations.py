"""Cuts preprocessed C into its declarations at file scope, and finds the names in each."""

import bisect
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from preprocess import Passage

TOKEN = re.compile(
    r"""/\*.*?\*/|^[ \t]*\#(?:\\\n|[^\n])*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|->|\w+|\S""",
    re.DOTALL | re.MULTILINE,
)
NAME = re.compile(r"[A-Za-z_]\w*")
TRAILING_COMMENT = re.compile(r"[ \t]*/\*[^\n]*\*/")
DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
ANNOTATIONS = ("_Alignas", "__attribute__")


@dataclass(frozen=True)
class Declaration:
    """A declaration or definition, a directive, or a whole #if with all its branches."""

    origin: str
    comment: str
    text: str


@dataclass(frozen=True)
class Meaning:
    declares: frozenset[str]
    mentions: frozenset[str]
    is_external: bool = False
    # A prototype or an extern object, which a definition makes needless.
    is_promise: bool = False


def is_directive(token: str) -> bool:
    return token.lstrip().startswith("#")


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each declaration starts and ends."""
    start: int | None = None
    depth = conditions = 0
    previous = ""
    is_function = is_initialised = False
    for match in TOKEN.finditer(text):
        token = match[0]
        if token.startswith("/*"):
            continue
        start = match.start() if start is None else start
        if is_directive(token):
            keyword = NAME.findall(token)[0]
            conditions += keyword.startswith("if") - (keyword == "endif")
            ends = depth == 0 and is_directive(text[start : match.end()])
        else:
            is_initialised |= depth == 0 and token == "="
            is_function |= depth == 0 and (previous, token) == (")", "{") and not is_initialised
            depth += DEPTH.get(token, 0)
            ends = depth == 0 and (token == ";" or (token == "}" and is_function))
            previous = token
        if ends and conditions == 0:
            trailing = TRAILING_COMMENT.match(text, match.end())
            yield start, trailing.end() if trailing else match.end()
            start = None
            is_function = is_initialised = False


def split(unit: list[Passage]) -> Iterator[Declaration]:
    text = "".join(passage for _, passage in unit)
    limits = list(itertools.accumulate(len(passage) for _, passage in unit))
    done = 0
    for start, end in spans(text):
        place = bisect.bisect(limits, start)
        before = text[max(done, limits[place - 1] if place > 0 else 0) : start]
        # Only a comment that touches the declaration is about it.
        comment = re.search(r"^/\*(?:(?!\*/).)*\*/\n\Z", before, re.DOTALL | re.MULTILINE)
        body = re.sub(r"\n(?:[ \t]*\n)+", "\n", text[start:end])
        yield Declaration(unit[place][0], comment[0] if comment else "", body)
        done = end


def names_in(text: str) -> Iterator[re.Match[str]]:
    """Without those of members that are accessed."""
    previous = ""
    for match in TOKEN.finditer(text.replace("#", " ")):
        if NAME.fullmatch(match[0]) and previous not in (".", "->"):
            yield match
        previous = match[0]


def declared_by(tokens: list[str]) -> Iterator[str]:
    """Declarators, tags and enumeration constants."""
    depth = 0
    is_initialiser = in_enum = False
    padded = ["", "", *tokens, "", ""]
    for second, before, token, after, next_but_one in zip(
        *(padded[i:] for i in range(5)), strict=False
    ):
        depth += DEPTH.get(token, 0)
        if depth == 0:
            is_initialiser = token == "=" or (is_initialiser and token != ",")
            in_enum = token == "enum" or (in_enum and token != "}")
        if (
            not NAME.fullmatch(token)
            or is_initialiser
            or token in (*ANNOTATIONS, "enum", "struct", "union")
        ):
            continue
        if depth == 0:
            is_declared = after in tuple("([=,;{") + ANNOTATIONS and (after, next_but_one) != (
                "(",
                "*",
            )
        elif in_enum:
            is_declared = depth == 1 and before in "{,"
        else:
            # A pointer to a function or an array, and the tag of a struct within a struct.
            is_declared = (
                depth == 1
                and tokens[-1] == ";"
                and (second, before, after) == ("(", "*", ")")
                and "{" not in tokens
                and padded.index("(") == padded.index(token) - 2
            ) or (before == "struct" and after == "{" and tokens[-1] == ";")
        if is_declared:
            yield token


@cache
def meaning_of(text: str) -> Meaning:
    tokens = [token for token in TOKEN.findall(text) if not token.startswith("/*")]
    code = [token for token in tokens if not is_directive(token)]
    mentions = {match[0] for match in names_in(text)}
    if is_directive(tokens[0]):
        declares = set(re.findall(r"#\s*define (\w+)", text))
        parameters = re.findall(r"#\s*define \w+\(([^)]*)\)", text)
        mentions -= set(NAME.findall(" ".join(parameters)))
        bare = " ".join(code)
        for start, end in spans(bare):
            declares |= meaning_of(bare[start:end]).declares
        return Meaning(frozenset(declares), frozenset(mentions - declares))
    if code[0] == "_Static_assert":
        return Meaning(frozenset(), frozenset(mentions))
    declares = set(declared_by(code))
    is_static = code[0] in ("static", "WT_INLINE", "WT_ALWAYS_INLINE")
    is_external = not is_static and code[0] not in ("typedef", "enum", "struct", "union")
    is_promise = (
        code[-1] == ";"
        and "=" not in code
        and (is_external or (code[0] == "static" and code[-2] == ")"))
    )
    return Meaning(frozenset(declares), frozenset(mentions - declares), is_external, is_promise)


def members_read(text: str) -> set[str]:
    return set(re.findall(r"(?:\.|->)\s*([A-Za-z_]\w*)\b(?!\s*=[^=])", text))


def with_members(declaration: Declaration, members: set[str]) -> Declaration:
    """A constant table without its other functions."""
    if not re.match(r"(static )?const \w+ \w+ =", declaration.text):
        return declaration
    entry = re.compile(r"\s*\.(\w+) = [a-z_]\w*\s*?(?:,|(?=\s*}))")
    text = entry.sub(lambda match: match[0] if match[1] in members else "", declaration.text)
    return replace(declaration, text=re.sub(r"{\s*}", "{0}", text))
