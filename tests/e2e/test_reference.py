"""The protocol's references, its schemas and the code's own lists agree."""
import json
import re

import jsonschema
import pytest

import schema

SENDERS = {">": "client", "<": "server"}


@pytest.mark.parametrize("reference", sorted(path.name for path in schema.PROTO.glob("*.md")))
def test_examples_fit_the_schema(reference):
    examples = re.findall(r"^([<>]) (\{.*)$", (schema.PROTO / reference).read_text(), re.M)
    assert examples
    for arrow, text in examples:
        schema.check(SENDERS[arrow], json.loads(text), closed=True)


@pytest.mark.parametrize("file", schema.FILES)
def test_schema_is_valid_and_the_references_name_its_messages(file):
    jsonschema.Draft7Validator.check_schema(schema.FILES[file])
    text = "".join(path.read_text() for path in schema.PROTO.glob("*.md"))
    for name in schema.FILES[file]["definitions"]:
        sender, _, type = name.partition(".")
        if type and sender in SENDERS.values():
            assert f"`{type}`" in text or f'"type":"{type}"' in text, name


def test_whole_schema_works_in_a_stock_validator():
    whole = jsonschema.Draft7Validator(schema.FILES["schema.json"])
    for text in re.findall(r"^[<>] (\{.*)$", (schema.PROTO / "README.md").read_text(), re.M):
        whole.validate(json.loads(text))
    for wrong in {"type": "join"}, {"type": "dance"}, {"type": "joined", "room": "A", "seat": 3}:
        assert not whole.is_valid(wrong)


def test_error_codes_are_the_same_everywhere():
    in_code = set(re.findall(r'X\(\w+, "(\w+)"', (schema.PROTO / "errors.h").read_text()))
    error = schema.FILES["schema.json"]["definitions"]["server.error"]
    assert set(error["properties"]["code"]["enum"]) == in_code
    section = (schema.PROTO / "README.md").read_text().split("## Errors")[1]
    assert in_code <= set(re.findall(r"`(\w+)`", section))
