"""Everything that inkref parses gives a value or a plain error, reads back what was written, and keeps its limits."""

import json
import os
import re
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import sample_frames
from calibration import file as calibration_file
from calibration.size import parse_length_cm, parse_size
from cards.draw.deck import load_deck
from cards.draw.house_rules import load_creature_rules, load_rules
from cards.playing.crops import INDEX_CROP_PX
from cards.playing.taught import FACE_PX, MOST_FILE_BYTES, Lesson, load_lessons, save_lessons
from engine.creatures.cards import PACK, parse_card, parse_creature
from engine.draw.cards import Card, Kind
from engine.draw.options import LIMITS, Options, Victory
from engine.records import from_record, to_record
from inkref.errors import USER_ERRORS
from inkref.sessions import folder, log
from inkref.sessions.snapshot import Snapshot

SAMPLES = Path(sample_frames.__file__).parent
CALIBRATION = (SAMPLES / "draw" / "calibration.yaml").read_text()
DECK = """\
version: 1
name: Garden wars
objects:
  - &gnome {name: Gnome, text: "A beard.", power: 3, range: 45 mm, size: 6, copies: 12}
  - <<: *gnome
    name: Café
    move: 2,5
modifiers:
  - name: Rod
    range: 3
"""
RULES = "version: 1\npreset: classic\nvictory: last_territory\ninstants: yes\nsize_spread: 50%\nterritory_gap: 30\n"
CREATURE_RULES = "version: 1\ndecks: 2\nlayout: angle\nregrow: on\n"

NUMBERS = ["0", "1", "-1", "2", "7", "0.5", "1e-300", "1e300", "1e999", "999999999999", "9" * 400, "9" * 5000]
JSON_VALUES = [*NUMBERS, "NaN", "-Infinity", "null", "true", '""', '"x"', r'"\ud800"', r'"\u0000"', "[]", "[[]]", "{}"]
YAML_VALUES = [
    *JSON_VALUES,
    *("", ".nan", ".inf", "2024-13-45", "0x" + "f" * 4000, "1:" * 200 + "1.5", r'"\UFFFFFFFF"', "*x", "&x [*x]"),
    *("!!bool x", "!!int ''", "!!timestamp x", "!!binary é", "!!set {a}", "{[]: 1}", "{<<: 1}", "|", "?", "²", "٣"),
]
VALUE = re.compile(rb'"[^"\n]*"|[-+\w.]+')

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def mutated(content: bytes, values: list[str], dice: Random) -> bytes:
    """One change: a word, a line or a byte is swapped, lost or doubled, or the end is lost."""
    lines, at = content.splitlines(keepends=True), dice.randrange(len(content))
    row = dice.randrange(len(lines))
    match dice.choices(["word", "line", "byte", "end"], [14, 3, 2, 1])[0]:
        case "word" if words := list(VALUE.finditer(lines[row])):
            # Most of a log is the points of outlines, which would otherwise take nearly every change.
            keyed = [word for word in words if lines[row][: word.start()].rstrip().endswith(b":")]
            word = dice.choice(keyed if keyed and dice.random() < 0.7 else words)
            other = dice.choice(values).encode() if dice.random() < 0.8 else dice.choice(VALUE.findall(content))
            lines[row] = lines[row][: word.start()] + other + lines[row][word.end() :]
        case "line":
            lines[row] = dice.choice([b"", lines[row] * 2, b" " + lines[row], dice.choice(lines)])
        case "end":
            return content[:at]
        case _:
            return content[:at] + dice.randbytes(dice.randrange(3)) + content[at + 1 :]
    return b"".join(lines)


def fuzz(path, values, use, trials):
    """A failure leaves the file that caused it at `path`."""
    use()
    dice, original, refused = Random(0), path.read_bytes(), 0
    for _ in range(trials):
        path.write_bytes(mutated(original, values, dice))
        try:
            use()
        except USER_ERRORS as error:
            assert 0 < len(str(error).encode()) < 700
            refused += 1
    assert 0 < refused < trials


def use_calibration(path):
    calibration = calibration_file.load(path)
    middle_cm = calibration.size.sides_cm / 2
    assert calibration.to_cm(calibration.to_px(middle_cm))[0] == pytest.approx(middle_cm, abs=0.1)
    assert 0 <= calibration.scale_error(middle_cm)[0] < np.inf


def use_session(path):
    stored = folder.read(path)
    json.dumps(Snapshot.of(stored.game, stored.course()).view(None), allow_nan=False)


def copy_of_sample(name, entries, home):
    shutil.copy(SAMPLES / name / folder.HEADER, home)
    (home / folder.LOG).write_bytes(b"".join((SAMPLES / name / folder.LOG).read_bytes().splitlines(True)[:entries]))


def lessons(codes):
    dice = np.random.default_rng(0)

    def picture(size_px):
        return np.resize(dice.integers(0, 256, 6, np.uint8), (*size_px[::-1], 3))

    return [Lesson(code, picture(FACE_PX), (picture(INDEX_CROP_PX),)) for code in codes]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("typed") / "mine.yaml"

    def save(text):
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    ("text", "use", "trials"),
    [
        (DECK, load_deck, 200),
        (RULES, load_rules, 200),
        (CREATURE_RULES, load_creature_rules, 100),
        (CALIBRATION, use_calibration, 80),
    ],
    ids=["deck", "rules", "creature rules", "calibration"],
)
def test_a_mutated_yaml_file_gives_a_value_or_a_plain_error(saved, text, use, trials):
    path = saved(text)
    fuzz(path, YAML_VALUES, lambda: use(path), trials)


def test_a_mutated_taught_deck_gives_lessons_or_a_plain_error(tmp_path):
    save_lessons(lessons(["KS", "10H"]), path := tmp_path / "deck.json")
    fuzz(path, JSON_VALUES, lambda: load_lessons(path), 200)


@pytest.mark.parametrize("name", [folder.HEADER, folder.LOG])
@pytest.mark.parametrize(("sample", "entries", "trials"), [("draw", 8, 30), ("creature-battles", 20, 80)])
def test_a_mutated_session_gives_a_game_or_a_plain_error(tmp_path, sample, entries, trials, name):
    copy_of_sample(sample, entries, tmp_path)
    fuzz(tmp_path / name, JSON_VALUES, lambda: use_session(tmp_path), trials)


@pytest.mark.parametrize(
    ("parse", "text", "sound"),
    [
        (parse_size, "1,2 m x 2ft 11in", lambda size: 10 <= min(size.sides_cm) <= max(size.sides_cm) <= 800),
        (parse_length_cm, "12.5 cm", lambda length_cm: 0 <= length_cm < np.inf),
        (parse_creature, "KS, 10♥, jd", lambda cards: set(cards) <= set(PACK)),
    ],
)
def test_mutated_words_give_a_sound_value_or_a_plain_error(saved, parse, text, sound):
    path = saved(text)

    def use():
        assert sound(parse(path.read_text("utf-8", "surrogateescape")))

    fuzz(path, YAML_VALUES, use, 300)


@seeded
@given(
    st.tuples(st.integers(300, 2400), st.integers(300, 2400)),
    st.sampled_from([("", 10), ("cm", 10), (" MM", 1), (" m", 1000), ("in", 25.4), ("\u201d", 25.4), ("ft", 304.8)]),
    st.sampled_from(["x", " X ", "×", " by ", "*"]),
    st.sampled_from(".,"),
)
def test_a_size_reads_the_same_in_any_unit_and_as_it_is_printed(sides_mm, unit, by, point):
    width, height = (f"{side_mm / unit[1]:.5f}".replace(".", point) for side_mm in sides_mm)
    size = parse_size(f"{width}{by}{height}{unit[0]}")
    assert size.sides_cm * 10 == pytest.approx(sides_mm, abs=0.01)
    assert parse_length_cm(width + unit[0]) == size.width_cm
    assert parse_size(str(size)).sides_cm * 10 == pytest.approx(sides_mm)


def test_every_card_reads_back_in_each_spelling():
    signs = str.maketrans("SHCD", "♠♥♣♦")
    for code in PACK:
        spellings = code, f" {code.lower()} ", code.replace("10", "T"), code.translate(signs) + "\ufe0f"
        assert {parse_card(spelling) for spelling in spellings} == {code}


lengths_cm = st.integers(10, 1000).map(lambda mm: mm / 10)
names = st.sampled_from(["No", "null", "~", "010", "1e3", "<<", "a: b", "#1", "*", "Bär", "大砲"])
objects = st.builds(Card, names, st.just(Kind.OBJECT), st.integers(0, 99), lengths_cm, lengths_cm, move_cm=lengths_cm)


@seeded
@given(st.lists(objects, min_size=1, max_size=3, unique_by=lambda card: card.name), st.booleans(), st.booleans())
def test_a_deck_reads_back_from_yaml_and_from_a_record(saved, cards, braces, escaped):
    written = [{key: value for key, value in to_record(card).items() if key != "kind"} for card in cards]
    text = yaml.safe_dump({"objects": written}, default_flow_style=braces, allow_unicode=not escaped)
    assert list(load_deck(saved(text)).cards) == [from_record(Card, to_record(card)) for card in cards] == cards


@seeded
@given(
    st.builds(
        Options,
        **dict.fromkeys(["grid", "refill", "hit_points"], st.just(True)),
        **{
            name: st.sampled_from(limits).map(float if name.endswith("_cm") else abs) for name, limits in LIMITS.items()
        },
        instants=st.booleans(),
        victory=st.sampled_from([Victory.FIRST_TERRITORY, Victory.LAST_TERRITORY]),
    )
)
def test_house_rules_read_back_from_yaml_and_from_a_record(saved, options):
    assert load_rules(saved(yaml.safe_dump(to_record(options)))) == from_record(Options, to_record(options)) == options


def test_a_taught_deck_reads_back(tmp_path):
    save_lessons(taught := lessons(PACK[::9]), tmp_path / "deck.json")
    for before, after in zip(taught, load_lessons(tmp_path / "deck.json"), strict=True):
        assert before.code == after.code
        assert np.array_equal(before.face, after.face) and np.array_equal(before.indices, after.indices)


@pytest.mark.parametrize("sample", ["draw", "creature-battles"])
def test_a_session_reads_back(tmp_path, sample):
    stored = folder.read(SAMPLES / sample)
    folder.create(copy := tmp_path / "copy", stored.game, stored.plan)
    writer = log.LogWriter(copy / folder.LOG, 0)
    for entry in stored.entries[:8]:
        writer.append(entry)
    writer.close()
    assert folder.read(copy).plan == stored.plan
    assert folder.read(copy).entries == stored.entries[:8]


@pytest.mark.parametrize("text", ["47 1/2 x 35 3/8 in", '47-1/2" x 35-6/16"', "47½ x 35⅜in", "3ft 11 ½in x 2' 11⅜"])
def test_a_size_may_have_a_tapes_fractions(text):
    assert parse_size(text).sides_cm == pytest.approx([47.5 * 2.54, 35.375 * 2.54])


@pytest.mark.parametrize("text", ["471/2", "47 3/2", "47.5 1/2", "1/0", "nan", "1e999", "9" * 400, "-1"], ids=len)
def test_what_is_no_length_is_refused(text):
    with pytest.raises(USER_ERRORS, match="Cannot read the length"):
        parse_length_cm(text)


def test_a_deck_pasted_with_its_code_fence_is_the_same_deck(saved):
    assert load_deck(saved(f"```yaml\r\n{DECK}```")) == load_deck(saved(DECK))


def test_a_blank_version_or_preset_is_one_not_given(saved):
    assert load_rules(saved("version:\npreset:\n")) == load_rules()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("range: 3", "range: 1,200 mm", "120 cm is out of range"),
        ("range: 3", "copies: 1.000", "decimals or thousands"),
        ("range: 3", "range: 100.1", "out of range"),
        ("range: 3", "power: 100", "out of range"),
        ("range: 3", "range: 1e999", "not a length"),
        ("Rod", r'"\UFFFFFFFF"', "no character"),
        ("Rod", "[" + "a," * 15_000 + "]", "15,000 values"),
    ],
    ids=lambda value: value[:20],
)
def test_a_deck_past_a_limit_is_refused(saved, old, new, message):
    with pytest.raises(USER_ERRORS, match=message):
        load_deck(saved(DECK.replace(old, new)))


@pytest.mark.parametrize("name", LIMITS)
def test_a_house_rule_past_a_limit_is_refused_in_a_file_and_in_a_record(saved, name):
    least, most = LIMITS[name]
    for number in least - 1, most + 1, 10**400, float("nan"):
        with pytest.raises(USER_ERRORS, match=name):
            load_rules(saved(f"{name}: {number}"))
        with pytest.raises(USER_ERRORS, match=f"{name}|too large"):
            from_record(Options, {name: number})


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("mirrored", "false\nmirrored: true"),
        ("mirrored", "!!bool x"),
        ("mirrored", 'false\n"\\ud800": 1'),
        ("version", "0x" + "f" * 4000),
        ("size_tolerance_cm", "nan"),
        ("warnings", "[\n" * 10_000),
        ("covered_px", "[[[0, 0], [1e300, 0], [1, 1], [0, 1]]]"),
        ("corners_px", "[[0, 0], [1e-9, 0], [1e-9, 1e-9], [0, 1e-9]]"),
    ],
    ids=lambda value: value[:20],
)
def test_a_calibration_past_a_limit_is_refused(saved, field, value):
    text = re.sub(rf"(?m)^{field}:.*(\n- .*)*", lambda _: f"{field}: {value}", CALIBRATION)
    with pytest.raises(USER_ERRORS, match="is damaged"):
        calibration_file.load(saved(text))


@pytest.mark.parametrize(
    ("name", "before", "value", "message"),
    [
        (folder.HEADER, '"copies": ', "999999999999", "at most 500 cards"),
        (folder.HEADER, '"copies": ', "-1", "one or more copies"),
        (folder.HEADER, '"power": ', "100", "out of range"),
        (folder.HEADER, '"range_cm": ', "1e300", "out of range"),
        (folder.HEADER, '"range_cm": ', "NaN", "finite"),
        (folder.HEADER, '"power": ', "[" * 100_000, "damaged"),
        (folder.HEADER, '"power": ', " " * folder.MOST_HEADER_BYTES + "1", "over the limit"),
        (folder.LOG, "[[[[", "1e300", "line 2"),
        (folder.LOG, "],[", "NaN", "line 2"),
        (folder.LOG, "[[[[", "9" * 400, "line 2"),
        (folder.LOG, '"t":', "[" * 100_000, "line 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_session_past_a_limit_is_refused(tmp_path, name, before, value, message):
    copy_of_sample("draw", 3, tmp_path)
    text = (tmp_path / name).read_text()
    (tmp_path / name).write_text(re.sub(re.escape(before) + r"[\d.]+", before + value, text, count=1))
    with pytest.raises(USER_ERRORS, match=message):
        use_session(tmp_path)


def test_a_log_or_an_entry_over_its_size_is_refused(tmp_path):
    copy_of_sample("creature-battles", 1, tmp_path)
    path = tmp_path / folder.LOG
    path.write_bytes(b" " * log.MOST_LINE_BYTES + path.read_bytes())
    with pytest.raises(USER_ERRORS, match="too long"):
        folder.read(tmp_path)
    os.truncate(path, log.MOST_LOG_BYTES + 1)
    with pytest.raises(USER_ERRORS, match="over 256 MB"):
        folder.read(tmp_path)


def test_a_taught_deck_over_its_size_is_refused(tmp_path):
    save_lessons(lessons(["KS"]), path := tmp_path / "deck.json")
    path.write_bytes(path.read_bytes() + b" " * MOST_FILE_BYTES)
    with pytest.raises(USER_ERRORS, match="not a taught deck"):
        load_lessons(path)
