"""A model folder's manifest. Reading it loads no model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.taxonomy import LANGUAGES

MODEL_FORMAT = 2
SHIPPED_MODEL = Path(__file__).resolve().parent / "model"
_FILE = "manifest.json"


@dataclass(frozen=True)
class Base:
    """A published encoder, and how many of its layers are kept."""

    name: str
    revision: str | None = None
    layers: int | None = None


@dataclass(frozen=True)
class Part:
    """The models that read one language, or several that share an encoder."""

    folder: str  # inside the model's
    base: Base
    features: list[str]
    calibration: dict[str, dict[str, Any]]  # by language
    training: dict[str, Any]
    has_skimmer: bool = False
    # Whether it learnt from labels that gave them.
    has_patterns: bool = False
    has_spans: bool = False

    @property
    def languages(self) -> list[str]:
        return list(self.calibration)


def _parts_of_format_1(fields: dict[str, Any]) -> list[Part]:
    """One multilingual encoder, whose files lie in the model's own folder."""
    calibration = {language: fields["calibration"][language] for language in LANGUAGES}
    return [Part(".", Base(fields["base_encoder"]), fields["features"], calibration, fields["training"])]


@dataclass(frozen=True)
class Manifest:
    version: str  # a hash of everything that can change a score
    parts: list[Part]
    format: int = MODEL_FORMAT

    def part_of(self, language: str) -> Part:
        return next(part for part in self.parts if language in part.languages)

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
            if fields["format"] == 1:
                return cls(fields["version"], _parts_of_format_1(fields))
            return cls(fields["version"], [Part(**part | {"base": Base(**part["base"])}) for part in fields["parts"]])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise CogDeBiasError(
                f"{folder} is not a model folder ({error}): name one that `cogdebias train` wrote"
            ) from error


def model_folder(name: str) -> Path:
    """A folder, or the word `shipped`."""
    return SHIPPED_MODEL if name == "shipped" else Path(name)
