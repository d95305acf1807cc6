"""From bytes to text, in the encodings that filings and tables come in."""

import charset_normalizer

from cogdebias.core.errors import InputError

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "cp1252"]


def decode(data: bytes) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None:
        raise InputError("the file is corrupt, or is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252")
    return str(match).lstrip("\ufeff")
