# Few passes, labels in set order, no bias feature for iris, and the raw coordinates beside the new features.
changes:
  - {find: "BinaryPerceptron, 20", put: "BinaryPerceptron, 2"}
  - {find: "MulticlassPerceptron, 100", put: "MulticlassPerceptron, 5"}
  - {find: "MulticlassPerceptron, 5\n\n    def features(self, pixels)", put: "MulticlassPerceptron, 2\n\n    def features(self, pixels)"}
  - {find: "{label: {} for _, label in examples}", put: "{label: {} for label in {label for _, label in examples}}"}
  - {find: '{"bias": 1, **dict(enumerate(sizes))}', put: "dict(enumerate(sizes))"}
  - {find: '{"radius squared"', put: '{**dict(enumerate(point)), "radius squared"'}
  - {find: '{"product"', put: '{**dict(enumerate(point)), "product"'}
