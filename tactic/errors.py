"""The errors that a user can put right. The command prints them as one line and exits with 2."""


class InputError(ValueError):
    """A file, table or option cannot be used. The message names the cause."""


class UnavailableError(InputError):
    """A data set, checkpoint or optional package that the job needs is not on this machine."""
