title: "Homework 9: Perceptrons"
files: [perceptrons.py]
limits: {time: 10, memory: 512}
strict_types: false  # 1 and 0 will do for True and False

# Students get each `train` file as a list in this module. To use a course's own data, replace the files.
data_module: perceptrons_data
datasets:
  iris:
    train: data/iris.csv
  digits:
    train: data/digits.csv
    test: data/digits_test.csv
  bias:
    train: data/bias.csv
    test: {generator: points, options: {rule: bias}}
    scalar: true
  mystery1:
    train: data/mystery1.csv
    test: {generator: points, options: {rule: mystery1}}
  mystery2:
    train: data/mystery2.csv
    test: {generator: points, options: {rule: mystery2}}

questions:
  - id: binary
    title: Binary perceptron
    points: 15
    tests:
      - name: Handout example
        points: 2
        example: |
          >>> train = [({"x1": 1}, True), ({"x2": 1}, True), ({"x1": -1}, False), ({"x2": -1}, False)]
          >>> test = [{"x1": 1}, {"x1": 1, "x2": 1}, {"x1": -1, "x2": 1.5}, {"x1": -0.5, "x2": -2}]
          >>> p = BinaryPerceptron(train, 1)
          >>> [p.predict(x) for x in test]
          [True, True, True, False]
      - name: Follows the algorithm
        points: 6
        cases:
          generator: problems
          options: {count: 24}
          code: &binary |
            p = BinaryPerceptron(train, passes)
            [p.predict(x) for x in queries]
      - name: A score of zero is negative
        points: 2
        example: |
          >>> p = BinaryPerceptron([({"x1": 1, "x2": 1}, True), ({"x1": -2, "x2": -2}, False)], 2)
          >>> p.predict({"x1": 1, "x2": -1})
          False
          >>> p.predict({"x1": 0, "x2": 0})
          False
          >>> p.predict({"x1": -3, "x2": 3})
          False
          >>> p.predict({"x1": 2, "x2": -1})
          True
      - name: Features not seen in training
        points: 2
        cases: {generator: problems, options: {count: 4, unseen: true}, code: *binary}
      - name: Any feature names
        points: 1
        cases: {generator: problems, options: {count: 4, names: any}, code: *binary}
      - name: Sparse vectors stay fast
        points: 2
        limits: {time: 1}
        cases:
          generator: sparse
          options: {labels: [true, false], examples: 4000, features: 40000, active: 5, passes: 3}
          code: |
            p = BinaryPerceptron(train, passes)
            sum(p.predict(x) == y for x, y in train) / len(train) > 0.9

  - id: multiclass
    title: Multiclass perceptron
    points: 20
    tests:
      - name: Handout example
        points: 2
        example: |
          >>> train = [({"x1": 1}, 1), ({"x1": 1, "x2": 1}, 2), ({"x2": 1}, 3),
          ...          ({"x1": -1, "x2": 1}, 4), ({"x1": -1}, 5), ({"x1": -1, "x2": -1}, 6),
          ...          ({"x2": -1}, 7), ({"x1": 1, "x2": -1}, 8)]
          >>> p = MulticlassPerceptron(train, 10)
          >>> [p.predict(x) for x, y in train]
          [1, 2, 3, 4, 5, 6, 7, 8]
      - name: Follows the algorithm
        points: 9
        cases:
          generator: problems
          options: {labels: numbers}
          code: &multiclass |
            p = MulticlassPerceptron(train, passes)
            [p.predict(x) for x in queries]
      - name: Labels of any hashable type
        points: 3
        cases: {generator: problems, options: {labels: any, count: 5}, code: *multiclass}
      - name: Gives a label when all scores are zero
        points: 1
        example: |
          >>> p = MulticlassPerceptron([({"x1": 1, "x2": 1}, 1), ({"x1": -1, "x2": 1}, 2), ({"x1": 1, "x2": -2}, 3)], 3)
          >>> p.predict({"x1": 0, "x2": 0}) in (1, 2, 3)
          True
      - name: Features not seen in training
        points: 2
        cases: {generator: problems, options: {labels: numbers, count: 4, unseen: true}, code: *multiclass}
      - name: Any feature names
        points: 1
        cases: {generator: problems, options: {labels: numbers, count: 4, names: any}, code: *multiclass}
      - name: Sparse vectors stay fast
        points: 2
        limits: {time: 1}
        cases:
          generator: sparse
          options: {labels: [1, 2, 3], examples: 3000, features: 30000, active: 5, passes: 3}
          code: |
            p = MulticlassPerceptron(train, passes)
            sum(p.predict(x) == y for x, y in train) / len(train) > 0.6

  - id: iris
    title: Iris
    points: 10
    tests:
      - name: Handout examples
        points: 2
        example: |
          >>> import perceptrons_data as data
          >>> c = IrisClassifier(data.iris)
          >>> c.classify((5.1, 3.5, 1.4, 0.2))
          'iris-setosa'
          >>> c.classify((7.0, 3.2, 4.7, 1.4))
          'iris-versicolor'
      - name: Accuracy
        points: 5
        model: &iris
          data: iris
          train: IrisClassifier(train)
          predict: model.classify(x)
          uses: &perceptrons [BinaryPerceptron, MulticlassPerceptron]
          metrics: {accuracy: {threshold: 0.85, tiers: {0.75: 50%, 0.6: 25%}}, macro_f1: }
      - name: Learns from the data it is given
        points: 3
        model: {<<: *iris, relabel: true, uses: [], metrics: {accuracy: 0.55}}

  - id: digits
    title: Digits
    points: 10
    limits: {time: 60}
    tests:
      - name: Handout example
        points: 2
        example: |
          >>> import perceptrons_data as data
          >>> c = DigitClassifier(data.digits)
          >>> c.classify((0,0,5,13,9,1,0,0,0,0,13,15,10,15,5,0,0,3,15,2,0,11,8,0,0,4,12,0,0,
          ...  8,8,0,0,5,8,0,0,9,8,0,0,4,11,0,1,12,7,0,0,2,14,5,10,12,0,0,0,0,6,13,10,0,0,0))
          0
      - name: Accuracy
        points: 5
        model: &digits
          data: digits
          train: DigitClassifier(train)
          predict: model.classify(x)
          uses: *perceptrons
          metrics: {accuracy: {threshold: 0.85, tiers: {0.75: 50%, 0.6: 25%}}, macro_f1: }
      - name: Learns from the data it is given
        points: 3
        model: {<<: *digits, relabel: true, uses: [], metrics: {accuracy: 0.7}}

  - id: bias
    title: Bias
    points: 10
    tests:
      - name: Handout example
        points: 2
        example: |
          >>> import perceptrons_data as data
          >>> c = BiasClassifier(data.bias)
          >>> [c.classify(x) for x in (-1, 0, 0.5, 1.5, 2)]
          [False, False, False, True, True]
      - name: Accuracy
        points: 5
        model: &bias
          data: bias
          train: BiasClassifier(train)
          predict: model.classify(x)
          uses: *perceptrons
          metrics: {accuracy: {threshold: 0.95, tiers: {0.85: 50%}}, f1: }
      - name: Learns from the data it is given
        points: 3
        model: {<<: *bias, relabel: true, uses: [], metrics: {accuracy: 0.8}}

  - id: mystery1
    title: Mystery 1
    points: 15
    tests:
      - name: Handout example
        points: 3
        example: |
          >>> import perceptrons_data as data
          >>> c = MysteryClassifier1(data.mystery1)
          >>> [c.classify(x) for x in ((0, 0), (0, 1), (-1, 0), (1, 2), (-3, -4))]
          [False, False, False, True, True]
      - name: Accuracy
        points: 7
        model: &mystery1
          data: mystery1
          train: MysteryClassifier1(train)
          predict: model.classify(x)
          uses: *perceptrons
          metrics: {accuracy: {threshold: 0.9, tiers: {0.85: 50%}}, f1: }
      - name: Learns from the data it is given
        points: 5
        model: {<<: *mystery1, relabel: true, uses: [], metrics: {accuracy: 0.83}}

  - id: mystery2
    title: Mystery 2
    points: 15
    tests:
      - name: Handout example
        points: 3
        example: |
          >>> import perceptrons_data as data
          >>> c = MysteryClassifier2(data.mystery2)
          >>> [c.classify(x) for x in ((1, 1, 1), (-1, -1, -1), (1, 2, -3), (-1, -2, 3))]
          [True, False, False, True]
      - name: Accuracy
        points: 7
        model: &mystery2
          data: mystery2
          train: MysteryClassifier2(train)
          predict: model.classify(x)
          uses: *perceptrons
          metrics: {accuracy: {threshold: 0.95, tiers: {0.85: 50%}}, f1: }
      - name: Learns from the data it is given
        points: 5
        model: {<<: *mystery2, relabel: true, uses: [], metrics: {accuracy: 0.8}}

  - id: feedback
    title: Feedback
    points: 5
    tests:
      - name: Hours spent
        points: 1
        written: {variable: feedback_question_1, placeholder: "0"}
      - name: What was hardest
        points: 2
        written:
          variable: feedback_question_2
          # The second and third are in the original course's starter.
          placeholder: &placeholder
            - Type your response here.
            - Your response may span multiple lines.
            - Do not include these instructions in your response.
      - name: What you liked
        points: 2
        written: {variable: feedback_question_3, placeholder: *placeholder}
