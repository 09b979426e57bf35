"""Checks messages against proto/schema.json and proto/admin.schema.json.

Both define each message as "client.TYPE" or "server.TYPE", after the side that sends it.
"""
import functools
import json
from pathlib import Path

import jsonschema

PROTO = Path(__file__).resolve().parents[2] / "proto"
FILES = {path.name: json.loads(path.read_text()) for path in sorted(PROTO.glob("*schema.json"))}


def expand(node, file, closed):
    """Puts each reference's target in its place, which makes checking several times faster."""
    if isinstance(node, list):
        return [expand(item, file, closed) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        other, name = node["$ref"].split("#/definitions/")
        return expand(FILES[other or file]["definitions"][name], other or file, closed)
    result = {key: expand(value, file, closed) for key, value in node.items()}
    if closed and result.get("type") == "object" and "properties" in result:
        result.setdefault("additionalProperties", False)
    return result


@functools.lru_cache(maxsize=None)
def validator(name, closed):
    forms = [expand(schema["definitions"][name], file, closed)
             for file, schema in FILES.items() if name in schema["definitions"]]
    assert forms, f"no schema defines {name}"
    return jsonschema.Draft7Validator(forms[0] if len(forms) == 1 else {"anyOf": forms})


def check(sender, message, closed=False):
    """`closed` also refuses fields that the schema does not name, which a real peer must ignore."""
    for error in validator(f"{sender}.{message['type']}", closed).iter_errors(message):
        raise AssertionError(f"{error.message} at {list(error.path)} of {json.dumps(message)}")
