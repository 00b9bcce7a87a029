"""The one error that bad input raises."""


class CaseError(ValueError):
    """Input that is malformed or past a limit.

    `field` says where: a path into the case (`input.sizes[2]`), a place in a file (`line 7`), or "" for the whole.
    """

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.field = field
        self.message = message
