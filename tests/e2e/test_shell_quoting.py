"""Real bash and dash get each value back exactly, wherever its placeholder stands."""

import email
import json
import random
import re
import subprocess

import pytest
from support import run, tool, write

PIECES = ["", "'", '"', "\\", "\\\\", "$", "`", "$(echo x)", "`echo x`", "${HOME}", "$HOME", "\n",
          "\\\n", "\t", "\n\t", " ", "  ", "!", "!!", "~", "*", "?", "[a]", "{a,b}", "#", ";", "&",
          "|", "(", ")", "<", ">", "=", "-n", "%s", "é", "✓", "😀", "ā", "\r", "\x01", "\x7f", "E",
          "E1", "E2", "E3", "a", "0", "<ud:v0>", "--MIMEBOUNDARY", "'\\''", "esac"]


class Script:
    """Random nestings. Each method gives shell text and what that should produce."""

    def __init__(self, rng, values):
        self.rng, self.values = rng, values

    def hole(self):
        name = f"v{len(self.values)}"
        self.values[name] = "".join(self.rng.choices(PIECES, k=self.rng.randint(0, 4)))
        return f"<ud:{name}>", self.values[name]

    def pieces(self, depth, literals):
        makers = [self.hole, self.hole, lambda: self.rng.choice(literals)]
        makers += [lambda: self.substitution(depth - 1)] * (depth > 0)
        made = [self.rng.choice(makers)() for _ in range(self.rng.randint(1, 3))]
        return "".join(text for text, _ in made), "".join(result for _, result in made)

    def segment(self, depth):
        style = self.rng.choice(["bare", "single", "double", "double", "name", "double name"])
        if style == "double":
            text, result = self.pieces(depth, [("'", "'"), ('\\"', '"'), (" # ", " # "),
                                               ("\\\\", "\\"), ("\\$", "$"), ("${n}", "N"),
                                               ("$((1<<2))", "4"), ("${u:-\"}\"}", "}")])
            return f'"{text}"', result
        if style == "single":
            text, result = self.pieces(0, [('"', '"'), ("\\", "\\"), ("$", "$"), (" #", " #")])
            return f"'{text}'", result
        text, result = self.hole()
        if style == "bare":
            return text + "#", result + "#"
        return ("$n" + text if style == "name" else f'"$n{text}"'), "N" + result

    def heredoc(self, depth, word):
        quoted, strips = self.rng.random() < 0.4, self.rng.random() < 0.3
        literals = [("'", "'"), ('"', '"'), ("# ", "# "), ("\nx", "\nx")]
        literals += [("\\x", "\\x"), ("$n", "$n")] if quoted else [("\\\\", "\\"), ("${n}", "N")]
        text, result = self.pieces(0 if quoted else depth, literals)
        delimiter = self.rng.choice(["'%s'", '"%s"', "\\%s"]) % word if quoted else word
        tab = "\t" * strips
        return f"<<{'-' * strips}{delimiter}", f"{tab}{text}\n{tab}{word}\n", result + "\n"

    def command(self, depth):
        kind = self.rng.choice(["word", "word", "assign", "case", "heredoc", "heredoc", "two"])
        if kind == "heredoc":
            opener, body, result = self.heredoc(depth, f"E{depth + 1}")
            return f"cat {opener} # it's <ud:none>\n{body}", result
        if kind == "two":
            first, second = self.heredoc(depth, f"E{depth + 1}"), self.heredoc(depth, f"F{depth}")
            return (f"cat {first[0]} && cat {second[0]}\n{first[1]}{second[1]}",
                    first[2] + second[2])
        made = [self.segment(depth) for _ in range(self.rng.randint(1, 2))]
        word, result = "".join(text for text, _ in made), "".join(text for _, text in made)
        if kind == "assign":
            return f'w={word} # ") <ud:none>\nprintf %s "$w"\n', result
        if kind == "case":
            return f"case a in b|'c)') ;; a) printf %s {word} ;; esac\n", result
        return f"printf %s {word}\n", result

    def substitution(self, depth):
        text, result = self.command(depth)
        return f"$({text}printf .)", result + "."


def compose(folder, commands, values):
    write(folder, {f"{key}.sh": "#!/bin/sh\n" + text for key, (text, _) in commands.items()})
    used = set(re.findall(r"<ud:(v\d+)>", "".join(text for text, _ in commands.values())))
    write(folder, {"values.json": json.dumps({name: values[name] for name in used})})
    return run("--target=cloud-init", "--values=values.json", "--allow=mixed-line-ends",
               *(f"--post={key}.sh" for key in commands), cwd=folder)


@pytest.mark.parametrize("seed", [1, 16])
def test_shells_get_random_values_back(tmp_path, seed):
    rng, values = random.Random(seed), {}
    commands = {key: Script(rng, values).command(rng.randint(0, 2)) for key in range(400)}
    refusals = re.findall(r"^(\d+)\.sh:.*\[(.*)\]$", compose(tmp_path, commands, values).stderr, re.M)
    for key, code in refusals:
        assert code == "unsafe-value"
        assert "cat <<" in commands.pop(int(key), ["cat <<"])[0]
    assert 340 < len(commands) < 400

    done = compose(tmp_path, commands, values)
    assert (done.returncode, done.stderr) == (0, "")
    parts = [part.get_payload(decode=True) for part in
             email.message_from_bytes(done.stdout).get_payload()]
    write(tmp_path, {"all.sh": b"n=N\n" + b"printf '\\000'\n".join(parts)})
    for shell, locale in ("bash", "C"), ("bash", "C.UTF-8"), ("dash", "C"):
        ran = subprocess.run([tool(shell), "all.sh"], cwd=tmp_path, capture_output=True, timeout=120,
                             stdin=subprocess.DEVNULL, env={"PATH": "/usr/bin:/bin", "LC_ALL": locale})
        results = ran.stdout.split(b"\0")
        for part, result, (_, expected) in zip(parts, results, commands.values()):
            assert result == expected.encode(), (shell, part)
        assert (len(results), ran.stderr) == (len(parts), b"")


def test_bash_gets_a_value_back_from_its_own_syntax(tmp_path):
    value = "a'b\"c $(echo x) `echo y` \\ * ~ é\n.\n"
    lines = ['a=(x <ud:v> # it\'s\n y); printf %s "${a[1]}"',
             'declare -A m; m[k]=<ud:v>; printf %s "${m[k]}"',
             "cat <(printf %s <ud:v>)",
             "head -c -1 <<<<ud:v>",
             "[[ <ud:v> =~ ^(#|<ud:v>)$ && a < b ]] && printf %s <ud:v>",
             "case <ud:v> in <ud:v>) printf %s <ud:v> ;& *) ;; esac",
             "for ((i = 0; i < 1 << 0; i++)); do printf %s <ud:v>; done",
             "function f { printf %s $'\\''<ud:v> | tail -c +2; }; f",
             "((true); printf %s <ud:v>)",
             "printf %s <ud:v> ><ud:v>; cat <<ud:v>",
             "printf %s ${u:-<ud:v|base64>} | base64 -d"]
    write(tmp_path, {"a.sh": "#!/bin/bash\n" + "\n".join(lines) + "\n"})
    done = run("--target=cloud-init", "--post=a.sh", "--set", f"v={value}", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    script = email.message_from_bytes(done.stdout).get_payload(0).get_payload(decode=True)
    ran = subprocess.run([tool("bash"), "-c", script], cwd=tmp_path, capture_output=True, timeout=60)
    assert (ran.stdout.decode(), ran.stderr) == (value * len(lines), b"")
