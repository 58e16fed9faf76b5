"""What the user has said about how to read a roll log."""

from dataclasses import dataclass

from fab._measure.rolls.thrown import Thrown, Value


@dataclass(frozen=True)
class ReadOptions:
    """The options of `rolls`. `thrown` is the die that was named, and `form` is `list` or `counts`.

    Where there are several sheets, `each_sheet` stands for `each`: a sheet is a die, and its columns are not.
    """

    thrown: Thrown | None = None
    form: str | None = None
    column: str | None = None
    sheet: str | None = None
    each: bool = False
    each_sheet: bool = False
    one_die: bool = False

    @property
    def faces(self) -> tuple[Value, ...]:
        return self.thrown.faces if self.thrown else ()
