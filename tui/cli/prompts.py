"""How commands speak of what they send to the advisor."""

from typing import TYPE_CHECKING

from lessonloop.tui.cli.invocation import Invocation

if TYPE_CHECKING:
    from lessonloop.core.advisor.advisor import Advisor


def print_unsent(call: Invocation, advisor: "Advisor", prompts: list[str], **more: object) -> None:
    """For a dry run."""
    described = {"advisor": advisor.name, **more, "destination": advisor.destination}
    call.report({**described, "prompts": prompts}, prompts)
    call.warn(f"Nothing was sent. Prompts: {len(prompts):,}. {advisor.destination}")
