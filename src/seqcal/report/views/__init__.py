"""What each section shows, worked out from the study."""

from typing import Any

View = dict[str, Any]
