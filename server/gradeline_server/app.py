"""Assembles the web app from its features."""

from flask import Flask

from .database import Database
from .settings import Settings
from .web import assets
from .web.errors import handle_errors
from .web.features import discover
from .web.guard import guard
from .web.routes import IdConverter
from .web.security import secure
from .web.site import Site, end_reading
from .web.templating import set_up_templates


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    features = discover(demo=settings.demo)
    app.extensions |= {
        "gradeline": Site(settings, Database(settings)),
        "gradeline.features": features,
        "gradeline.assets": assets.collect(features),
    }
    app.url_map.converters["id"] = IdConverter
    for endpoint, route in features.routes.items():
        app.add_url_rule(
            route.path, endpoint, route.view, methods=route.methods, provide_automatic_options=False
        )
    secure(app, settings)
    app.before_request(guard)
    app.teardown_request(end_reading)
    handle_errors(app)
    set_up_templates(app, features)
    return app
