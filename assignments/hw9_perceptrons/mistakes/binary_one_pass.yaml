question: binary
hint: Your perceptron makes one pass over the examples, whatever `iterations` says.
changes:
  - find: "self.weights = {}\n"
    put: "self.weights, iterations = {}, 1\n"
also:
  - - {find: "self.predict(x) != positive", put: "dot(self.weights, x) * (1 if positive else -1) <= 0"}
