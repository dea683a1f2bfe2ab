"""A PyTorch module as the reference."""

import logging
import warnings

import namekeep
import numpy as np
import pytest
import torch
from lowering import graphs
from samples import in_fresh_python
from torch import nn
from twins import tools


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(8, 8, 3, padding=1), nn.BatchNorm2d(8)
        self.conv2, self.bn2 = nn.Conv2d(8, 8, 3, padding=1), nn.BatchNorm2d(8)
        self.relu = nn.ReLU(inplace=True)

    def forward(self, x):
        y = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        y += x
        return self.relu(y)


@pytest.fixture
def network():
    torch.manual_seed(0)
    module = nn.Sequential(nn.Conv2d(3, 8, 3), nn.Sequential(Block(), Block()), nn.Flatten())
    module.append(nn.Linear(8 * 36, 10))
    for each in module.modules():
        if isinstance(each, nn.BatchNorm2d):
            nn.init.uniform_(each.weight, 0.5, 2)
            nn.init.normal_(each.running_mean, std=0.2)
    return module.eval(), (torch.randn(1, 3, 8, 8),)


def export(module, inputs, path=None, **options):
    with warnings.catch_warnings(action="ignore"):
        return torch.onnx.export(
            module, inputs, path, external_data=False, verbose=False, **options
        )


def anonymized(source, target, _feeds):
    model = namekeep.load(source)
    model.anonymize()
    model.save(target)


@pytest.mark.parametrize("dynamo", [False, True])
def test_rows_are_modules_and_a_folded_norm_is_judged_at_the_norm(network, dynamo):
    module, inputs = network
    export(module, inputs, "net.onnx", dynamo=dynamo)
    result = namekeep.compare(module, "net.onnx", inputs=inputs, html="page.html")
    assert result.verdict == "agree"
    rows = [(row.name, row.op) for row in result.tensors[1:5]]
    norm, relu = "BatchNorm2d", "ReLU"
    assert rows == [("1.0.bn1", norm), ("1.0.relu", relu), ("1.0.bn2", norm), ("1.0.relu#2", relu)]
    module[1][1].conv1.weight.data = module[1][1].conv1.weight.data.flip(0)
    assert namekeep.compare(module, "net.onnx", inputs=inputs).first_divergence == "1.1.bn1"


@pytest.mark.parametrize("tool", [anonymized, tools.TOOLS["static QDQ"], tools.TOOLS["dynamic"]])
def test_a_fault_is_found_in_a_twin_of_the_export(network, tool):
    module, inputs = network
    export(module, inputs, "net.onnx", dynamo=False, input_names=["x"])
    logging.disable(logging.WARNING)
    tool("net.onnx", "twin.onnx", {"x": inputs[0].numpy()})
    logging.disable(logging.NOTSET)
    assert namekeep.compare(module, "twin.onnx", inputs=inputs).verdict == "agree"
    module[1][0].bn2.weight.data *= 1.2
    assert namekeep.compare(module, "twin.onnx", inputs=inputs).first_divergence == "1.0.bn2"


def test_takes_a_program_and_leaves_the_module_as_it_was(network):
    module, inputs = network
    program = export(module, inputs)
    module.train()
    means = module[1][0].bn1.running_mean.clone()
    assert namekeep.compare(module, program, inputs=[inputs, (inputs[0] * 2,)]).samples == 2
    assert module[1][0].bn1.training
    assert torch.equal(module[1][0].bn1.running_mean, means)


def test_against_tflite():
    layer = nn.Sequential(nn.Linear(4, 3), nn.Tanh())
    graph = graphs.Graph()
    weights = (each.detach().numpy() for each in layer.parameters())
    graph.add("TANH", [graph.add("FULLY_CONNECTED", [(2, 4), *weights], "FullyConnected")])
    inputs = (np.linspace(-1, 1, 8, dtype="f").reshape(2, 4),)
    assert namekeep.compare(layer, graph.packed(), inputs=inputs).verdict == "agree"
    layer[0].bias.data += 1
    assert namekeep.compare(layer, graph.packed(), inputs=inputs).first_divergence == "0"


def test_sees_what_a_trace_leaves_out():
    class Branching(nn.Module):
        def forward(self, x, shift):
            y = x.clone()
            y[:, 0] += shift
            return y.exp() if x.sum() > 0 else -y

    module, ones, shift = Branching(), torch.ones(2, 3), torch.ones(2)
    export(module, (ones, shift), "traced.onnx", dynamo=False)
    for sign, verdict in (1, "agree"), (-1, "differ"):
        inputs = {"x": sign * ones, "shift": shift}
        assert namekeep.compare(module, "traced.onnx", inputs=inputs).verdict == verdict


def test_recurrences_copies_and_outputs_with_names():
    class Spans(nn.Module):
        def __init__(self):
            super().__init__()
            self.lstm = nn.LSTM(4, 6, batch_first=True)
            self.first, self.last = nn.Linear(3, 1), nn.Linear(3, 1)

        def forward(self, x):
            hidden = self.lstm(x)[0].transpose(1, 2).contiguous()
            return {"start": self.first(hidden), "end": self.last(hidden)}

    module, inputs = Spans().eval(), (torch.randn(1, 3, 4),)
    for names, verdict in (["start", "end"], "agree"), (["end", "start"], "differ"):
        export(module, inputs, "spans.onnx", dynamo=False, output_names=names)
        with warnings.catch_warnings(action="ignore"):
            assert namekeep.compare(module, "spans.onnx", inputs=inputs).verdict == verdict


class Calling(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def test_an_export_may_not_transpose_an_output():
    inputs = (torch.randn(2, 8, 8),)
    export(Calling(lambda x: x.tanh().transpose(1, 2)), inputs, "turned.onnx", dynamo=False)
    assert namekeep.compare(Calling(torch.tanh), "turned.onnx", inputs=inputs).verdict == "differ"


def test_follows_the_branch_that_a_cond_takes():
    module = Calling(lambda x: torch.cond(x.sum() > 0, lambda t: t.sin(), lambda t: t.cos(), (x,)))
    export(Calling(torch.sin), (torch.ones(4),), "sine.onnx", dynamo=False)
    for sign, verdict in (1, "agree"), (-1, "differ"):
        inputs = (sign * torch.ones(4),)
        assert namekeep.compare(module, "sine.onnx", inputs=inputs).verdict == verdict


def test_the_rounding_of_a_quantised_module_is_no_fault():
    torch.manual_seed(0)
    module, inputs = nn.Sequential(nn.Linear(8, 8)), (torch.randn(4, 8),)
    export(module, inputs, "float.onnx", dynamo=False)
    with warnings.catch_warnings(action="ignore"):
        quantised = torch.ao.quantization.quantize_dynamic(module, {nn.Linear})
        assert namekeep.compare(quantised, "float.onnx", inputs=inputs).verdict == "agree"


def test_a_call_that_cannot_be_recorded_is_refused():
    module = Calling(lambda x: torch.sparse.mm(torch.eye(2).to_sparse(), x))
    with pytest.raises(namekeep.Error, match="cannot be recorded"):
        namekeep.compare(module, "model.onnx", inputs=(torch.ones(2, 2),))


def test_a_module_needs_inputs(network):
    with pytest.raises(namekeep.Error, match="a module needs `inputs`"):
        namekeep.compare(network[0], "model.onnx")


def test_pytorch_stays_optional():
    code = """import sys, namekeep
        sys.modules["torch"] = None
        print(namekeep.compare("model.onnx", "model.onnx").verdict)"""
    assert in_fresh_python("        " + code) == "agree\n"
