"""Wording that the messages share."""

from collections.abc import Iterable


def listing(items: Iterable[object], most: int = 12) -> str:
    """The first few items, separated by commas."""
    texts = list(map(str, items))
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def label(value: object) -> str:
    """One spelling for Yes and yes, and for 1, 1.0 and "1"."""
    return str(value).casefold().removesuffix(".0")
