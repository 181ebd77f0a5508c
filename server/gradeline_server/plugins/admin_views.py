"""Publishing plugins to all courses, and the policy."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..web.access import ADMINS, visit
from ..web.forms import refusals_flashed
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, site, writing
from . import lists, services
from .forms import PolicyForm
from .models import PluginVersion
from .policy import DEFAULT_POLICY, current_policy, set_policy, settings_of

routes = Routes()


@routes.get("/admin/plugins", ADMINS)
def every_plugin() -> ResponseReturnValue:
    with reading() as session:
        page = page_of(session, lists.every_version())
    return render_template("plugins/every_plugin.html", page=page)


@routes.post("/admin/plugins/<id:plugin_version>/publish", ADMINS)
def publish(plugin_version: PluginVersion) -> ResponseReturnValue:
    published = request.form.get("published") == "yes"
    with refusals_flashed():
        with writing() as session:
            services.set_published(session, plugin_version.id, published, actor_id=visit().user.id)
        flash(
            f"Every course can now use {plugin_version.title}."
            if published
            else f"{plugin_version.title} is withdrawn. Courses that use it already keep it."
        )
    return redirect(url_for("plugins.every_plugin"))


@routes.form("/admin/policy", ADMINS)
def policy() -> ResponseReturnValue:
    form = PolicyForm(data=settings_of(current_policy(site().database)))
    if not form.accepted():
        return form.page("plugins/policy.html")
    with writing() as session:
        set_policy(session, form.policy, actor_id=visit().user.id)
    flash("The policy is saved. It holds from the next grading on.")
    return redirect(url_for("plugins.policy"))


@routes.post("/admin/policy/reset", ADMINS)
def reset_policy() -> ResponseReturnValue:
    with writing() as session:
        set_policy(session, DEFAULT_POLICY, actor_id=visit().user.id)
    flash("The policy is the default again.")
    return redirect(url_for("plugins.policy"))
