from explorer.core.graph.builder import node_edits
from explorer.core.graph.builder.inference import Recipe
from explorer.core.graph.builder.palette import dtype_choices, input_count, operator_choices
from tests.kernels import around, tensor

ON_950 = around("Abs", [tensor("bfloat16")], tensor("bfloat16")).case
ON_910B = ON_950.changed(platform="ascend910b")


def test_only_the_chips_operators_are_offered():
    assert {"IndirectLoad", "Softmax", "Erf"} <= set(operator_choices(ON_950)) - {"ArgMax", "Unsupported"}
    assert "ArgMax" in set(operator_choices(ON_910B)) - set(operator_choices(ON_950))
    assert "IndirectLoad" not in operator_choices(ON_910B)


def test_input_counts_come_from_the_tables():
    assert list(map(input_count, ["Data", "Fma", "MatMulOffsetBias", "Concat", "Mine"])) == [0, 3, 4, None, None]


def test_only_dtypes_that_the_operator_can_give_are_offered():
    assert dtype_choices(ON_950, "Cast", ["x0_load"]) == ("float32", "bfloat16", "int32")
    assert dtype_choices(ON_950, "Mean", ["x0_load"]) == ("float32",)
    assert set(dtype_choices(ON_950, "Load")) - set(dtype_choices(ON_910B, "Load")) == {"uint64", "bool"}


def test_a_new_node_gets_the_dtype_that_its_operator_gives():
    case = node_edits.add_node(around("Abs", [tensor()], tensor()).case, "new", Recipe("FloorToInt"), ["n"])
    assert [each.outputs[0].dtype for each in case.nodes if each.name == "new"] == ["int32"]
