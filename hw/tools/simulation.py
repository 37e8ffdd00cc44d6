"""Runs the simulated engines and the emulated firmware, and has OpenSSL verify what they sign."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Line = dict[str, Any]

# SubjectPublicKeyInfo of an ML-DSA-44 key (RFC 9881), up to the key's bytes.
KEY_PREFIX = bytes.fromhex("30820532 300b 0609 608648016503040311 03820521 00")
FIRMWARE_SECONDS = 1800


def parse_lines(text: str) -> list[Line]:
    return [json.loads(line) for line in text.splitlines()]


def verified_signatures(lines: list[Line]) -> list[Line]:
    """The first line has the public key. Raises unless OpenSSL accepts every signature."""
    signed = [line for line in lines if "signature" in line]
    if not signed:
        raise ValueError("nothing was signed")
    command = [os.environ["WATTLE_OPENSSL"], "pkeyutl", "-verify", "-pubin", "-inkey", "key"]
    command += ["-rawin", "-in", "message", "-sigfile", "signature"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key").write_bytes(KEY_PREFIX + bytes.fromhex(lines[0]["public_key"]))
        for line in signed:
            for name in ("message", "signature"):
                Path(folder, name).write_bytes(bytes.fromhex(line[name]))
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return signed


def sign_on_engine(program: Path, count: int) -> list[Line]:
    """The program itself compares each signature with the software's."""
    run = subprocess.run([program, str(count)], check=True, stdout=subprocess.PIPE, text=True)
    return verified_signatures(parse_lines(run.stdout))


def run_firmware(image: Path, server: Path, with_software: bool) -> Line:
    """The firmware drives the simulated engine. Returns its counts of instructions."""
    with tempfile.TemporaryDirectory() as folder:
        ends = []
        for name in ("requests", "replies"):
            os.mkfifo(Path(folder, name))
            ends.append(os.open(Path(folder, name), os.O_RDWR))
        semihosting = "enable=on,target=native,chardev=out,arg="
        command: list[str | Path] = ["qemu-system-riscv32", "-M", "virt", "-bios", "none"]
        command += ["-nodefaults", "-display", "none", "-icount", "shift=0,sleep=off"]
        command += ["-chardev", "file,id=out,path=output", "-kernel", image.resolve()]
        command += [
            "-semihosting-config",
            semihosting + ("software" if with_software else "engine"),
        ]
        with subprocess.Popen([server], stdin=ends[0], stdout=ends[1]) as engine:
            try:
                status = subprocess.run(command, cwd=folder, timeout=FIRMWARE_SECONDS).returncode
            finally:
                engine.kill()
                for end in ends:
                    os.close(end)
        output = Path(folder, "output").read_text(encoding="utf-8")
    if status != 0:
        raise ValueError(f"the firmware failed: {output[-300:]}")
    lines = parse_lines(output)
    counts = {name: value for line in lines for name, value in line.items() if type(value) is int}
    return {**counts, "signatures": len(verified_signatures(lines))}
