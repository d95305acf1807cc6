"""A model folder's manifest. Reading it loads no model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cogdebias.core.errors import CogDeBiasError

MODEL_FORMAT = 1
SHIPPED_MODEL = Path(__file__).resolve().parent / "model"
_FILE = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    version: str  # a hash of everything that can change a score
    base_encoder: str
    features: list[str]
    calibration: dict[str, Any]
    training: dict[str, Any]
    format: int = MODEL_FORMAT

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            fields = json.loads((folder / _FILE).read_bytes())
            if fields["format"] > MODEL_FORMAT:
                raise CogDeBiasError(
                    f"the model in {folder} has format {fields['format']}, and this release reads up to "
                    f"{MODEL_FORMAT}: upgrade cogdebias"
                )
            return cls(**fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise CogDeBiasError(
                f"{folder} is not a model folder ({error}): name one that `cogdebias train` wrote"
            ) from error


def model_folder(name: str) -> Path:
    """A folder, or the word `shipped`."""
    return SHIPPED_MODEL if name == "shipped" else Path(name)
