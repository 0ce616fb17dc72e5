"""The errors that a user can put right. The command prints them as one line and exits with 2."""


class InputError(ValueError):
    """A file, table or option cannot be used. The message names the cause."""


class UnavailableError(InputError):
    """A data set, checkpoint or optional package that the job needs is not on this machine."""


def check_at_least(least: float, group: str = "", /, **settings: float) -> None:
    """Refuse any of the `settings` that is below `least`, or NaN. `group` is their config group."""
    for name, value in settings.items():
        if not value >= least:
            key = f"{group}.{name}" if group else name
            raise InputError(f"{key} must be at least {least}, not {value}")
