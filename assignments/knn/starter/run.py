"""KNN classifier. Submit this file, and any modules of your own, at the top of submission.zip.

You may import numpy, pandas, scipy and matplotlib.
"""


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    """Label each test row by a vote of its k nearest training rows, in Euclidean distance. You choose k.

    If the vote is tied, the tied label with the nearest neighbour wins.
    If two neighbours are equally near, the one with the lower label counts as nearer.

    Each argument is the path of a CSV file, with no header and no index column.

    Xtrain_file     one training row of decimal numbers on each line
    Ytrain_file     the label of each training row, a whole number from 0 to 10
    test_data_file  the rows to label, in the form of Xtrain_file
    pred_file       for you to write: one label on each line, in the order of the test rows
    """
    raise NotImplementedError("write your classifier here")


if __name__ == "__main__":
    # Try your code here. The grader imports this file, and calls run() itself.
    run("Xtrain.csv", "Ytrain.csv", "Xtrain.csv", "predictions.csv")
