title: Voted perceptron
files: [run.py]
packages: [numpy, pandas, scipy, matplotlib]
limits: {time: 120, memory: 2048}

datasets:
  # To use a course's own files instead:
  #   words: {train: {features: data/Xtrain.csv, labels: data/Ytrain.csv}, hold_out: 0.3}
  words: {generator: documents, options: {train: 450, test: 600, words: 1000}, public: 0.5}
  # Half of its rows contradict each other in a word that no test row has, so training never comes to rest.
  example: {train: data/example_train.csv, test: data/example_test.csv}
  conflicts: {generator: conflicts}

questions:
  - id: competition
    title: Competition
    tests:
      - name: Public leaderboard
        points: 0
        competition: &competition
          data: words
          part: public
          read_as: &signs {-1: 0}
          out_of: 100
          # Thresholds decide pass or fail. With `credit: tiered`, a pass earns all the points, and a tier its share.
          credit: score
          metrics:
            accuracy: {weight: 50, threshold: 0.9, tiers: {0.85: 75%, 0.8: 50%}}
            f1: {weight: 50, threshold: 0.85, tiers: {0.75: 75%, 0.6: 50%}}
      - name: Private test rows
        points: 40
        visibility: after_published
        competition: {<<: *competition, part: private}

  - id: examples
    title: Examples
    tests:
      - name: Two clear topics
        points: 0
        limits: {time: 30}
        predicts: {data: example, read_as: *signs}

  # A breach is flagged for staff. To take points off for one, add a line such as `deduct: 5` to its test.
  - id: rules
    title: Rules
    tests:
      - name: The perceptron votes
        points: 0
        flag: true
        votes: {data: conflicts, read_as: *signs}

  - id: report
    title: Report
    tests:
      - name: PDF report
        points: 10
        rubric:
          criteria:
            - {title: Tests on the last 10% of the training data, points: 2}
            - {title: "Trains on 1, 2, 5, 10, 20 and 100% of the rest", points: 3}
            - {title: "Plots accuracy against the percentage, with both axes labelled", points: 3}
            - {title: Compares the results, points: 2}
          learning_curve: {data: words, percents: [1, 2, 5, 10, 20, 100], hold_out: 0.1}
