"""The methods that the administrator set up, and whom each knows."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Method(Base):
    __tablename__ = "sign_in_methods"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(String(50))
    title: Mapped[str] = mapped_column(String(100))
    is_on: Mapped[bool]
    creates_accounts: Mapped[bool] = mapped_column(default=False)
    trusts_usernames: Mapped[bool] = mapped_column(default=False)
    options: Mapped[dict[str, Any]] = mapped_column(JSON)


class Identity(Base):
    """Who a user is to one method."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("user_id", "method_id"),)

    method_id: Mapped[int] = mapped_column(ForeignKey("sign_in_methods.id"), primary_key=True)
    subject_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
