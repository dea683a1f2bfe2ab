/* TensorFlow exports its own protobuf and abseil, which must not meet ours. */
{
  global: PyInit__native;
  local: *;
};
