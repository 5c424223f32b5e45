"""Classes that were merged into each other. None of them is in use, so none of their triggers acts."""

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.lifecycle import heirs_of


def circles(catalog: Catalog) -> list[list[str]]:
    """In each, every class was merged into the next, and the last into the first. The lowest id is first."""
    lines = ((each.id, heirs_of(catalog, each)) for each in catalog.classes if each.heir)
    return [[first, *line[:-1]] for first, line in lines if first in line and first == min(line)]


def describe_circle(circle: list[str], first: str) -> str:
    at = circle.index(first)
    return " into ".join([*circle[at:], *circle[: at + 1]])
