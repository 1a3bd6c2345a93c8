"""Values as people read them. The explorer's format.js does the same."""

import math

_SMALLEST_P = 1e-290


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" * value
    if isinstance(value, int | float):
        return number(value)
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return "" if value is None else str(value)


def number(value: float) -> str:
    size = abs(value)
    if size >= 100:
        return f"{value:,.0f}"
    if float(2 * value).is_integer():
        return f"{value:g}"
    if size < 0.001:
        return f"{value:.1e}".replace("e-0", "e-")
    return f"{value:#.{2 if size < 0.1 else 3}g}".rstrip(".")


def aligned(value: float, largest: float) -> str:
    """With the decimals that suit the largest of a column, so that the points line up."""
    return number(value) if largest < 0.01 else f"{value:.{min(3, max(0, 2 - math.floor(math.log10(largest))))}f}"


def percent(share: float) -> str:
    return f"{share:,.{0 if share >= 10 else 2 if 0 < abs(share) < 0.001 else 1}%}"


def p_value(value: float) -> str:
    """Tests stop at 1e-300, so the digits of a p or q near that say nothing."""
    return f"<{_SMALLEST_P}" if value < _SMALLEST_P else number(value)
