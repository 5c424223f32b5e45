"""Counts the call, which gives firing rates their denominator and `doctor` its "last heard from"."""

from lessonloop.core.base.call_counts import count_call
from lessonloop.core.session.context import Context


def run(context: Context) -> None:
    call = context.call
    count_call(context.places, call.kind, "" if call.client.is_default else call.client.name)
