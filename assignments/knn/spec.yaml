title: KNN classifier
files: [run.py]
packages: [numpy, pandas, scipy, matplotlib]
limits: {time: 30, memory: 2048}

datasets:
  # To use a course's own files instead:
  #   points: {train: {features: data/Xtrain.csv, labels: data/Ytrain.csv}, hold_out: 0.3}
  points: {generator: clusters, options: {train: 660, test: 660}, public: 0.5}
  example: {train: data/example_train.csv, test: data/example_test.csv}
  vote_ties: {generator: vote_ties}
  distance_ties: {generator: distance_ties}
  directions: {generator: directions}
  noise: {generator: noise, options: {train: 660, test: 200}}

questions:
  - id: competition
    title: Competition
    limits: {time: 120}
    tests:
      - name: Public leaderboard
        points: 0
        competition: &competition
          data: points
          part: public
          # The threshold decides pass or fail. With `credit: tiered`, a pass earns all the points, and a tier its share.
          credit: score
          metrics:
            accuracy: {threshold: 0.9, tiers: {0.8: 75%, 0.6: 50%}}
      - name: Private test rows
        points: 40
        visibility: after_published
        competition: {<<: *competition, part: private}

  - id: examples
    title: Examples
    tests:
      - name: Three clear groups
        points: 0
        predicts: example

  # A breach is flagged for staff. To take points off for one, add a line such as `deduct: 5` to its test.
  - id: rules
    title: Rules
    tests:
      - name: Vote ties go to the nearest neighbour
        points: 0
        flag: true
        vote_ties: vote_ties
      - name: Distance ties go to the lowest label
        points: 0
        flag: true
        distance_ties: distance_ties
      - name: Euclidean distance
        points: 0
        flag: true
        euclidean: directions
      - name: The k nearest each have one vote
        points: 0
        flag: true
        finds_k: {data: noise, plot: points}

  - id: report
    title: Report
    tests:
      - name: PDF report
        points: 10
        rubric:
          - {title: Gives the accuracy for a range of k, points: 5}
          - {title: Says how the accuracy was measured, points: 2}
          - {title: "Explains the trend, and the choice of k", points: 3}
