"""The shapes of options, and the reference that is written from them."""

from pathlib import Path

import pytest
from gradeline_pipeline import installed_plugins
from gradeline_pipeline.assignments.reference import COMMAND, reference
from gradeline_pipeline.assignments.shapes import options_of

BUILT_IN = [each for each in installed_plugins() if each.module.startswith("gradeline_plugins.")]


def shapes_in(shape):
    yield shape
    for inner in filter(None, [shape.item, *shape.members, *(o.shape for o in shape.options)]):
        yield from shapes_in(inner)


def test_the_reference_is_up_to_date():
    page = Path(__file__).parents[2] / "docs/instructor/steps.md"
    assert page.read_text("utf-8") == reference(BUILT_IN), f"Run .venv/bin/{COMMAND}"


def test_every_built_in_option_has_a_form_of_its_own_and_a_description():
    for plugin in BUILT_IN:
        for use in plugin.steps:
            for option in options_of(plugin.schema(use)):
                assert option.description, (use, option.key)
                assert "any" not in [s.kind for s in shapes_in(option.shape)], (use, option.key)


@pytest.mark.parametrize(
    "odd",
    [
        {"$ref": "#/$defs/Loop"},
        {"$ref": "https://example.invalid/schema"},
        {"type": ["string", "null"]},
        {"type": "array", "prefixItems": [{"type": "string"}]},
        {"anyOf": [{"type": "null"}]},
        {"anyOf": 3},
        {"type": "object", "properties": {"inner": True}},
    ],
)
def test_an_odd_schema_still_gives_a_field(odd):
    loop = {"anyOf": [{"$ref": "#/$defs/Loop"}] * 50}
    schema = {"type": "object", "properties": {"key": odd}, "$defs": {"Loop": loop}}
    (option,) = options_of(schema)
    assert "any" in [shape.kind for shape in shapes_in(option.shape)]
