"""Files that name engines, one on each line: NAME PARAMETER=VALUE..."""

from dataclasses import dataclass
from pathlib import Path

HW = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Engine:
    name: str
    parameters: dict[str, int]


def read_engines(path: Path) -> list[Engine]:
    engines = []
    for line in path.read_text(encoding="utf-8").splitlines():
        name, *settings = line.split()
        pairs = (setting.split("=") for setting in settings)
        engines.append(Engine(name, {key: int(value) for key, value in pairs}))
    return engines
