"""The base of all data that plugins exchange with the grader."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """Immutable data that survives a trip through JSON."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )
