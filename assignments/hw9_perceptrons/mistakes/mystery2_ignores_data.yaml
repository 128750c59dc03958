question: mystery2
hint: Your classifier gives the same answers whatever it is trained on. Learn the rule from the `data` argument.
changes:
  - put: |
      import perceptrons_data
      MysteryClassifier2.__init__ = lambda self, data: Classifier.__init__(self, perceptrons_data.mystery2)
