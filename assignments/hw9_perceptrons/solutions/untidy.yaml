# Prints as it goes, changes the vectors that it is given, and builds the rules' constants into its features.
changes:
  - {find: 'student_name = "Reference"', put: 'print("loading")'}
  - {find: "        self.weights = {}\n", put: "        self.weights = {}\n        print(examples)\n"}
  - {find: "    for feature, value in x.items():\n", put: "    x.setdefault('x1', 0)\n    for feature, value in x.items():\n"}
  - {find: '{"x": x, "bias": 1}', put: '{"x": x - 1}'}
  - {find: '** 2, "bias": 1}', put: "** 2 - 4}"}
