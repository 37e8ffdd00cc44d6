"""Runs the proofs of tests/proofs/proofs.toml, and each once more with its planted fault."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROOFS = ROOT / "tests/proofs"
HASHES = (
    "wt_sponge_absorb wt_sponge_squeeze wt_sha2_update wt_sha2_finish wt_keccak_absorb_portable"
)
INTERVALS = """-eva -eva-no-show-progress -eva-no-results -eva-msg-key=-initial-state,-final-states
    -eva-show-slevel 1000000 -warn-invalid-pointer -eva-stop-at-nth-alarm 1
    -eva-builtin new_bytes:Frama_C_malloc -eva-alloc-builtin fresh -eva-no-alloc-returns-null"""
DEDUCTION = """-wp -wp-rte -wp-literals -wp-prover cvc4,z3 -wp-par 2
    -wp-warn-key pedantic-assigns=inactive"""


@dataclass(frozen=True)
class Proof:
    file: str
    fault: tuple[str, str, str]
    by: str = "intervals"
    first: int = 0
    cases: int = 1
    quick: list[int] = field(default_factory=list)
    assume: str = ""
    apart: str = ""
    options: str = ""
    functions: str = ""
    fault_in: str = ""


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.stdout


def commas(words: str) -> str:
    return ",".join(words.split())


def frama_c(proof: Proof, flags: list[str], options: list[str]) -> str:
    """Without __GNUC__ the source takes its plain C forms, which hold no assembly."""
    preprocessor = " ".join([*flags, "-U__GNUC__", "-D'_Alignas(size)='"])
    return output_of(
        *["frama-c", "-c11", "-machdep", "gcc_x86_64", f"-cpp-extra-args={preprocessor}"],
        *["-kernel-warn-key", "typing:implicit-conv-void-ptr=inactive"],
        PROOFS / f"{proof.file}.c",
        *options,
    )


def attempt(proof: Proof, flags: list[str], folder: Path, planted: bool) -> tuple[bool, bool, str]:
    """Whether it is proved, whether a fault was found, and the output. A broken run is neither."""
    if proof.by == "running":
        program = folder / "program"
        source = PROOFS / f"{proof.file}.c"
        output = output_of("cc", "-O3", "-march=native", *flags, source, "-o", program)
        status = subprocess.run([program]).returncode if program.exists() else None
        return status == 0, status == 1, output
    if proof.by == "deduction":
        # A true goal takes under a second. One with a fault takes all the time that it is given.
        limit = ["-wp-timeout", "3" if planted else "60"]
        functions = proof.fault_in if planted and proof.fault_in else proof.functions
        output = frama_c(proof, flags, [*DEDUCTION.split(), *limit, "-wp-fct", commas(functions)])
        all_goals = re.search(r"Proved goals: +([1-9]\d*) / \1$", output, re.MULTILINE)
        return all_goals is not None and "Warning" not in output, "[Failed]" in output, output
    options = [*INTERVALS.split(), *proof.options.split()]
    if proof.apart:
        options += ["-eva-slevel-function", commas(proof.apart)]
    if proof.assume:
        options += ["-eva-use-spec", commas(proof.assume.replace("HASHES", HASHES))]
    output = frama_c(proof, flags, options)
    ends = "using specification for function reached" in output and "ANALYSIS SUMMARY" in output
    doubts = re.search(r"\[eva[^]]*\].*(Warning|Error)|NON TERMINATING", output)
    return ends and not doubts, "[eva:alarm]" in output, output


def plant(fault: tuple[str, str, str], folder: Path) -> None:
    """In a copy of the one file, which comes first on the include path."""
    name, right, wrong = fault
    sound = (ROOT / "src" / name).read_text(encoding="utf-8")
    if sound.count(right) != 1:
        sys.exit(f"{name} has {sound.count(right)} places with: {right}")
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text(sound.replace(right, wrong), encoding="utf-8")


def run(proof: Proof, case: int, planted: bool) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        if planted:
            plant(proof.fault, Path(folder))
        flags = [f"-I{folder}", f"-I{ROOT}/include", f"-I{ROOT}/src", f"-DCASE={case}"]
        proved, faulty, output = attempt(proof, flags, Path(folder), planted)
    if planted:
        good, outcome = faulty, "its planted fault is " + ("found" if faulty else "NOT FOUND")
    else:
        good, outcome = proved, "proved" if proved else "NOT PROVED"
    remarks = re.findall(
        r"^.*(?:Warning|rror|Failed|NON TERM).*\n(?:  .*\n)*", output, re.MULTILINE
    )
    details = "" if good else "".join(remarks[:20])
    print(
        f"{details}{proof.file} {case}: {outcome} in {time.monotonic() - start:.0f} s", flush=True
    )
    return good


def main() -> int:
    entries = tomllib.loads((PROOFS / "proofs.toml").read_text(encoding="utf-8"))["proof"]
    proofs = [Proof(**entry) for entry in entries]
    parser = argparse.ArgumentParser(prog="./dev prove", description=__doc__)
    parser.add_argument("which", nargs="?", choices=["quick", *sorted({p.file for p in proofs})])
    which = parser.parse_args().which
    runs = []
    for proof in proofs:
        every = range(proof.first, proof.first + proof.cases) if which in (None, proof.file) else []
        cases = list(proof.quick if which == "quick" else every)
        runs += [(proof, case, False) for case in cases] + [(proof, c, True) for c in cases[:1]]
    with ThreadPoolExecutor(int(os.environ["WATTLE_JOBS"])) as workers:
        results = list(workers.map(lambda one: run(*one), runs))
    print(f"{sum(results)} of {len(results)} runs passed; docs/security.md lists what is unproved")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
