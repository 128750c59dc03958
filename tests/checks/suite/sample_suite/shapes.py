class Node:
    def __init__(self, value, following=None):
        self.value, self.following = value, following
