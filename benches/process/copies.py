"""Makes a module N times as large, by adding renamed copies of its functions: copies.py N <IN.ll >OUT.ll."""

import re
import sys

text = sys.stdin.read()
bodies = "".join(re.findall(r"^define .*?^}\n", text, re.MULTILINE | re.DOTALL))
defined = set(re.findall(r"^define .*?(@[\w.]+)\(", bodies, re.MULTILINE))
pieces = re.split(r"(@[\w.]+)", bodies)
print(text)
for copy in range(1, int(sys.argv[1])):
    print("".join(f"{piece}.{copy}" if piece in defined else piece for piece in pieces))
