question: rules
hint: >-
  Only your last weight vector has a say. If you do keep a list of them, check that each is a new array:
  `w += t * x` changes every copy of `w` in the list.
changes:
  - {find: "weights = weights + sign * row", put: "weights += sign * row"}
