changes:
  - {find: "T = 10", put: "T = 100"}
  - {find: "train(rows, signs), queries)", put: "train(with_bias(rows), signs), with_bias(queries))"}
  - put: |
      def with_bias(rows):
          return np.column_stack([rows, np.ones(len(rows))])
