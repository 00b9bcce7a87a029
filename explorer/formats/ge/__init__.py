"""GE's text dumps of a model graph: `ge_proto` and `ge_onnx`."""
