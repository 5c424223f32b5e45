"""Delivers doctrine notices."""

from lessonloop.core.dispatch.context import Context


def run(context: Context) -> None:
    pass
