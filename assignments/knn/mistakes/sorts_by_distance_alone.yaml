question: rules
hint: Sorting by distance alone leaves equally near neighbours in any order. Sort by distance, and then by label.
changes:
  - {find: "np.lexsort((labels, distances(rows, query)))", put: "np.argsort(distances(rows, query), kind='stable')"}
