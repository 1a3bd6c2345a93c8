"""How counts are shown, so that none from 1 to `min_patients - 1` can be read."""


def shown_count(count: int, min_patients: int) -> str:
    return f"fewer than {min_patients}" if 0 < count < min_patients else f"{count:,}"


def shown_share(part: int, whole: int, min_patients: int) -> str:
    """A percentage, unless it would give away a small part or a small remainder."""
    if part == 0 or part == whole:
        return "all" if part else "none"
    if part < min_patients:
        return f"fewer than {min_patients}"
    if whole - part < min_patients:
        return f"all but fewer than {min_patients}"
    return f"{part / whole:.1%}"


def rounded_count(count: int, min_patients: int) -> int:
    """Up to a multiple of five. Exact counts of the parts of a whole would give away the part that is hidden."""
    return count if min_patients == 1 else -(-count // 5) * 5


def about_count(count: int, min_patients: int) -> str:
    """In words, and rounded as coverage is, or the two could be subtracted."""
    if count < min_patients or min_patients == 1:
        return shown_count(count, min_patients)
    return f"about {rounded_count(count, min_patients):,}"
