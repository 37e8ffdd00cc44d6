"""Which folder of the library, and of the programs, may use which."""

from pathlib import PurePath

# A folder uses only itself and the folders before it.
ORDER = ("base", "hash", "merkle", "ntru", "schemes", "api", "bench", "keyfile", "host")

# What each folder of apps/ may use besides itself. No program uses another's commands.
CHAIN = ("kit", "ledger/chain")
PROGRAMS = {
    "kit": (),
    "age": ("kit",),
    "etcd": ("kit",),
    "keys": ("kit",),
    "keys/bound": ("kit", "etcd", "keys"),
    "wattle": ("kit", "age", "etcd", "keys", "keys/bound"),
    "ledger/chain": ("kit",),
    "ledger/sheet": CHAIN,
    "ledger/store": CHAIN,
    "ledger/commands": (*CHAIN, "keys", "ledger/sheet", "ledger/store"),
    "ledger": (*CHAIN, "ledger/store", "ledger/commands"),
    "ledger/node": (*CHAIN, "etcd", "ledger/store"),
    "measure/bench": ("kit",),
    "measure/handshake": ("kit", "measure/bench"),
    "measure/ledger": (*CHAIN, "measure/bench"),
    "measure/compare": (*CHAIN, "measure/bench", "measure/ledger"),
    "measure/study": (*CHAIN, "measure/bench", "measure/ledger", "measure/compare"),
}


def program_objection(user: PurePath, used: PurePath) -> str | None:
    """Why the first file of apps/ may not depend on the second, if it may not."""
    folder, other = user.parent.as_posix(), used.parent.as_posix()
    if folder not in PROGRAMS:
        return f"{folder} has no place among the programs' folders"
    return None if other in (folder, *PROGRAMS[folder]) else f"{folder}/ may not use {other}/"


def scheme_of(path: PurePath) -> str | None:
    """None for all but a scheme's own folder; the files beside those folders are shared."""
    return path.parts[1] if path.parts[0] == "schemes" and len(path.parts) > 2 else None


def objection(user: PurePath, used: PurePath) -> str | None:
    """Why the first file of src/ may not depend on the second, if it may not."""
    for path in (user, used):
        if path.parts[0] not in ORDER:
            return f"{path.parts[0]} has no place in the folder order"
    if ORDER.index(used.parts[0]) > ORDER.index(user.parts[0]):
        return f"{user.parts[0]}/ comes before {used.parts[0]}/"
    if user.parts[0] == "schemes" and scheme_of(used) not in (None, scheme_of(user)):
        return f"only the scheme itself and api/ may use schemes/{scheme_of(used)}/"
    return None
