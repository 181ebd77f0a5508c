"""The administrator's pages about mail."""

from flask import flash, redirect, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..web.access import ADMINS, visit
from ..web.forms import search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, site, writing
from . import outbox
from .forms import ServerForm, TrialForm
from .models import Mail
from .server import MailServer, fault_of, mail_server, set_mail_server

routes = Routes()


@routes.form("/admin/mail", ADMINS)
def show() -> ResponseReturnValue:
    form = TrialForm(recipient=visit().user.email)
    if form.accepted():
        with writing() as session:
            if outbox.send(session, form.recipient.data, "A test from Gradeline", "Mail works.\n"):
                flash("The test mail is in the outbox. Reload to see what becomes of it.")
        return redirect(url_for("mail.show"))
    found = select(Mail).where(Mail.recipient.icontains(search_text(), autoescape=True))
    with reading() as session:
        server = mail_server(session)
        page = page_of(session, found.order_by(Mail.id.desc()))
    return form.page("mail/outbox.html", server=server, page=page)


@routes.form("/admin/mail/server", ADMINS)
def settings() -> ResponseReturnValue:
    with reading() as session:
        stored = mail_server(session)
    form = ServerForm(data=stored.model_dump(exclude={"password"}) if stored else {})
    if not form.accepted():
        return form.page("mail/server.html")
    vault, kept = site().database.vault, stored.password if stored and form.username.data else ""
    password = vault.seal(form.password.data or "") or kept
    server = MailServer.model_validate(form.data | {"password": password})
    fault = fault_of(server, vault)
    with writing() as session:
        form.save_site_address(session)
        set_mail_server(session, server, actor_id=visit().user.id)
        outbox.retry_now(session)
    if fault:
        flash(f"Saved, but mail will wait until this is put right. {fault}", "bad")
    else:
        flash("Saved. The mail server answers.")
    return redirect(url_for("mail.show"))


@routes.post("/admin/mail/retry", ADMINS)
def retry() -> ResponseReturnValue:
    with writing() as session:
        outbox.retry_now(session)
    flash("Waiting mail is being tried again.")
    return redirect(url_for("mail.show"))


@routes.post("/admin/mail/off", ADMINS)
def turn_off() -> ResponseReturnValue:
    with writing() as session:
        set_mail_server(session, None, actor_id=visit().user.id)
    return redirect(url_for("mail.show"))
