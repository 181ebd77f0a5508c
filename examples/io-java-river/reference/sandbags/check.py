"""Passes any two bags in store that add up to the weight that is needed."""

from collections import Counter
from pathlib import Path

needed, *bags = Path("case/input").read_text().split()
chosen = Path("case/output").read_text(errors="replace").split()
if len(chosen) != 2:
    print("fail Print two weights, and nothing else.")
elif Counter(chosen) - Counter(bags):
    print("fail The store doesn't have those two bags.")
elif sum(map(int, chosen)) != int(needed):
    print(f"fail Those two don't add up to {needed}.")
else:
    print("pass")
