import pytest

from calibration.yaml_text import YamlError, load_yaml


def load(text):
    return load_yaml(text.encode(), "a.yaml", "deck", str.lower)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Tank #2", "Tank #2"),
        ("Tank # 2", "Tank # 2"),
        ("Tank #2  # the big one\r", "Tank #2"),
        ("#1 fan", "#1 fan"),
        ("Tank # 2 of these would be too many", "Tank"),
        ("Tank # heavy", "Tank"),
        ("'Tank' #2", "Tank"),
        ("!Bang and boom", "!Bang and boom"),
        ("!!! Danger", "!!! Danger"),
        ("!!str 12", "12"),
        ("&co Ltd", "&co Ltd"),
        ("no", "no"),
        ("~", ""),
    ],
)
def test_words_are_kept_as_typed(typed, meant):
    assert load(f"name: {typed}\npower: 3\n")["name"].as_words() == meant


def test_a_hash_that_may_be_either_is_named_in_words_and_is_a_comment_after_a_number():
    fields = load("name: Tank #heavy\npower: 3 #strong")
    assert fields["power"] == "3"
    with pytest.raises(ValueError, match="or a comment"):
        fields["name"].as_words()


def test_merges_decimal_commas_and_lines():
    cards = load("- &a {range: 7,5, power: &p 2}\n- <<: *a\n  Power: 3\n  size: *p\n")
    assert cards == [{"range": "7,5", "power": "2"}, {"range": "7,5", "Power": "3", "size": "2"}]
    assert cards[1]["Power"].line == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nA: 2", "line 2: A is given twice"),
        ("a: &a [*a]", "limits"),
        ("".join(f"k{n}: &k{n} [{f'*k{n - 1}, ' * 30 if n else ''}x]\n" for n in range(6)), "limits"),
        ("#" * 300_000, "over 256 KB"),
        ("", "empty"),
    ],
    ids=range(5),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(YamlError, match=cause):
        load(text)
