"""Counts the call, which gives firing rates their denominator and `doctor` its "last heard from"."""

from lessonloop.core.base.call_counts import count_call
from lessonloop.core.session.context import Context


def run(context: Context) -> None:
    count_call(context.places, context.call.kind)
