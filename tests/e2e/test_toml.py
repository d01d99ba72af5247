"""The TOML reader against Python's tomllib, on seeded documents of which many are invalid."""

import json
import random
import tomllib

from support import run, write

VALUES = ["1", "-0", "0x_1", "0o7", "1_0.0e+1", "1.e1", "+inf", "00", "true",
          "1979-05-27 07:32:00Z",
          "2001-02-29", "07:32", "'a'", '"\\u00e9"', '"""a\\\n b"""""', "'''\n''''", "[]", "{}",
          "[{}]", "[1, # c\n 'a',]", "{a.b = 1, a.c = 2}", "{a = {}, a.b = 1}"]


def document(rng):
    lines = []
    for _ in range(rng.randint(2, 5)):
        key = ".".join(rng.choices(["a", "b", '"a"', " 'b' "], k=rng.randint(1, 3)))
        lines.append(rng.choice([f"[{key}]", f"[[{key}]]", f"{key} = {rng.choice(VALUES)}"]))
    text = "\n".join(lines)
    if rng.random() < 0.3:
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *"\"'[]{},.=#\\\n _"]) + text[at + rng.randrange(2):]
    return f"first = 0\n{text}\n"


def is_valid(text):
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def test_tomllib_refuses_the_same_documents(tmp_path):
    rng = random.Random(1)
    files = {f"{i}.toml": document(rng) for i in range(1500)}
    write(tmp_path, files)
    done = run("check", "--target=bottlerocket", "--json", *files, cwd=tmp_path)
    refused = {finding["file"] for finding in json.loads(done.stdout)["findings"]
               if finding["code"] in ("syntax", "duplicate-key")}
    assert [text for name, text in files.items() if is_valid(text) == (name in refused)] == []
    assert 300 < len(refused) < 1200
