question: binary
hint: Your dot product seems to visit every weight. Loop over the few features of the example instead.
changes:
  - {find: "dot(self.weights, x) > 0", put: "dot(x, self.weights) > 0"}
