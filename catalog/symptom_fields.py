"""A symptom as the text of a form's fields, and back; and as one line of a list."""

from collections.abc import Mapping

from lessonloop.catalog.symptoms import Symptom, occasion_of
from lessonloop.catalog.triggers.schema import as_list
from lessonloop.catalog.triggers.typed import fields_of, trigger_from

_ONE_A_LINE = ("pattern", "call_pattern")


def symptom_fields(symptom: Symptom) -> dict[str, str]:
    return fields_of(symptom, _ONE_A_LINE)


def symptom_from(fields: Mapping[str, str]) -> Symptom:
    """The form hides the fields about a call where there is none, so they are left out then."""
    if fields["on"] in ("prompt", "stop"):
        fields = {**fields, "tools": "", "call_pattern": ""}
    symptom = trigger_from(fields, _ONE_A_LINE)
    if symptom["on"] == occasion_of({}):
        del symptom["on"]
    return symptom


def symptom_outline(symptom: Symptom) -> str:
    call, shows = (" ".join(map(str, as_list(symptom.get(key)))) for key in ("call_pattern", "pattern"))
    call = call or " ".join(map(str, as_list(symptom.get("command", symptom.get("path")))))
    on = f"on {symptom['on']}" if "on" in symptom else ""
    return " ".join(filter(None, ("symptom", on, " → ".join(filter(None, (call, shows))))))
