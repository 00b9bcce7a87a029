"""`scan`, and that it agrees with PyTorch's own trace and export of the same model."""

import inspect
import io
import sys
from functools import partial
from types import SimpleNamespace

import pytest

import explorer
from explorer.formats.files.opening import open_files
from explorer.formats.reading import read_text
from tests.formats.models.outcomes import brief

torch = pytest.importorskip("torch", reason="PyTorch is not installed")


class Block(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.buckets = torch.nn.Linear(16, 12)

    def forward(self, hidden, distance):
        bias = self.buckets(hidden).gather(-1, distance.expand(2, 10, 16))
        return hidden + bias.roll((1, -2), (1, 2))


class Net(torch.nn.Module):
    def __init__(self, vocabulary=50):
        super().__init__()
        self.tokens = torch.nn.Embedding(vocabulary, 16)
        self.blocks = torch.nn.ModuleList([Block(), Block()])
        self.register_buffer("distance", torch.zeros(10, 16, dtype=torch.int64))

    def forward(self, ids):
        hidden = self.tokens(ids)
        for block in self.blocks:
            hidden = block(hidden, self.distance)
        return hidden.scatter(2, ids[..., None] % 16, 1.0)


IDS = torch.zeros(2, 10, dtype=torch.int64)
DUE = [
    ("float32 [50, 16] / [16, 1] along 0 by [20, 16] / [1, 0]", 1),
    ("float32 [2, 10, 12] / [120, 12, 1] along 2 by [2, 10, 16] / [0, 16, 1]", 2),
    ("float32 [2, 10, 16] by [1, -2] along [1, 2]", 2),
]


def counted(cases):
    return [(brief(case), case.usage.calls) for case in cases if isinstance(case, explorer.Case)]


def line_of(function, words):
    lines, first = inspect.getsourcelines(function)
    return f"test_scan.py:{first + next(at for at, line in enumerate(lines) if words in line)}"


def test_the_scan_the_trace_and_the_print_give_the_same_cases(tmp_path):
    model = Net()
    with torch.profiler.profile(record_shapes=True) as profile:
        model(IDS)
    profile.export_chrome_trace(str(tmp_path / "trace.json"))
    program = torch.export.export(model, (IDS,))
    assert counted(explorer.scan(model, IDS).cases) == DUE
    assert counted(explorer.load(tmp_path / "trace.json")) == DUE
    assert counted(read_text(str(program))) == DUE
    assert counted(explorer.scan(program).cases) == DUE
    for found in (explorer.scan(model, IDS).cases, explorer.scan(program).cases, read_text(str(program))):
        assert found[1].usage.lines[0].endswith(line_of(Block.forward, "gather"))


class Forms(torch.nn.Module):
    def forward(self, x, i):
        operands = [
            (x, i[:1].expand(6, 4).to("cpu")),
            (x[:, :7], torch.broadcast_tensors(i[:1], i)[0]),
            (x[:, :6].T, torch.meshgrid(i[:, 0], i[0], indexing="ij")[0]),
            (x[:, :6].mT.sigmoid(), i),
        ]
        gathers = [table.gather(1, index) for table, index in operands]
        rows = torch.where(x[:, 0] > 0)[0]
        return gathers, x[:, :5].take_along_dim(i[:1], dim=1), x[..., i], x[rows], torch.fft.ifftshift(x[:5])


def test_a_print_has_the_strides_that_pytorch_passes():
    inputs = torch.ones(6, 8), torch.zeros(6, 4, dtype=torch.int64)
    scanned = counted(explorer.scan(Forms(), *inputs).cases)
    assert len(scanned) == 8
    assert counted(read_text(str(torch.export.export(Forms(), inputs)))) == scanned


def test_calls_have_their_modules_and_the_rest_is_listed_and_saved(tmp_path):
    scan = explorer.scan(Net(), ids=IDS)
    assert [(call.operator, call.calls, call.modules) for call in scan.calls] == [
        ("embedding", 1, ("tokens",)),
        ("gather", 2, ("blocks.0", "blocks.1")),
        ("roll", 2, ("blocks.0", "blocks.1")),
        ("scatter", 1, ()),
    ]
    assert sorted(scan.to_dataframe()["calls"]) == [1, 1, 2, 2]
    assert "scatter is not modelled" in repr(scan)
    scan.save(path := tmp_path / "net.jsonl")
    opened = open_files([path])
    [left_out] = opened.passed_over
    assert (opened.cases, left_out.reason, left_out.usage.lines) == (
        scan.cases,
        scan.calls[3].reason,
        scan.calls[3].lines,
    )


def test_a_model_on_the_meta_device_needs_no_memory():
    with torch.device("meta"):
        model = Net(vocabulary=10**11)
    for ids in (IDS, IDS.to("meta")):
        assert explorer.scan(model, ids).cases[0].input.sizes == (10**11, 16)


class Stateful(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.seen, self.table = torch.nn.BatchNorm1d(4), [], None

    def forward(self, x, cache):
        self.table = self.norm(x.add_(1) * torch.rand(4))
        self.seen.append(x)
        cache.keys.append(x)
        return self.table.roll(1)


@pytest.mark.parametrize("wrap", [lambda m: m, lambda m: m.forward, lambda m: lambda *a: m(*a), partial, torch.compile])
def test_the_model_and_its_inputs_stay_as_they_were(wrap):
    model, x, cache = Stateful(), torch.zeros(3, 4), SimpleNamespace(keys=[])
    weight, random_state = model.norm.weight, torch.get_rng_state()
    assert len(explorer.scan(wrap(model), x, cache).cases) == 1
    assert (model.table, model.seen, cache.keys, int(model.norm.num_batches_tracked)) == (None, [], [], 0)
    assert model.norm.weight is weight
    assert not x.any()
    assert torch.equal(torch.get_rng_state(), random_state)


def test_sizes_that_depend_on_data_are_symbols_and_still_fold():
    def route(x):
        return [(x[x[:, expert].nonzero()[:, 0]], x.sum().item()) for expert in range(3)]

    assert counted(explorer.scan(route, torch.ones(6, 8)).cases) == [
        ("float32 [6, 8] / [8, 1] along 0 by [u0, 8] / [1, 0]", 3)
    ]


def test_a_pass_that_stops_says_where_also_in_its_file(tmp_path):
    def branch(x):
        x = x.roll(1)
        return x.roll(2) if x.sum() > 0 else x

    with pytest.warns(
        UserWarning, match=f"{line_of(branch, 'sum')}, so no later call was seen: the model needs the val"
    ):
        scan = explorer.scan(branch, torch.ones(4))
    scan.save(path := tmp_path / "part.jsonl")
    case, rest = explorer.load(path)
    assert (case.shifts, rest.errors[0].message) == ((1,), str(scan.error))


def test_a_tensor_of_one_number_keeps_its_value():
    step = torch.tensor(2)
    [case] = explorer.scan(lambda x, step: x.roll(int(step.add_(1))), torch.ones(8), step).cases
    assert (case.shifts, int(step)) == ((3,), 2)


def test_wrong_arguments_are_raised():
    with pytest.raises(TypeError, match="ids"):
        explorer.scan(Net())


def test_a_dynamic_program_keeps_its_symbol_or_takes_the_inputs():
    def forward(self, x, ids):
        return x[ids].roll(1, 0)

    model, inputs = (
        type("Pick", (torch.nn.Module,), {"forward": forward})(),
        (torch.ones(6, 8), torch.tensor([0, 1, 2])),
    )
    program = torch.export.export(model, inputs, dynamic_shapes=(None, {0: torch.export.Dim("n")}))
    lookup, roll = explorer.scan(program).cases
    assert (lookup.values, roll.shape) == ({str(lookup.index.view.sizes[0]): 3}, (3, 8))
    lookup, roll = explorer.scan(program, inputs[0], torch.arange(5)).cases
    assert (lookup.index.view.sizes, roll.shape) == ((5, 8), (5, 8))
    with pytest.raises(ValueError, match="was exported for 2 tensors"):
        explorer.scan(program, torch.ones(7, 8), torch.arange(5))


def test_without_pytorch_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModuleNotFoundError, match="pip install torch"):
        explorer.scan(print)


def test_a_saved_model_gets_one_message():
    archive, checkpoint = io.BytesIO(), io.BytesIO()
    torch.export.save(torch.export.export(Net(), (IDS,)), archive)
    torch.save(Net().state_dict(), checkpoint)
    onnx = b"\x08\x08\x12\x07pytorch\x1a\x052.1.0:\x00"
    for data, words in [(archive.getvalue(), ".pt2"), (checkpoint.getvalue(), "checkpoint"), (onnx, "ONNX")]:
        [refusal] = open_files([("model", io.BytesIO(data))]).cases
        assert words in refusal.errors[0].message
        assert "explorer.scan" in refusal.errors[0].message


def test_a_mixture_of_experts_is_scanned_in_float32():
    def experts(x, weights, ends):
        return torch._grouped_mm(x, weights, ends).roll(1)

    [case] = explorer.scan(experts, torch.ones(8, 16), torch.ones(2, 16, 32), torch.tensor([4, 8]).int()).cases
    assert (case.shape, case.dtype) == ((8, 32), "float32")
