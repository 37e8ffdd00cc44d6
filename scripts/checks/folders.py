"""Which part of the library may use which. Paths are relative to src/."""

from pathlib import PurePath

# A folder uses only itself and the folders before it.
ORDER = ("base", "hash", "merkle", "ntru", "schemes", "api", "bench", "keyfile", "host")


def scheme_of(path: PurePath) -> str | None:
    """None for all but a scheme's own folder; the files beside those folders are shared."""
    return path.parts[1] if path.parts[0] == "schemes" and len(path.parts) > 2 else None


def objection(user: PurePath, used: PurePath) -> str | None:
    """Why the first file may not depend on the second, if it may not."""
    for path in (user, used):
        if path.parts[0] not in ORDER:
            return f"{path.parts[0]} has no place in the folder order"
    if ORDER.index(used.parts[0]) > ORDER.index(user.parts[0]):
        return f"{user.parts[0]}/ comes before {used.parts[0]}/"
    if user.parts[0] == "schemes" and scheme_of(used) not in (None, scheme_of(user)):
        return f"only the scheme itself and api/ may use schemes/{scheme_of(used)}/"
    return None
