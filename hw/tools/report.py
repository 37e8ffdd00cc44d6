"""Simulates and synthesises engines that `./dev hw` has built, and prints what they take."""

import argparse
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from statistics import mean

from engines import Engine, read_engines
from simulation import Line, run_firmware, sign_on_engine
from synthesis import synthesise

Figures = dict[str, float]

ASSUMED_HERTZ = 40e6
LIMITS = {
    "compact": {"mean": 4000, "luts": 40000, "depth": 20},
    "fast": {"mean": 600, "logic_elements": 149760, "blocks": 720, "depth": 20},
}
HEADINGS = {
    "mean": "Cycles: mean",
    "median": "median",
    "p99": "p99",
    "transfer": "Bus: request",
    "loading": "attempt",
    "spent": "Attempts",
    "luts": "LUTs",
    "flip_flops": "Flip-flops",
    "logic_elements": "Elements",
    "memory_bits": "Memory bits",
    "blocks": "M9K",
    "depth": "Depth",
}


def summarise(signed: list[Line]) -> Figures:
    cycles = sorted(line["cycles"] for line in signed)
    return {
        "mean": mean(cycles),
        "median": cycles[math.ceil(len(cycles) / 2) - 1],
        "p99": cycles[math.ceil(len(cycles) * 99 / 100) - 1],
        **{name: mean(line[name] for line in signed) for name in ("transfer", "loading", "spent")},
    }


def print_table(rows: dict[str, dict[str, str]]) -> None:
    """As Markdown."""
    headings = list(next(iter(rows.values())))
    lines = [["", *headings], *([name, *row.values()] for name, row in rows.items())]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(map(str.rjust, line, widths)), "|")
    print(flush=True)


def describe(engine: Engine, figures: Figures) -> dict[str, str]:
    cells = {name: str(value) for name, value in engine.parameters.items()}
    for name, value in figures.items():
        cells[HEADINGS[name]] = f"{value:.2f}" if name == "spent" else f"{value:,.0f}"
    return cells


def describe_system(figures: Figures, counts: Line) -> dict[str, str]:
    """One processor makes the attempts, loads them, and asks for each signature."""
    request = counts["through_driver"]
    whole = figures["spent"] * counts["attempt_loaded"] + request
    return {
        "Per attempt, loaded": f"{counts['attempt_loaded']:,}",
        "Per request": f"{request:,}",
        "Gain on ordinary": f"{counts['ordinary'] / request:.0f}x",
        "on online": f"{counts['online'] / request:.0f}x",
        "Per signature in all": f"{whole:,.0f}",
        "Signatures a second": f"{ASSUMED_HERTZ / whole:.1f}",
    }


def report_firmware(image: Path, folder: Path, figures: dict[str, Figures], whole: bool) -> None:
    rows = {}
    software: Line = {}
    for name in figures:
        counts = run_firmware(image, folder / f"{name}_serve", whole and not software)
        print(f"{name}: OpenSSL verified {counts['signatures']} signatures of the RV32 firmware")
        software = software or counts
        if whole:
            rows[name] = describe_system(figures[name], {**software, **counts})
    if whole:
        print(
            f"\nRV32 instructions in software alone: {software['attempt']:,} per attempt; per "
            f"signature {software['ordinary']:,}, or {software['online']:,} online.\n"
            "With the engine, at an assumed one instruction in each cycle and an assumed 40 MHz:\n"
        )
        print_table(rows)


def misses(name: str, figures: Figures) -> list[str]:
    return [
        f"{name}: {HEADINGS[figure]} is {figures[figure]:,.0f}, above its limit of {limit:,}"
        for figure, limit in LIMITS.get(name, {}).items()
        if figures.get(figure, 0) > limit
    ]


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", type=Path)
    parser.add_argument("programs", type=Path, help="the folder of the simulators")
    parser.add_argument("--signatures", type=int, required=True)
    parser.add_argument("--firmware", type=Path)
    parser.add_argument("--short", action="store_true", help="no synthesis, no software's counts")
    asked = parser.parse_args()
    engines = read_engines(asked.engines)

    def measure(engine: Engine) -> Figures:
        signed = sign_on_engine(asked.programs / f"{engine.name}_run", asked.signatures)
        area = {} if asked.short else asdict(synthesise(engine, asked.programs))
        return summarise(signed) | area

    with ThreadPoolExecutor(int(os.environ.get("WATTLE_JOBS", os.cpu_count() or 1))) as workers:
        figures = dict(zip((e.name for e in engines), workers.map(measure, engines), strict=True))
    print(
        f"{asked.signatures:,} signatures of each engine equal the software's, and OpenSSL "
        "verified them.\n"
        "Cycles are from the request to a ready signature; those on the bus come on top.\n"
    )
    print_table({engine.name: describe(engine, figures[engine.name]) for engine in engines})
    if asked.firmware:
        report_firmware(asked.firmware, asked.programs, figures, not asked.short)
    return "\n".join(miss for name in figures for miss in misses(name, figures[name])) or None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (subprocess.SubprocessError, ValueError) as error:
        sys.exit(str(error))
