question: multiclass
hint: Your dot product seems to visit every weight. Loop over the few features of the example instead.
changes:
  - {find: "dot(self.weights[label], x))", put: "dot(x, self.weights[label]))"}
