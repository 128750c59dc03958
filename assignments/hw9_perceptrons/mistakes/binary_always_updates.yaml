question: binary
hint: Your perceptron updates its weights on every example. Update only where the prediction is wrong.
changes:
  - {find: "self.predict(x) != positive", put: "True"}
