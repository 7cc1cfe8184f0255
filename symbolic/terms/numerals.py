"""Whole numbers as text."""

from decimal import Decimal


def digits_of(number: int) -> str:
    """As `str`, which refuses more than 4,300 digits.

    >>> len(digits_of(-(10**5000)))
    5002
    """
    return str(Decimal(number))
