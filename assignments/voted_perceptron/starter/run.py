"""Voted perceptron. Submit this file, and any modules of your own, at the top of submission.zip.

You may import numpy, pandas, scipy and matplotlib.
"""


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    """Train a voted perceptron, and label each test row with it. You choose T, the number of passes.

    In the files, labels are written 0 and 1. The algorithm needs -1 and +1, so convert them.

    Each argument is the path of a CSV file, with no header and no index column.

    Xtrain_file     one training row of whole numbers (word counts) on each line
    Ytrain_file     the label of each training row, 0 or 1
    test_data_file  the rows to label, in the form of Xtrain_file
    pred_file       for you to write: 0 or 1 on each line, in the order of the test rows
    """
    raise NotImplementedError("write your classifier here")


if __name__ == "__main__":
    # Try your code here. The grader imports this file, and calls run() itself.
    run("Xtrain.csv", "Ytrain.csv", "Xtrain.csv", "predictions.csv")
