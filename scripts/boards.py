"""boards.py MACHINE BUILD WATTLE: runs a board's programs under QEMU, and prints what they take."""

import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SEED = "5a" * 32
# The most code and RAM of a verifier on Cortex-M4, in bytes.
LIMITS = {
    "lms": (5000, 1500),
    "xmss": (8000, 3000),
    "slhdsa": (8000, 3000),
    "mldsa": (14000, 8000),
    "falcon": (10000, 5000),
}
PAST_LIMITS = {"Falcon-1024"}
# Each hash and size of a family. The example boots with the first.
SETS = {
    "lms": ("HSS-SHA256-H5-W8/H5-W4", "LMS-SHAKE256-H5-W1"),
    "xmss": ("XMSS-SHA2_10_256", "XMSSMT-SHA2_20/4_512", "XMSSMT-SHAKE256_20/4_256"),
    "slhdsa": ("SLH-DSA-SHA2-128s", "SLH-DSA-SHA2-256f", "SLH-DSA-SHAKE-128f"),
    "mldsa": ("ML-DSA-65", "ML-DSA-44", "ML-DSA-87"),
    "falcon": ("Falcon-512", "Falcon-1024"),
}


def output_of(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def expect(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


@dataclass
class Board:
    machine: str
    build: Path
    wattle: Path

    @property
    def is_arm(self) -> bool:
        return self.machine == "mps2-an386"

    def program(self, name: str) -> Path:
        return next(self.build.glob(f"examples/bootloader/**/{name}"))

    def run(self, name: str, image: bytes = b"", trailer: bytes = b"") -> tuple[int, str]:
        """With the image and its trailer in flash."""
        command = ["qemu-system-arm"] if self.is_arm else ["qemu-system-riscv32", "-bios", "none"]
        command += ["-M", self.machine, "-kernel", str(self.program(name)), "-display", "none"]
        command += [
            "-nic",
            "none",
            "-chardev",
            "stdio,id=out",
            "-semihosting-config",
            "chardev=out",
        ]
        for offset, contents in ((0x100000, image), (0x200000, trailer)):
            address = offset + (0 if self.is_arm else 0x80000000)
            Path(f"{offset}.bin").write_bytes(contents or b"\0")
            command += ["-device", f"loader,file={offset}.bin,addr={address},force-raw=on"]
        ran = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
        )
        return ran.returncode, ran.stdout or ran.stderr

    def sizes(self, name: str) -> tuple[int, int]:
        """In flash, and in RAM without the stack."""
        size = "arm-none-eabi-size" if self.is_arm else "riscv64-unknown-elf-size"
        listing = output_of(size, "-A", self.program(name)).decode()
        sections = {name: int(size) for name, size in re.findall(r"\n(\S+) +(\d+)", listing)}
        init, text, rodata, data, bss = (
            sections.get(f".{name}", 0) for name in ("init", "text", "rodata", "data", "bss")
        )
        return init + text + rodata + data, data + bss

    def sign(self, scheme: str, image: bytes) -> bytes:
        """With a new key, which is left as signer.key."""
        Path("message").write_bytes(image)
        output_of(self.wattle, "keygen", "-s", scheme, "-o", "signer", "--force")
        return output_of(self.wattle, "sign", "-k", "signer.key", "message", "-o", "-")

    def public_key(self, form: str) -> bytes:
        """From the secret key's file, which unlike the public one knows LMS from HSS."""
        return output_of(self.wattle, "key", "public", "signer.key", "--format", form)

    def single_file_size(self, family: str) -> int:
        """The code of the file that `./dev amalgamate` writes, without the C library's."""
        output_of(sys.executable, "-B", Path(__file__).parent / "amalgamate", family, ".")
        tools = "arm-none-eabi-" if self.is_arm else "riscv64-unknown-elf-"
        target = (
            ["-mcpu=cortex-m4", "-mthumb"] if self.is_arm else ["-march=rv32imac", "-mabi=ilp32"]
        )
        flags = ["-std=c11", "-ffreestanding", "-Os", "-Wall", "-Wextra", "-Werror"]
        output_of(f"{tools}gcc", *target, *flags, "-c", f"wattle_{family}.c", "-o", "single.o")
        return int(output_of(f"{tools}size", "single.o").splitlines()[1].split()[3])


def trailer_of(image: bytes, signature: bytes) -> bytes:
    return struct.pack("<II", len(image), len(signature)) + signature


def flipped(data: bytes) -> bytes:
    return data[:-1] + bytes([data[-1] ^ 1])


def boot(board: Board, family: str, image: bytes, signature: bytes) -> None:
    header = board.build / "boot_key.h"
    header.write_bytes(board.public_key("c"))
    output_of("cmake", board.build, f"-DWATTLE_BOOT_FAMILY={family}", f"-DWATTLE_BOOT_KEY={header}")
    output_of("cmake", "--build", board.build, "--target", "bootloader")
    accepted = board.run("bootloader", image, trailer_of(image, signature))
    expect(
        accepted == (0, "bootloader: image accepted\nfirmware: running\n"),
        f"{family}: a signed image did not start: {accepted}",
    )
    of_nothing = output_of(board.wattle, "sign", "-k", "signer.key", os.devnull, "-o", "-")
    for changed, trailer in (
        (image, trailer_of(b"", of_nothing)),
        (flipped(image), trailer_of(image, signature)),
        (image, trailer_of(image[:-1], signature)),
        (image, trailer_of(image, flipped(signature))),
        (image, b"\xff" * 8),
    ):
        refused = board.run("bootloader", changed, trailer)
        expect(refused == (1, "bootloader: image refused\n"), f"{family}: not refused: {refused}")


def stack_of(board: Board, family: str, image: bytes, signature: bytes) -> int:
    key = board.public_key("raw")
    scheme = int(re.findall(rb"scheme = (\w+)", board.public_key("c"))[0], 16)
    trailer = trailer_of(image, signature) + struct.pack("<QI", scheme, len(key)) + key
    status, text = board.run(f"stack_{family}", image, trailer)
    expect(status == 0, f"{family}: a valid signature got status {status}: {text}")
    return int(text)


def check_verifiers(board: Board) -> Iterator[str]:
    image = board.program("firmware.bin").read_bytes()
    print("| Verifier | One file | Linked | RAM with stack |\n|---|---:|---:|---:|")
    for family, schemes in SETS.items():
        code, static = board.sizes(f"alone_{family}")
        single = board.single_file_size(family)
        for scheme in schemes:
            signature = board.sign(scheme, image)
            if scheme == schemes[0]:
                boot(board, family, image, signature)
            ram = static + stack_of(board, family, image, signature)
            print(f"| {scheme} | {single:,} | {code:,} | {ram:,} |", flush=True)
            most_code, most_ram = LIMITS[family]
            if board.is_arm and scheme not in PAST_LIMITS and (code > most_code or ram > most_ram):
                yield f"{scheme} is past its limits of {most_code:,} and {most_ram:,} bytes"


def expected_output(wattle: Path, scheme: str) -> bytes:
    """What the fast code gives for the inputs of tests/boards/lean.c."""
    is_kem = "KEM" in scheme
    output_of(
        wattle, "keygen", "-s", scheme, "-o", "lean", "--force", "--seed", SEED * (1 + is_kem)
    )
    Path("message").write_text("text")
    if not is_kem:
        return output_of(wattle, "sign", "-k", "lean.key", "message", "-o", "-", "--deterministic")
    encap = ["encap", "-p", "lean.pub", "-o", "-", "--secret", os.devnull, "--test-seed", SEED]
    return subprocess.run([wattle, *encap], check=True, capture_output=True).stdout


def check_low_memory(board: Board) -> None:
    """The programs are linked for 32,000 bytes of RAM, so they fit if their stacks do."""
    print("\n| Low memory | Code | Stack: keygen | sign, encap | verify, decap | Keys and output |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in ("lean_mlkem", "lean_mldsa"):
        status, text = board.run(name)
        expect(status == 0 and len(text.splitlines()) == 3, f"{name} failed: {text[:500]}")
        for scheme, *numbers, output in map(str.split, text.splitlines()):
            expect(max(map(int, numbers)) < 32000, f"{scheme} ran out of stack")
            expect(output == expected_output(board.wattle, scheme).hex(), f"{scheme} differs")
            cells = (f"{number:,}" for number in (board.sizes(name)[0], *map(int, numbers)))
            print(f"| {scheme} | {' | '.join(cells)} |", flush=True)


def main() -> str | None:
    board = Board(sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_STATE_HOME"] = folder
        misses = list(check_verifiers(board))
        check_low_memory(board)
    return "\n".join(misses) or None


if __name__ == "__main__":
    sys.exit(main())
