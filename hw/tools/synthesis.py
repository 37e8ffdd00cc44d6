"""Maps an engine to four-input LUTs with Yosys, and counts what it takes in a Cyclone IV.

The count errs high. Carry chains and synchronous clears go unused, and a module is mapped without
regard to its neighbours.
"""

import math
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from engines import HW, Engine

# Mapped once, however many instances there are. The judges are not among them, because the mapper
# must see that their verdicts come late.
KEPT_WHOLE = ("keccak_round", "adders", "choice")
# The shapes of an M9K with one write and one read port, as words and bits.
BLOCK_SHAPES = ((8192, 1), (4096, 2), (2048, 4), (1024, 9), (512, 18), (256, 36))
FLIP_FLOPS = ("$_DFF_P_", "$_DFFE_PP_")

SCRIPT = """
read_verilog -defer {sources}
hierarchy -top wattle_engine {parameters}
setattr -mod -set keep_hierarchy 1 {kept}
proc
flatten
opt -nosdff -fast
wreduce
alumacc
opt -nosdff
memory -nomap
opt -nosdff -fast -full
techmap
opt -nosdff -fast
dfflegalize -cell $_DFF_P_ x -cell $_DFFE_PP_ x
abc -lut 4
setattr -mod -unset keep_hierarchy
flatten
opt_clean -purge
check -assert
rename -hide w:*
write_blif -icells -impltf -param {netlist}
"""


@dataclass(frozen=True)
class Area:
    luts: int
    flip_flops: int
    logic_elements: int
    memory_bits: int
    blocks: int
    depth: int


@dataclass
class Cell:
    kind: str
    pins: dict[str, str]
    parameters: dict[str, str] = field(default_factory=dict)

    def number(self, name: str) -> int:
        return int(self.parameters[name], 2)


def read_netlist(path: Path) -> tuple[list[Cell], dict[str, str]]:
    """The cells, and the nets that are only another's alias."""
    cells: list[Cell] = []
    aliases = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        word, *rest = line.split() or [""]
        if word == ".subckt":
            cells.append(Cell(rest[0], dict(pin.split("=", 1) for pin in rest[1:])))
        elif word == ".param":
            cells[-1].parameters[rest[0]] = "".join(rest[1:])
        elif word == ".names" and len(rest) == 2:
            aliases[rest[1]] = rest[0]
    return cells, aliases


def blocks_for(memory: Cell) -> int:
    """Only shapes that are deep enough count: joining shallower ones would take logic."""
    ports = [memory.number(name) for name in ("RD_PORTS", "WR_PORTS", "RD_CLK_ENABLE")]
    if ports != [1, 1, 1]:
        raise ValueError(f"not a synchronous two-port memory: {memory.parameters['MEMID']}")
    words, bits = memory.number("SIZE"), memory.number("WIDTH")
    if words > BLOCK_SHAPES[0][0]:
        name = memory.parameters["MEMID"]
        raise ValueError(f"{name} has {words} words, more than a block is deep: take fewer WAVES")
    return min(math.ceil(bits / width) for depth, width in BLOCK_SHAPES if depth >= words)


def measure(cells: list[Cell], aliases: dict[str, str]) -> Area:
    kinds = Counter(cell.kind for cell in cells)
    if unknown := set(kinds) - {"$lut", "$mem_v2", *FLIP_FLOPS}:
        raise ValueError(f"cells that are not mapped: {sorted(unknown)}")
    inputs_of = {
        cell.pins["Y"]: [aliases.get(net, net) for pin, net in cell.pins.items() if pin != "Y"]
        for cell in cells
        if cell.kind == "$lut"
    }
    levels: dict[str, int] = {}

    def level(net: str) -> int:
        if net not in levels:
            levels[net] = 1 + max(map(level, inputs_of[net])) if net in inputs_of else 0
        return levels[net]

    # A flip-flop shares its element with the LUT that feeds it, if no other has that place.
    fed_by = [aliases.get(c.pins["D"], c.pins["D"]) for c in cells if c.kind in FLIP_FLOPS]
    shared = len(set(fed_by) & set(inputs_of))
    memories = [cell for cell in cells if cell.kind == "$mem_v2"]
    return Area(
        luts=kinds["$lut"],
        flip_flops=len(fed_by),
        logic_elements=kinds["$lut"] + len(fed_by) - shared,
        memory_bits=sum(memory.number("SIZE") * memory.number("WIDTH") for memory in memories),
        blocks=sum(map(blocks_for, memories)),
        depth=max(map(level, inputs_of)),
    )


def synthesise(engine: Engine, folder: Path) -> Area:
    netlist = folder.resolve() / f"{engine.name}.blif"
    script = SCRIPT.format(
        sources=" ".join(sorted(path.name for path in (HW / "rtl").glob("*.v"))),
        parameters=" ".join(f"-chparam {key} {value}" for key, value in engine.parameters.items()),
        kept=" ".join(f"*wattle_{name}*" for name in KEPT_WHOLE),
        netlist=f'"{netlist}"',
    )
    log = netlist.with_suffix(".log")
    subprocess.run(["yosys", "-q", "-l", log, "-p", script], cwd=HW / "rtl", check=True)
    return measure(*read_netlist(netlist))
