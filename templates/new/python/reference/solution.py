def mean(numbers):
    """The mean of a list of numbers. Raises ValueError if the list is empty."""
    if not numbers:
        raise ValueError("an empty list has no mean")
    return sum(numbers) / len(numbers)
