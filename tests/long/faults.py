"""faults.py BUILD: plants each fault of faults.txt in a copy of the source, and expects the tests
that it names to fail. $WATTLE_FAULTS_ONLY takes only the files whose paths hold that text.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPTIONS = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-O1", "-DWATTLE_TESTS=ON"]
OPTIONS += ["-DWATTLE_PROGRAMS=OFF", "-DWATTLE_SHARED=OFF", "-G", "Ninja"]
MOST_SECONDS = 120


def read_faults():
    """Each is a line with the file and the test, one with the right text and one with the wrong."""
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    lines = [line for line in lines if line and not line.startswith("#")]
    for head, right, wrong in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        assert (right[:2], wrong[:2]) == ("- ", "+ "), head
        if os.environ.get("WATTLE_FAULTS_ONLY", "") in head:
            yield *head.split(), right[2:], wrong[2:]


def quietly(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        sys.exit(done.stdout)


def passes(build, test):
    program = "test_" + test.replace(".", "_")
    quietly("cmake", "--build", build, "--target", program)
    try:
        run = subprocess.run(
            [next(build.glob(f"tests/**/{program}"))], capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        return False
    return run.returncode == 0


def main():
    faults = list(read_faults())
    missed = 0
    os.environ.setdefault("WATTLE_VECTORS", str(ROOT.parent / "shared/vectors"))
    with tempfile.TemporaryDirectory() as folder:
        source, build = Path(folder, "source"), Path(folder, "build")
        shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", "build"))
        quietly("cmake", "-S", source, "-B", build, *OPTIONS)
        for test in sorted({fault[1] for fault in faults}):
            if not passes(build, test):
                sys.exit(f"{test} does not pass without a fault")
        for name, test, right, wrong in faults:
            file = source / "src" / name
            sound = file.read_text()
            if sound.count(right) != 1:
                sys.exit(f"{name} has {sound.count(right)} places with: {right}")
            file.write_text(sound.replace(right, wrong))
            caught = not passes(build, test)
            file.write_text(sound)
            missed += not caught
            print("caught" if caught else "MISSED", f"by {test}: {name}: {wrong}", flush=True)
    print(f"{len(faults) - missed} of {len(faults)} faults were caught")
    return int(missed > 0 or not faults)


sys.exit(main())
