"""Errors that a user can act on, and how to word them in one line."""

from pydantic import ValidationError


class VedetteError(Exception):
    """A failure whose message is all that the user needs: shown without a traceback."""


class UsageError(VedetteError):
    """The command itself was wrong."""


def first_problem(error: ValidationError) -> str:
    """Name one invalid field and what is wrong with it, a mistyped key before what it left missing."""
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    field = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "missing":
        return f"'{field}' is missing"
    if problem["type"] == "extra_forbidden":
        return f"'{field}' is not a known key"
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "string_pattern_mismatch":
        message = f"'{str(problem['input'])[:60]}' does not have the right form"
    if problem["type"] == "model_type":
        message = "Input should be an object"
    return f"'{field}': {message}" if field else message
