def mean(numbers):
    """The mean of a list of numbers. Raises ValueError if the list is empty."""
    raise NotImplementedError
