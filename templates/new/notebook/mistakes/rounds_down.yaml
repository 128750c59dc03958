# A known-wrong solution, as changes to the reference. A student whose wrong answers match it gets the hint.
hint: Your mean is rounded down. Divide with `/`, not `//`.
changes:
  - find: sum(numbers) / len(numbers)
    put: sum(numbers) // len(numbers)
