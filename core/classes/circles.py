"""Classes that were merged into each other. None of them is in use, so none of their triggers acts."""

from lessonloop.catalog.document import Catalog


def heirs_of(catalog: Catalog, identifier: str) -> list[str]:
    """Its heir, that one's heir, and so on. If they lead back to it, it is the last."""
    line: list[str] = []
    while (found := catalog.find(identifier)) and found.heir not in line and catalog.find(found.heir):
        line.append(identifier := found.heir)
    return line


def circles(catalog: Catalog) -> list[list[str]]:
    """In each, every class was merged into the next, and the last into the first. The lowest id is first."""
    lines = ((each.id, heirs_of(catalog, each.id)) for each in catalog.classes if each.heir)
    return [[first, *line[:-1]] for first, line in lines if first in line and first == min(line)]


def describe_circle(circle: list[str], first: str) -> str:
    at = circle.index(first)
    return " into ".join([*circle[at:], *circle[: at + 1]])
