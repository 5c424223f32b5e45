"""Rule 7: what is left to try once a measure has failed."""

from lessonloop.catalog.measures import CELLS, STRENGTHS, Cell, Measure

QUESTION = "Did strength fail, or scope?"
MOVES = {
    "strengthen": "Strength failed: it reached this case, and did not stop it",
    "widen": "Scope failed: this case lay outside it",
    "mend": "It had a gap: close that, and record it again",
}


def rank_of(measure: Measure) -> tuple[int, bool]:
    """One that is off the grid ranks below a note."""
    return STRENGTHS.index(measure.strength) if measure.strength else -1, measure.scope == "class"


def remaining_moves(failed: Measure) -> dict[str, list[Cell]]:
    """The cells of the grid that each remaining move of MOVES leads to."""
    strength, is_wide = rank_of(failed)
    # One more note is too weak after a recurrence.
    cells = [cell for cell in CELLS if cell[0] != "note"]
    stronger = [cell for cell in cells if STRENGTHS.index(cell[0]) > strength]
    wide = [cell for cell in cells if cell[1] == "class" and STRENGTHS.index(cell[0]) >= strength]
    if not failed.is_strong:
        return {"strengthen": stronger} if is_wide else {"strengthen": stronger, "widen": wide}
    if not is_wide:
        return {"widen": wide}
    return {"strengthen": wide[1:], "mend": wide[:1]} if wide[1:] else {"mend": wide}


def remaining_cells(failed: Measure) -> list[Cell]:
    moves = remaining_moves(failed).values()
    return [cell for cell in CELLS if any(cell in cells for cells in moves)]


def cells_in_words(cells: list[Cell]) -> str:
    """Such as "hook or elimination, class"."""
    strengths, scopes = (dict.fromkeys(names) for names in zip(*cells, strict=True))
    named = f"{cells[0][0]} or stronger" if len(strengths) > 2 else " or ".join(strengths)
    return f"{named}, {'at any scope' if len(scopes) > 1 else next(iter(scopes))}"


def moves_in_words(failed: Measure) -> str:
    moves = remaining_moves(failed)
    listed = "; ".join(f"{name} ({cells_in_words(cells)})" for name, cells in moves.items())
    if list(moves) == ["widen"]:
        return f"A strong but narrow measure can only be widened ({cells_in_words(moves['widen'])})."
    return f"What remains: {listed}."
