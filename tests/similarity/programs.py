"""Programs that differ as independent work does, in each language, and disguises for them."""

import random
import re

NAMES = ["total", "count", "best", "row", "key", "left", "right", "size"]
HEADS = {
    ".py": "def {}(total, count, best, row, key, left, right, size):",
    ".js": "function {}(total, count, best, row, key, left, right, size) {{",
    ".c": "int {}(int total, int count, int best, int row, int key, int left, int right, int size) {{",
}
HEADS[".cpp"] = HEADS[".java"] = HEADS[".c"]


def expression(rng, depth=2):
    if not depth:
        return rng.choice([*NAMES, str(rng.randrange(9))])
    forms = ["{} + {}", "{} * {}", "{} - {}", "max({}, {})", "abs({}) % {}", "{} & -{}"]
    return rng.choice(forms).format(expression(rng, depth - 1), expression(rng, rng.randrange(depth)))


def program(seed, ending=".py", functions=4):
    rng, found = random.Random(seed), []
    python = ending == ".py"
    end = "" if python else ";"
    for number in range(functions):
        lines = [HEADS[ending].format(f"step{number}")]
        for _ in range(3):
            test = f"{expression(rng, 1)} {rng.choice(['<', '>', '=='])} {expression(rng, 1)}"
            lines.append(f"    if {test}:" if python else f"    if ({test}) {{")
            lines.append(f"        {rng.choice(NAMES)} {rng.choice(['=', '+='])} {expression(rng)}{end}")
            lines += [] if python else ["    }"]
        lines.append(f"    return {expression(rng)}{end}")
        found.append("\n".join(lines + ([] if python else ["}"])))
    return "\n\n".join(found) + "\n"


def renamed(text):
    return re.sub(rf"\b({'|'.join(NAMES)}|step\d)\b", lambda name: f"my_{name[0][::-1]}", text)


def disguised(text, ending=".py"):
    """Renamed, reordered, commented, laid out anew, and with dead code after every assignment."""
    text = "\n\n".join(reversed(renamed(text).strip().split("\n\n")))
    if ending == ".py":
        dead = "\n        unused = 7  # it's mine\n        if 1 > 2:\n            print('no')\n        pass"
        text = re.sub(r"(?m)^( {8}\w+ \+?= )(.*)$", rf"\1(\n\2\n){dead}", text)
        return re.sub(r"(?m)^(def .*)$", '\\1\n    """Mine."""', text).replace("    ", "\t") + "\n"
    dead = ' int unused = 7; /* it\'s\nmine */ if (false) { puts("no"); }'
    return re.sub(r"(?m)^( {8}.*;)$", rf"\1{dead}", text).replace(" {\n", "\n{ // mine\n") + "\n"
