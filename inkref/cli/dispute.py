"""`inkref dispute`: a ruling on one attack in a photo."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from calibration.size import parse_length_cm
from calibration.writing import WriteError
from inkref.cli.board_options import BoardOptions, takes_board
from inkref.cli.measure import length_record, scale_record
from inkref.cli.output import ForceOption, JsonOption, Record, complain, explain, for_each_photo
from inkref.cli.pen_options import PenOption, pen_samples
from inkref.cli.picture_files import PictureFiles
from inkref.disputes import Ruling, Shot, rule
from inkref.measuring import measure_picture
from inkref.pictures import ruling_picture
from vision.sources.photos import open_photo

Value = TypeVar("Value")


@takes_board()
def run(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", readable=False, help="A photo of the whole board.")],
    names: Annotated[list[str], typer.Argument(metavar="ATTACKER... TARGET", help="Names as `measure` gives them.")],
    board: BoardOptions,
    ranges: Annotated[
        list[str] | None, typer.Option("--range", metavar="NAME=CM", help="Supply or replace a range: red-1=12.")
    ] = None,
    powers: Annotated[
        list[str] | None, typer.Option("--power", metavar="NAME=N", help="Supply or replace a power: blue-2=3.")
    ] = None,
    pen: PenOption = None,
    shared_pen: Annotated[bool, typer.Option("--shared-pen", help="Attacker and target may have one colour.")] = False,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="PATH", help="A file or folder for the picture.")
    ] = Path(),
    no_picture: Annotated[bool, typer.Option("--no-picture", help="Give the ruling alone.")] = False,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Rule on an attack: who is in range, and whether the target is erased."""
    names = _names(names)
    if len(names) < 2:
        raise typer.BadParameter("Name an attacker and then the target, as in: red-1 blue-2.")
    given_ranges_cm = _given(ranges, parse_length_cm, "--range", "red-1=12")
    given_powers = _given(powers, int, "--power", "blue-2=3")
    find_board = board.finder()
    samples = pen_samples(pen)
    files = PictureFiles([photo], out, force)
    unwritten = []

    def settle(photo: Path) -> tuple[Record, str]:
        measurement = measure_picture(open_photo(photo), find_board, samples)
        ruling = rule(
            measurement, names[:-1], names[-1], ranges_cm=given_ranges_cm, powers=given_powers, shared_pen=shared_pen
        )
        warnings = [*measurement.warnings, *_colour_warnings(ruling)]
        saved = None
        try:
            saved = None if no_picture else files.save(ruling_picture(measurement, ruling), photo, ".ruling.png")
        except (WriteError, OSError) as error:  # the ruling stands without its picture
            unwritten.append(explain(error))
        record = {
            "attackers": [_shot_record(shot) for shot in ruling.shots],
            "target": ruling.target.id,
            "erased": ruling.erased,
            "attack_power": ruling.attack_power,
            "target_power": ruling.target_power,
            "ruling": str(ruling),
            "about": ruling.about,
            **scale_record(measurement),
            "warnings": [*warnings, *unwritten],
            "picture": saved and str(saved),
        }
        lines = [
            str(ruling),
            ruling.about,
            measurement.calibration.scale_sentence,
            *(f"Note: {warning}" for warning in warnings),
            *([f"Picture: {saved}"] * bool(saved)),
        ]
        return record, "\n".join(lines)

    for_each_photo([photo], settle, as_json)
    if unwritten:
        complain(*unwritten)
        raise typer.Exit(1)


def _names(words: list[str]) -> list[str]:
    """Also as people type them: `red-1,red-2`, `red-1 + red-2` or `red 1`."""
    names: list[str] = []
    for part in filter(None, (part.strip() for word in words for part in re.split("[,+]", word))):
        if names and part.isdecimal() and not names[-1][-1].isdecimal():
            names[-1] += f"-{part}"
        else:
            names.append(part)
    return names


def _given(texts: list[str] | None, parse: Callable[[str], Value], option: str, example: str) -> dict[str, Value]:
    given: dict[str, Value] = {}
    for text in texts or []:
        name, _, typed = (part.strip() for part in text.partition("="))
        try:
            value = parse(typed)
        except ValueError:
            raise typer.BadParameter(
                f"Cannot read {text[:40]!r}. Write it like {example}.", param_hint=option
            ) from None
        if given.setdefault(name.casefold(), value) != value:
            raise typer.BadParameter(f"{name} is given two values. Give one.", param_hint=option)
    return given


def _colour_warnings(ruling: Ruling) -> list[str]:
    """A player may have changed pens, so this is no error."""
    mixed = len({shot.attacker.colour for shot in ruling.shots}) > 1
    return ["The attackers have different colours. Check that they are one player's."] * mixed


def _shot_record(shot: Shot) -> Record:
    reach = length_record(shot.range)
    return {
        "id": shot.attacker.id,
        **length_record(shot.distance),
        "call": shot.call.value,
        "joins": shot.joins,
        "range_cm": reach["cm"],
        "range_plus_minus_cm": reach["plus_minus_cm"],
        "power": shot.power,
        "nearest_points_cm": [[round(at, 2) for at in point] for point in (shot.distance.from_cm, shot.distance.to_cm)],
    }
