question: rules
hint: The label with the most votes wins. See that you count the neighbours that have a label, and take the largest count.
changes:
  - {find: "labels[:, None] == labels", put: "labels[:, None] != labels"}
