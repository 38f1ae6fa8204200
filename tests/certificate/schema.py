"""The JSON Schema of a certificate. ``python -m tests.certificate.schema`` writes the published one again."""

import json

from pydantic import TypeAdapter

from microchoice.registry import kinds
from tests.samples import ROOT

FILE = ROOT / "docs" / "certificate.schema.json"
EARLIER = "Earlier"
"""How the definitions of the formats before today's begin. They are carried over as they stand."""


def published():
    return json.loads(FILE.read_text(encoding="utf-8"))


def current():
    classes = dict.fromkeys(kind.part("certificate") for kind in kinds())
    roots, today = TypeAdapter.json_schemas([(each, "validation", TypeAdapter(each)) for each in classes])
    for part in today["$defs"].values():
        part.pop("description", None)
        part |= {"required": list(part["properties"]), "additionalProperties": False}
    old = published()
    return old | {
        "anyOf": [*roots.values(), *(root for root in old["anyOf"] if f"/{EARLIER}" in root["$ref"])],
        "$defs": today["$defs"]
        | {name: part for name, part in old["$defs"].items() if name.startswith(EARLIER)},
    }


if __name__ == "__main__":
    FILE.write_text(json.dumps(current(), indent=1) + "\n", encoding="utf-8")
