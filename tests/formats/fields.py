"""Compares the shape of new results with a saved sample's."""

import json
from pathlib import Path


def fields(value, path=""):
    """Each field's path, and its kind unless it is null."""
    if isinstance(value, dict):
        return {each for name, item in value.items() for each in fields(item, f"{path}/{name}")}
    if isinstance(value, list):
        return {(path, "list")} | {each for item in value for each in fields(item, f"{path}/*")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {(path, None)} | ({(path, kind)} if value is not None else set())


def lost_fields(new, sample):
    """The sample's fields that the new document lacks, or has of another kind."""
    old = json.loads((Path(__file__).parent / "results" / f"{sample}.json").read_text())
    assert list(new.items())[:2] == list(old.items())[:2], "the version and the format come first"
    if new["backend"] == "portable":
        old.pop("portable", None)
    now = fields(new)
    paths = {path for path, _ in now}
    # What is null, and whether there are notes, depends on the run.
    kinds = {path: kind for path, kind in now if kind is not None}
    return {
        path
        for path, kind in fields(old)
        if not path.endswith("notes/*")
        and (path not in paths or kind not in (None, kinds.get(path, kind)))
    }
