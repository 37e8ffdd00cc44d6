"""The conformance data. Importing this ends a script that has none."""

import os
import re
from pathlib import Path

from harness import give_up

VECTORS = Path(
    os.environ.get("WATTLE_VECTORS", Path(__file__).resolve().parents[3] / "shared/vectors")
)


def records(pattern, family="ML-"):
    texts = [text for path in VECTORS.glob(pattern) for text in path.read_text().split("\n\n")]
    found = [dict(re.findall(r"^(\w+) = (.*)$", text, re.M)) for text in texts]
    return [record for record in found if record.get("scheme", "").startswith(family)]


if not VECTORS.is_dir():
    give_up(f"there is no conformance data in {VECTORS}", "WATTLE_REQUIRE_VECTORS")
VECTORS = VECTORS.resolve()
