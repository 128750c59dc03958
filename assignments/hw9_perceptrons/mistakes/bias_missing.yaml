question: bias
hint: You give every positive number the same label. If your BinaryPerceptron is right, it lacks a constant feature to move its boundary off 0.
changes:
  - {find: '{"x": x, "bias": 1}', put: '{"x": x}'}
also:
  - - put: "BiasClassifier.classify = lambda self, x: x > 0"
  - - put: "BiasClassifier.classify = lambda self, x: x < 0"
