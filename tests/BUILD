# Tests, one folder a layer. They make their own fixtures; see support/.
