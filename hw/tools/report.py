"""Simulates and synthesises engines that `./dev hw` has built, and prints what they take."""

import argparse
import json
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
# Only a full run is long enough to judge a mean by.
LIMITS = {
    "compact": {"verdict_mean": 4000, "luts": 40000, "depth": 20},
    "fast": {
        "wait_mean": 170,
        "verdict_mean": 120,
        "logic_elements": 149760,
        "blocks": 720,
        "depth": 20,
    },
}
SPANS = ("wait", "verdict")
STATISTICS = ("mean", "median", "p99")
HEADINGS = {
    "wait_mean": "Wait: mean",
    "wait_median": "Wait: median",
    "wait_p99": "Wait: p99",
    "verdict_mean": "Verdict: mean",
    "verdict_median": "Verdict: median",
    "verdict_p99": "Verdict: p99",
    "loading": "Loading an attempt",
    "spent": "Attempts",
    "luts": "LUTs",
    "flip_flops": "Flip-flops",
    "logic_elements": "Elements",
    "memory_bits": "Memory bits",
    "blocks": "M9K",
    "depth": "Depth",
}


def summarise(signed: list[Line]) -> Figures:
    figures = {}
    for span in SPANS:
        cycles = sorted(line[span] for line in signed)
        figures[f"{span}_mean"] = mean(cycles)
        figures[f"{span}_median"] = cycles[math.ceil(len(cycles) / 2) - 1]
        figures[f"{span}_p99"] = cycles[math.ceil(len(cycles) * 99 / 100) - 1]
    return figures | {name: mean(line[name] for line in signed) for name in ("loading", "spent")}


def record(path: Path, figures: dict[str, Figures]) -> None:
    """For `wattle study latency`, which cannot simulate."""
    engines = {
        name: {span: {s: round(own[f"{span}_{s}"]) for s in STATISTICS} for span in SPANS}
        for name, own in figures.items()
    }
    text = json.dumps({"format_version": 1, "engines": engines}, indent=2)
    path.write_text(text + "\n", encoding="utf-8")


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
    # The emulator does not count the cycles that the processor waits for the DMA.
    request = counts["through_driver"] + round(figures["wait_mean"])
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
        f"{name}: {HEADINGS[figure]} is {figures[figure]:,.1f}, above its limit of {limit:,}"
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
    parser.add_argument("--record", type=Path, help="a file for the cycles")
    asked = parser.parse_args()
    engines = read_engines(asked.engines)

    def simulate(engine: Engine) -> Figures:
        return summarise(sign_on_engine(asked.programs / f"{engine.name}_run", asked.signatures))

    def measure_area(engine: Engine) -> Figures:
        return {} if asked.short else asdict(synthesise(engine, asked.programs))

    with ThreadPoolExecutor(int(os.environ.get("WATTLE_JOBS", os.cpu_count() or 1))) as workers:
        jobs = {e.name: [workers.submit(f, e) for f in (simulate, measure_area)] for e in engines}
        figures = {name: cycles.result() | area.result() for name, (cycles, area) in jobs.items()}
    print(
        f"{asked.signatures:,} signatures of each engine equal the software's, and OpenSSL "
        "verified them.\n"
        "The wait is the cycles from the first beat in to the last beat out, and the verdict\n"
        "those from the last beat in to a ready signature.\n"
    )
    print_table({engine.name: describe(engine, figures[engine.name]) for engine in engines})
    if asked.firmware:
        report_firmware(asked.firmware, asked.programs, figures, not asked.short)
    if asked.record:
        record(asked.record, figures)
    if asked.short:
        return None
    return "\n".join(miss for name in figures for miss in misses(name, figures[name])) or None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (subprocess.SubprocessError, ValueError) as error:
        sys.exit(str(error))
