"""Word documents."""

import io
import zipfile

from cogdebias.core.errors import InputError
from cogdebias.core.limits import refuse_expansion
from cogdebias.ingestion.document import Document


def read(data: bytes) -> Document:
    import docx
    from docx.text.paragraph import Paragraph

    refuse_expansion(data, "the Word file")
    try:
        blocks = list(docx.Document(io.BytesIO(data)).iter_inner_content())
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError("the Word file is corrupt or protected by a password") from error
    lines = []
    for block in blocks:
        if isinstance(block, Paragraph):
            style = block.style.name if block.style and block.style.name else ""
            mark = "# " if style.startswith(("Heading", "Title")) else "• " if style.startswith("List") else ""
            lines.append(mark + block.text if block.text.strip() else "")
        else:
            lines.extend("| " + " ".join(" ".join(c.text.split()) for c in row.cells) for row in block.rows)
    return Document("\n\n".join(lines))
