"""Asking for a link by mail, and the page that a link opens."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from ..courses import holds
from ..courses.models import Course, Member
from ..mail.server import mail_server
from ..sign_in.services import may_use_password
from ..web.access import ANYONE, SIGNED_IN, visit
from ..web.forms import Form, refusals_flashed
from ..web.routes import Routes
from ..web.site import reading, writing
from . import addresses, entry, links, throttle
from .forms import AddressForm, ChoosePasswordForm, ForgottenForm, RegistrationForm
from .identity import sign_browser_in
from .models import Link, Purpose, User
from .passwords import hash_password
from .policy import account_policy
from .proof import confirm_password

routes = Routes()


@routes.helper
def sends_mail() -> bool:
    with reading() as session:
        return mail_server(session) is not None


@routes.helper
def can_register() -> bool:
    with reading() as session:
        return entry.can_register(session)


@routes.form("/forgot-password", ANYONE)
def forgotten() -> ResponseReturnValue:
    form = ForgottenForm()
    if form.accepted() and sends_mail():
        with form.refusals_at(form.account):
            with writing() as session:
                _count_mail(session, form.account.data)
                entry.ask_for_reset(session, form.account.data)
            flash("If that account has a confirmed address, a mail is on its way to it.")
            return redirect(url_for("accounts.forgotten"))
    return form.page("accounts/forgotten.html")


@routes.form("/sign-up", ANYONE)
def register() -> ResponseReturnValue:
    form = RegistrationForm()
    if form.accepted():
        with form.refusals_at(form.email):
            with writing() as session:
                _count_mail(session, form.email.data)
                entry.ask_to_register(session, form.email.data)
            flash(f"A mail is on its way to {form.email.data}. Open the link in it to go on.")
            return redirect(url_for("accounts.register"))
    return form.page("accounts/register.html")


@routes.form("/account/address", SIGNED_IN)
def address() -> ResponseReturnValue:
    user = visit().user
    form = AddressForm(email=None if user.email_is_verified else user.email)
    with reading() as session:
        has_password = user.password_hash and may_use_password(session, user)
    if not has_password:
        del form.current
    if form.accepted():
        with form.refusals_at(form.current or form.email):
            if has_password:
                confirm_password(user, form.current.data or "")
            with form.refusals_at(form.email):
                with writing() as session:
                    _count_mail(session, form.email.data)
                    addresses.ask_to_change_address(session, user, form.email.data)
                flash(f"A mail is on its way to {form.email.data}. Open its link to confirm.")
                return redirect(url_for("accounts.address"))
    return form.page("accounts/address.html")


@routes.form("/links/<code>", ANYONE)
def open_link(code: str) -> ResponseReturnValue:
    """A GET changes nothing, because mail scanners open every link."""
    with reading() as session:
        link = links.find_link(session, code) or abort(410, links.DEAD)
        owner = session.get_one(User, link.user_id) if link.user_id else None
        policy, has_passwords = account_policy(session), may_use_password(session, owner)
    if link.purpose == Purpose.ADDRESS:
        return _confirm_address(code, link)
    if link.purpose == Purpose.MEMBERSHIP and owner:
        return _open_membership(code, link, owner)
    form = ChoosePasswordForm()
    form.follow(policy)
    if owner:
        del form.name
    username = owner.username if owner else link.address or ""
    if form.accepted():
        with form.refusals_at(form.new):
            policy.check_password(form.new.data or "", username)
            password_hash = hash_password(form.new.data or "")
            with writing() as session:
                user = entry.redeem(session, code, "" if owner else form.name.data, password_hash)
            sign_browser_in(user)
            flash(f"Your password is set. Your username is {user.username}.")
            return redirect(url_for("courses.home"))
    facts = {"username": username, "purpose": link.purpose, "has_passwords": has_passwords}
    return form.page("accounts/choose_password.html", **facts)


def _confirm_address(code: str, link: Link) -> ResponseReturnValue:
    # Otherwise one careless click would put the reader's address on a stranger's account.
    user = visit().caller or abort(401)
    if user.id != link.user_id:
        abort(403, "This link is for another account. If that is yours, sign in to it first.")
    if not Form().accepted():
        return render_template("accounts/confirm_address.html", link=link)
    with refusals_flashed():
        with writing() as session:
            links.use_link(session, code)
            addresses.verify_address(session, session.get_one(User, user.id), link.address or "")
        flash("Your address is confirmed.")
    return redirect(url_for("accounts.address"))


def _open_membership(code: str, link: Link, owner: User) -> ResponseReturnValue:
    """Whoever has both the link and the account is the person whom staff meant."""
    is_theirs = visit().caller is not None and visit().user.id == owner.id
    if is_theirs and Form().accepted():
        with writing() as session:
            links.use_link(session, code)
            holds.release(session, owner, Member.course_id == link.course_id)
        flash("You have joined the course.")
        return redirect(url_for("courses.home"))
    with reading() as session:
        course = session.get_one(Course, link.course_id)
    return render_template(
        "accounts/membership.html", course=course, owner=owner, is_theirs=is_theirs
    )


def _count_mail(session: Session, recipient: str) -> None:
    buckets = throttle.mail_buckets(recipient, request.remote_addr or "")
    throttle.begin_attempt(session, buckets, visit().arrived_at)
