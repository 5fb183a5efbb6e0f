"""Names that the component's modules share."""

from typing import Any

DOMAIN = "demo_home"

type Description = dict[str, Any]
