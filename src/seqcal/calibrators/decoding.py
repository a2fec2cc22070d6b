"""How outputs are decoded and scored. A calibrator holds only for the way it was fitted with."""

from pydantic import Field

from seqcal.settings import Settings


class Decoding(Settings):
    beam: int = Field(default=1, ge=1, le=100)
    """1 is greedy."""
    end_token: bool = True
    """Whether an attention model's confidence includes that of ending where it did."""
