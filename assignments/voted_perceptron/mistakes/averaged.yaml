question: rules
hint: You add up c × (w · x), which averages the vectors. A vote adds up c × sign(w · x).
changes:
  - {find: "np.sign(queries @ vectors.T)", put: "(queries @ vectors.T)"}
