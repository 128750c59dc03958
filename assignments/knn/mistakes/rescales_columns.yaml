question: rules
hint: It looks as if you rescale the columns, which changes the distances. Use the features as they are given.
changes:
  - {find: "(rows - query) ** 2", put: "((rows - query) / np.ptp(rows, axis=0)) ** 2"}
