"""Checks the `[[steps]]` of an assignment against the plugins that they use."""

from collections.abc import Sequence
from typing import Any

from gradeline_sdk import Variant, Visibility

from ..plugins.catalog import Catalog
from ..settings import SettingsError, keys_of, suggest, validate
from .assignment import ChainStep
from .folder import SETTINGS
from .formats import AssignmentKeys, StepKeys

GENERIC_KEYS = tuple(StepKeys.model_fields)


def read_steps(tables: Sequence[dict[str, Any]], catalog: Catalog) -> tuple[ChainStep, ...]:
    steps: list[ChainStep] = []
    problems = []
    for number, table in enumerate(tables, 1):
        try:
            steps.append(_read_step(table, f"{SETTINGS}, step {number}", catalog))
        except SettingsError as error:
            problems.append(str(error))
    if problems := problems or _unmet_needs(steps):
        raise SettingsError("\n".join(problems))
    return tuple(steps)


def _read_step(table: dict[str, Any], where: str, catalog: Catalog) -> ChainStep:
    generic = {key: value for key, value in table.items() if key in GENERIC_KEYS}
    options = {key: value for key, value in table.items() if key not in GENERIC_KEYS}
    # Without `use`, any key may be a misspelling of it.
    keys = validate(StepKeys, generic if "use" in table else table, where)
    if (plugin := catalog.find(keys.use)) is None:
        advice = suggest(keys.use, catalog.names_near(keys.use))
        raise SettingsError(f"{where}: `use` names the unknown step `{keys.use}`. {advice}")
    where, model = f"{where} ({keys.use})", plugin.options(keys.use)
    for key in options:
        if key in keys_of(AssignmentKeys) - keys_of(model):
            raise SettingsError(f"{where}: `{key}` belongs above the first [[steps]].")
    visibility = (
        validate(model, options, where, GENERIC_KEYS)
        .model_dump(by_alias=True, warnings=False)
        .get("visibility")
    )
    return ChainStep(
        use=keys.use,
        title=keys.title or plugin.steps[keys.use].title,
        points=keys.points,
        required=keys.required or Variant.__name__ in plugin.steps[keys.use].publishes,
        practice=keys.practice,
        options=options,
        visibility=Visibility(str(visibility))
        if visibility in list(Visibility)
        else Visibility.VISIBLE,
        plugin=plugin,
    )


def _unmet_needs(steps: Sequence[ChainStep]) -> list[str]:
    published: set[str] = set()
    problems = []
    plugins = dict.fromkeys(step.plugin for step in steps)
    for number, step in enumerate(steps, 1):
        for kind in step.description.needs:
            if kind not in published:
                offers = [
                    f"`{use}`"
                    for plugin in plugins
                    for use, offered in plugin.steps.items()
                    if kind in offered.publishes
                ]
                advice = f" Put {' or '.join(offers)} before it." if offers else ""
                problems.append(
                    f"{SETTINGS}, step {number} ({step.use}): it needs an earlier step that "
                    f"publishes {kind}.{advice}"
                )
        published.update(step.description.publishes)
    return problems
