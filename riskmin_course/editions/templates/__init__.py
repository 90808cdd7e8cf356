"""The small files that a copy gets besides its pages."""

from pathlib import Path


def template(name: str, **fields: str) -> bytes:
    """Return a file of this folder, with each `<field>` filled in."""
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    for field, value in fields.items():
        text = text.replace(f"<{field}>", value.replace("<", r"\<"))
    return text.encode()
