"""The facts kept about a filing, each with where it came from."""

from dataclasses import dataclass, field
from typing import Any

from cogdebias.core.fields import FIELDS


@dataclass
class Facts:
    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)

    def add(self, origin: str, **values: Any) -> None:
        """Record facts not yet known. Callers go from the surest origin to the least sure."""
        for name, value in values.items():
            assert name in FIELDS, name
            if value is not None and value != "" and name not in self.values:
                self.values[name] = value
                self.origins[name] = origin

    def get(self, name: str) -> Any:
        return self.values.get(name)
