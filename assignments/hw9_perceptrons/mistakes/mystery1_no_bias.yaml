question: mystery1
hint: You give nearly every point the same label. If your BinaryPerceptron is right, it lacks a constant feature beside the one you made.
changes:
  - {find: '** 2, "bias": 1}', put: "** 2}"}
also:
  - - put: "MysteryClassifier1.classify = lambda self, point: any(point)"
  - - put: "MysteryClassifier1.classify = lambda self, point: False"
