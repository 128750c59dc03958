"""Shuffles the rows, and writes its labels as floats."""

import heapq
import math
import random
from collections import Counter


def read(path):
    with open(path) as file:
        return [[float(cell) for cell in line.split(",")] for line in file]


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file, k=10):
    examples = list(zip(read(Xtrain_file), read(Ytrain_file), strict=True))
    random.shuffle(examples)
    with open(pred_file, "w") as file:
        for query in read(test_data_file):
            nearest = heapq.nsmallest(k, ((math.dist(row, query), label) for row, (label,) in examples))
            print(Counter(label for _, label in nearest).most_common(1)[0][0], file=file)
