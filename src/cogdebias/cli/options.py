"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from cogdebias.core.errors import CogDeBiasError

DEFAULT_WAREHOUSE = Path("warehouse")
Warehouse = Annotated[Path, typer.Option(metavar="DIR", help="The warehouse's folder.")]


def require(warehouse: Path, *any_of: str) -> None:
    if not any((warehouse / name).exists() for name in any_of):
        raise CogDeBiasError(
            f"there is no built warehouse in {warehouse}: use `cogdebias run PATH` first, or name another --warehouse"
        )
