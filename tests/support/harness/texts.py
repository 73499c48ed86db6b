"""Text that a careless writer of YAML, XML, scripts or templates would change."""

import random

NASTY = " a&b<c>]]> 'q' \"d\" $HOME $(id) `id` \\n \\ #: {x} %s <<0>> <<name>> é☃\t\n#if x\n"
# What YAML 1.1 or 1.2 would take for something other than text.
LOOKALIKES = "null ~ yes N Off 0x1F 0o17 017 1e3 1_000 1:30 .inf .5 2027-01-02 = << --- - ? !a &a *a".split()


def texts(count):
    chance = random.Random(6)
    pieces = [*NASTY, "<<", ">>", "\u2028", "\u2029", "\x85", "\xa0", "\ufeff", "\U0001f600", "\n---\n"]
    fixed = [NASTY, *LOOKALIKES, "- a", "a\n", "\n a", "a \nb", "a\n\n", "a\u2028b", "a\n\u2029b"]
    return fixed + ["".join(chance.choices(pieces, k=12)) for _ in range(count)]
