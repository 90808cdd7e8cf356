"""Small helpers for the sentences that the commands print."""


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"
