- id: namekeep-check
  name: namekeep check
  description: Fails on a model with faulty names. Builds namekeep once, which needs g++ and conda.
  entry: namekeep check
  language: python
  files: (?i)\.(onnx|tflite|circle|safetensors)$
  require_serial: true
- id: namekeep-check-installed
  name: namekeep check
  description: The same, with the namekeep that is on PATH.
  entry: namekeep check
  language: system
  files: (?i)\.(onnx|tflite|circle|safetensors)$
  require_serial: true
