"""Facts about the whole installation."""

from sqlalchemy import String, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class SiteFlag(Base):
    """A state that holds while its row exists, such as maintenance."""

    __tablename__ = "site_flags"

    name: Mapped[str] = mapped_column(String(50), primary_key=True)
    text: Mapped[str] = mapped_column(Text, default="")
