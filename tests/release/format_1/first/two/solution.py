import course_data
from given import TWO

feedback = f"Reading all {len(course_data.line)} rows."
ordered = sorted


def add(a, b):
    return abs(a + b)


def learn(train):
    (x,), y = train[0]
    return lambda row: row[0] * y / x


if __name__ == "__main__":
    print(TWO * int(input("Number? ")))
