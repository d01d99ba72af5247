"""The merged cloud-config and the order of scripts equal the real library's on random documents.

UD_SEED and UD_ROUNDS try other, or more, documents.
"""

import json
import os
import random
import re

import support
import yaml

OPTIONS = {
    "dict": ["replace", "no_replace", "recurse_list", "recurse_list", "recurse_array",
             "recurse_str", "recurse_str", "allow_delete", "unheard_of"],
    "list": ["append", "prepend", "replace", "no_replace", "recurse_dict", "recurse_list",
             "recurse_array", "recurse_str"],
    "str": ["append"],
}
BROKEN_RULES = ["dict", "dict ()", "dict()+set()", "dict(replace"]
NAMES = [None] * 6 + ["10.sh", "2.sh", "A.sh", "z.sh", "a b.sh", "ab.sh", "x/z.sh", "x_z.sh",
                      "part-002", "***", "..", "n" * 255, "n" * 256]
FOLDERS = {"scripts": "text/x-shellscript", "per_boot": "text/x-shellscript-per-boot",
           "boothooks": "text/cloud-boothook"}


def random_value(rng, depth, kind):
    """Each key mostly keeps one kind, so that parts meet at depth, and sometimes clash."""
    kind = kind if rng.random() < 0.85 else rng.choice("lmsn")
    if kind == "l" and depth:
        return [random_value(rng, depth - 1, "msl"[i % 3]) for i in range(rng.randint(0, 4))]
    if kind == "m" and depth:
        return {key: random_value(rng, depth - 1, key)
                for key in rng.sample("lmsn", rng.randint(0, 4))}
    if kind == "n":
        return rng.choice([None, None, True, rng.randint(2, 99)])
    return rng.choice(["", "x", "yz", f"t{rng.randint(0, 99)}"])


def random_terms(rng):
    kinds = [kind for kind in OPTIONS if rng.random() < 0.9] + rng.sample(list(OPTIONS), 1)
    rng.shuffle(kinds)
    return [(kind, rng.choices(OPTIONS[kind], k=rng.randint(0, 3))) for kind in kinds]


def random_rule(rng):
    if rng.random() < 0.04:
        return rng.choice(BROKEN_RULES)
    text = "+".join(f"{kind}({','.join(options)})" for kind, options in random_terms(rng))
    return rng.choice([text, text, text.upper(), text.replace("_", "-").replace("+", " + ")])


def random_config(rng):
    config = {key: random_value(rng, 3, key) for key in rng.sample("lmsn", rng.randint(1, 4))}
    for key in "merge_how", "merge_type":
        if rng.random() < 0.25:
            terms = random_terms(rng)
            config[key] = rng.choice([
                random_rule(rng), None, [[kind, *options] for kind, options in terms],
                [{"name": kind, "settings": options} for kind, options in terms],
                [{"name": kind, "settings": " ".join(options)} for kind, options in terms]])
    header = "## template: jinja\n" if rng.random() < 0.1 else ""
    return f"{header}#cloud-config\n{yaml.safe_dump(config, sort_keys=False)}"


def random_patch(rng):
    def pointer():
        return rng.choice(["/l", "/m", "/s", "/n", "/l/0", "/l/1", "/l/-", "/m/l", "/m/l/-", "/m/m",
                           "/l/0/s", "/a~1b~0"])

    operations = [{"op": rng.choice(["add"] * 3 + ["remove", "replace", "move", "copy", "test"]),
                   "path": pointer(), "from": rng.choice(["/l", "/m", "/n", "/l/0", "/m/l"]),
                   "value": random_value(rng, 2, rng.choice("lms"))}
                  for _ in range(rng.randint(1, 2))]
    return f"#cloud-config-jsonp\n{json.dumps(operations)}\n"


def random_part(rng, archives=True):
    """A part in the form of an archive's entry."""
    part = {"filename": rng.choice(NAMES), "X-Merge-Type": rng.random() < 0.8 and random_rule(rng)}
    choice = rng.random()
    if choice < 0.45:
        part["content"] = random_config(rng)
    elif choice < 0.57:
        part["content"] = random_patch(rng)
    elif choice < 0.67 and archives:
        entries = [random_part(rng, False) for _ in range(rng.randint(0, 3))]
        part["content"] = f"#cloud-config-archive\n{yaml.safe_dump(entries)}"
    else:
        part["type"] = rng.choices(list(FOLDERS.values()), [4, 2, 1])[0]
        part["content"] = f"#!/bin/sh\necho script-{rng.randrange(10**9, 10**10)}\n"
    return {key: value for key, value in part.items() if value}


def random_document(rng):
    text = 'Content-Type: multipart/mixed; boundary="B"\nMIME-Version: 1.0\n\n'
    for part in (random_part(rng) for _ in range(rng.randint(2, 12))):
        text += f"--B\nContent-Type: {part.get('type', 'text/plain')}\n"
        if "filename" in part:
            text += f'Content-Disposition: attachment; filename="{part["filename"]}"\n'
        if "X-Merge-Type" in part:
            text += f"X-Merge-Type: {part['X-Merge-Type']}\n"
        text += f"\n{part['content']}\n"
    return f"{text}--B--\n".encode()


def part_with(document, script):
    """The number of the part that holds the script, as it is or in an archive."""
    token = re.search(r"script-\d+", script)[0].encode()
    return document[:document.index(token)].count(b"\n--B\n")


def test_the_merge_and_the_order_equal_the_real_librarys():
    rng = random.Random(int(os.environ.get("UD_SEED", 1)))
    documents = [random_document(rng) for _ in range(int(os.environ.get("UD_ROUNDS", 80)))]
    for document, real in zip(documents, support.read_as_cloud_init(*documents)):
        done = support.run("explain", "--json", "--target", "cloud-init", "-", stdin=document)
        ours = json.loads(done.stdout)
        assert (json.dumps(ours["cloud_config"] or {}, sort_keys=True)
                == json.dumps(real["cloud_config"], sort_keys=True)), document.decode()
        runs = {step: [run for run in ours["scripts"] if run["step"] == step.replace("_", "-")]
                for step in FOLDERS}
        assert [run["name"] for run in runs["scripts"]] == real["script_names"], document.decode()
        for step in FOLDERS:
            assert ([run["part"] for run in runs[step]]
                    == [part_with(document, text) for text in real[step]]), document.decode()
