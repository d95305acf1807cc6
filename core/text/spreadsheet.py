"""Text for a CSV file that a spreadsheet will open."""


def as_text(cell: str) -> str:
    """With a leading apostrophe where it would be taken for a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell
