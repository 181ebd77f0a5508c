"""Mail addresses, in the one spelling in which they are stored and compared."""

from email_validator import EmailNotValidError, validate_email

from ..refusal import Refusal


def normal_address(typed: str) -> str:
    try:
        checked = validate_email(typed.strip(), check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError as error:
        raise Refusal(f"{typed!r:.80} is not a mail address. {error}") from None
    return str(checked.ascii_email).lower()
