import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synoptic.behavior.evaluation import evaluate
from synoptic.errors import ExpressionError
from synoptic.model import Draft, Variable
from synoptic.model.expressions import from_display, to_display
from tests.assets import sample

VALUES = {"a": 3.0, "b": -0.5}


class Scope:
    def variable(self, variable_id):
        return VALUES.get(variable_id, 0.0)

    def query(self, function, argument):
        return 1.0


def joined(operands, operators):
    return st.tuples(operands, st.sampled_from(operators), operands).map(" ".join)


numbers = st.recursive(
    st.sampled_from(["a", "b", "2", "0.25", "7"]),
    lambda inner: (
        joined(inner, "+-*")
        | inner.map("({})".format)
        | inner.map("-{}".format)
        | inner.map("abs({})".format)
        | st.builds("min({}, {})".format, inner, inner)
        | inner.map("{} / 4".format)
    ),
    max_leaves=6,
)
conditions = st.recursive(
    joined(numbers, ["<", "<=", ">", ">=", "==", "!="]),
    lambda inner: (
        joined(inner, ["and", "or"]) | inner.map("not {}".format) | inner.map("({})".format)
    ),
    max_leaves=3,
)


@settings(max_examples=200)
@given(numbers | conditions)
def test_values_agree_with_python(source):
    assert evaluate(source, Scope()) == eval(source, dict(VALUES))


@settings(max_examples=300)
@given(st.text("ab1.( )'`\",-*/<=not", max_size=14) | st.text(max_size=20))
def test_any_text_gives_a_value_or_a_message(source):
    with contextlib.suppress(ExpressionError):
        assert isinstance(evaluate(source, Scope()), bool | float | str)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a = 1", "'==' to compare at column 3"),
        ("a ≥ 1", "Write >= there"),
        ("a > 1 AND a < 3", "Write and there"),
        ("a <", "a value at the end"),
        ("1 < a < 5", "'and' between two comparisons"),
        ("cont(a)", "Did you mean 'count'?"),
        ("a / 0", "divides by zero"),
        ("'x' + 1", "'x' is text"),
        ("__import__('os')", "no function '__import__'"),
        ("(" * 5000, "too long"),
    ],
)
def test_a_mistake_is_named(source, words):
    with pytest.raises(ExpressionError) as raised:
        evaluate(source, Scope())
    assert words in str(raised.value)


def test_designers_see_names_and_files_hold_ids():
    draft = Draft(sample("fridge"))
    stored = from_display("`snacks eaten` < count(Shelf) and active(Closed)", draft.obj)
    assert stored == "snacks_eaten < count(role_shelf) and active(door_state_closed)"
    draft.update(draft.obj.get(Variable, "snacks_eaten"), name="Äpfel")
    assert to_display(stored, draft.obj) == "Äpfel < count(Shelf) and active(Closed)"


def test_a_name_that_two_things_share_is_shown_by_id():
    obj = sample("fridge")
    assert to_display("active(open_path_done)", obj) == "active(open_path_done)"
    with pytest.raises(ExpressionError, match="no state 'Done'"):
        from_display("active(Done)", obj)
