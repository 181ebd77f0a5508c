"""What templates can use: every feature's templates, slots, and the common filters."""

from collections import defaultdict
from typing import Any

from flask import Flask
from gradeline_feedback import format_points
from jinja2 import FileSystemLoader, PrefixLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup
from werkzeug.local import LocalProxy

from ..times import format_time
from .access import visit
from .assets import asset_url
from .compiled import CompiledTemplates
from .features import Features


def set_up_templates(app: Flask, features: Features) -> None:
    folders = {name: folder / "templates" for name, folder in features.folders.items()}
    slots: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for feature, folder in folders.items():
        for path in folder.glob("slots/*.html"):
            name, order = path.stem.split(".")
            slots[name].append((int(order), f"{feature}/slots/{path.name}"))

    @pass_context
    def slot(context: Context, name: str, orders: range | None = None, **values: Any) -> Markup:
        chosen = (each for at, each in sorted(slots.get(name, ())) if not orders or at in orders)
        # Shared, or each template would copy all the globals again, which the context has already.
        known = context.get_all() | values
        return Markup(
            "".join(
                part
                for each in map(app.jinja_env.get_template, chosen)
                for part in each.root_render_func(each.new_context(known, shared=True))
            )
        )

    environment = app.jinja_env
    environment.loader = PrefixLoader({name: FileSystemLoader(at) for name, at in folders.items()})
    environment.bytecode_cache = CompiledTemplates()
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(asset=asset_url, slot=slot, visit=LocalProxy(visit))
    for routes in features.modules:
        environment.globals.update(routes.helpers)
    environment.filters.update(time=format_time, points=format_points)
