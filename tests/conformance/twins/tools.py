"""onnxruntime's ways of making a twin of a float model. Each takes two paths, and samples."""

import onnx
import onnxruntime
from onnxruntime import quantization
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.optimizer import optimize_model


class Samples(quantization.CalibrationDataReader):
    def __init__(self, feeds):
        self.left = iter(feeds if isinstance(feeds, list) else [feeds])

    def get_next(self):
        return next(self.left, None)


def static(**options):
    def quantize(source, target, feeds):
        # A mask of huge numbers leaves no range for what is added to it.
        masked = [n.name for n in onnx.load(source).graph.node if n.op_type in ("Where", "Softmax")]
        quantization.quantize_static(
            source, target, Samples(feeds), nodes_to_exclude=masked, **options
        )

    return quantize


def dynamic(source, target, _feeds):
    model = onnx.load(source)
    # The quantiser transposes a Gemm's weights, and then trips over their stated shape.
    turned = {node.input[1] for node in model.graph.node if node.op_type == "Gemm"}
    for stated in [each for each in model.graph.value_info if each.name in turned]:
        model.graph.value_info.remove(stated)
    quantization.quantize_dynamic(model, target, weight_type=quantization.QuantType.QUInt8)


def four_bits(source, target, _feeds):
    quantizer = MatMulNBitsQuantizer(onnx.load(source), block_size=16)
    quantizer.process()
    onnx.save(quantizer.model.model, target)


def float16(source, target, _feeds):
    onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), target)


def extended(source, target, _feeds):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(source, options)


def fused_attention(source, target, _feeds):
    optimize_model(str(source), "bert", opt_level=0).save_model_to_file(str(target))


QUANTIZERS = {
    "static QDQ": static(),
    "static QDQ by channel": static(per_channel=True),
    "static operators": static(
        quant_format=quantization.QuantFormat.QOperator,
        activation_type=quantization.QuantType.QUInt8,
    ),
    "dynamic": dynamic,
    "4 bits": four_bits,
}
TOOLS = {**QUANTIZERS, "float16": float16, "extended level": extended}
