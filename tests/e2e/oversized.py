"""Input past each limit, in its most costly forms. bench/growth.py times what the tests refuse."""

import base64
import functools
import gzip
import json

from support import NODE_CONFIG

MOST = 64 << 20
CLOUD = b"#cloud-config\n"
NODE = NODE_CONFIG.encode()
SCRIPT = b"#!/bin/sh\n"


def filled(head, item, tail=b"", size=MOST):
    """As many of `item` as fit in the largest input that is read."""
    return head + item * ((size - len(head) - len(tail)) // len(item)) + tail


def numbered(head, pattern, tail=b""):
    """Over a million nodes under keys that differ, and blank lines up to the largest input."""
    return filled(head + b"".join(pattern % i for i in range(1_000_001)), b"\n", tail)


def aliases(head, leaf=b"x"):
    return head + b"a0: &a0 " + leaf + b"\n" + b"".join(
        b"a%d: &a%d [%s]\n" % (i + 1, i + 1, b", ".join([b"*a%d" % i] * 9)) for i in range(12))


def merge_keys(head):
    return (head + b"a: &a {%s}\nb:\n" % b", ".join(b"k%d: 1" % i for i in range(1000))
            + b"- {<<: *a}\n" * 100_000)


def multipart(parts, boundary=b"B"):
    return (b'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="%s"\n\n' % boundary
            + b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts) + b"--%s--\n" % boundary)


def encoded(kind, content):
    return (b"Content-Type: %s\nContent-Transfer-Encoding: base64\n\n" % kind
            + base64.encodebytes(content))


def bomb(megabytes):
    return gzip.compress(SCRIPT) + gzip.compress(b"#" * (1 << 20)) * megabytes


def nested(wrap, content, levels):
    return functools.reduce(wrap, range(levels), content)


def utf16(text):
    return text.decode().encode("utf-16")


def query(key, text):
    return json.dumps({key: text.decode()}).encode()


def copies():
    return json.dumps([{"op": "copy", "from": "/machine", "path": f"/machine/k{i}"}
                       for i in range(40)]).encode()


PART = "--pre input"
TOML = "--target bottlerocket --pre input"
TALOS = "--target talos --pre input"
# Each is a command line and the bytes of the file "input", which is also the standard input.
# The file "twice" uses the value v twice, and "base" is a Talos config.
OTHER_FILES = {"twice": SCRIPT + b"echo <ud:v> <ud:v>\n",
               "base": b"version: v1alpha1\nmachine: {type: worker}\n"}
CASES = {
    "size: part": (PART, lambda: filled(SCRIPT, b"#", size=MOST + 1)),
    "size: standard input": ("check -", lambda: filled(SCRIPT, b"#", size=MOST + 1)),
    "size: query": ("terraform", lambda: filled(b'{"a": "', b"x", b'"}', MOST + 1)),
    "size: filled part": ("--pre twice --set-file v=input", lambda: b"x" * (MOST // 2 + 1)),
    "size: aliases of a long text": (PART, lambda: aliases(CLOUD, b"x" * (1 << 20))),
    "size: gzip bomb": ("inspect input", lambda: bomb(10_000)),
    "size: gzip bomb in base64": ("check input", lambda: base64.encodebytes(bomb(40_000))),
    "size: gzip bombs in parts": (
        "explain input", lambda: multipart([encoded(b"application/x-gzip", bomb(60))] * 500)),
    "parts: manifest": ("-f input", lambda: b"pre:\n" + b"- content: '#!/bin/sh'\n" * 1000),
    "parts: manifest of 300,000": (
        "-f input", lambda: b"pre:\n" + b"- content: '#!/bin/sh'\n" * 300_000),
    "parts: MIME": ("inspect input", lambda: multipart([b"\n" + SCRIPT] * 1000)),
    "parts: 64 MiB of MIME": ("check input", lambda: multipart([b"\nx"] * 9_000_000)),
    "depth: YAML flow": (PART, lambda: filled(CLOUD + b"a: ", b"[")),
    "depth: YAML block": (PART, lambda: filled(NODE + b"spec:\n", b"- ")),
    "depth: JSON values": ("--values input", lambda: filled(b"", b'{"a":')),
    "depth: TOML arrays": (TOML, lambda: filled(b"a = ", b"[")),
    "depth: TOML keys": (TOML, lambda: filled(b"[a", b".a", b"]")),
    "depth: shell": (PART, lambda: filled(SCRIPT, b"$(")),
    "depth: query": ("terraform", lambda: filled(b"", b'{"a":')),
    "layers: gzip": ("inspect input", lambda: nested(lambda x, _: gzip.compress(x), SCRIPT, 9)),
    "layers: gzip of 60 MiB": ("inspect input", lambda: nested(
        lambda x, _: gzip.compress(x, 0), filled(SCRIPT, b"#", size=60 << 20), 9)),
    "layers: 64 MiB of base64": ("inspect input", lambda: nested(
        lambda x, _: base64.b64encode(x), filled(SCRIPT, b"#", size=4_900_000), 9)),
    "layers: 64 MiB of MIME": ("check input", lambda: nested(
        lambda x, i: multipart([x], b"B%d" % i), filled(b"\n", b"-\n", size=MOST - 2000), 9)),
    "directives: YAML": (PART, lambda: numbered(CLOUD, b"%%TAG !a%d! a\n")),
    "nodes: aliases": (PART, lambda: aliases(NODE)),
    "nodes: aliases in values": ("--values input", lambda: aliases(b"")),
    "nodes: merge keys": (PART, lambda: merge_keys(CLOUD)),
    "nodes: Talos copies": ("--target talos --pre base --post input", copies),
    "nodes: YAML items": (PART, lambda: filled(CLOUD + b"a:\n", b"- a\n")),
    "nodes: YAML keys": (PART, lambda: numbered(NODE, b"k%d: 1\n")),
    "nodes: YAML repeated key": (PART, lambda: filled(CLOUD, b"a: 1\n")),
    "nodes: YAML small maps": (PART, lambda: filled(CLOUD + b"a: [", b"{a: 1, a: 1},", b"]")),
    "nodes: YAML anchors": (PART, lambda: numbered(CLOUD + b"a:\n", b"- &a%d x\n")),
    "nodes: YAML documents": (TALOS, lambda: filled(b"", b"---\na: 1\n")),
    "nodes: YAML with CRLF": (PART, lambda: filled(CLOUD + b"a:\r\n", b"- a\r\n")),
    "nodes: YAML in UTF-16": (
        PART, lambda: utf16(filled(CLOUD + b"a:\r\n", b"- a\r\n", size=MOST // 2 - 1))),
    "nodes: YAML in a manifest": ("-f input", lambda: filled(
        b"pre:\n- content: |\n    #cloud-config\n    a:\n", b"    - a\n")),
    "nodes: YAML in gzip": (
        "check input", lambda: gzip.compress(filled(CLOUD + b"a:\n", b"- a\n"), 1)),
    "nodes: YAML in MIME in base64": ("explain input", lambda: base64.b64encode(multipart([encoded(
        b"text/cloud-config", filled(CLOUD + b"a:\n", b"- a\n", size=35 << 20))]))),
    "nodes: JSON values": ("--values input", lambda: filled(b'{"a":[', b"[0],", b"0]}")),
    "nodes: JSON repeated key": ("--values input", lambda: filled(b"{", b'"a":1,', b'"a":1}')),
    "nodes: JSON part": ("check input", lambda: filled(
        b'{"apiVersion":"node.eks.aws/v1alpha1","kind":"NodeConfig","a":[', b'"\\n",', b"0]}")),
    "nodes: JSON of the AWS CLI": (
        "inspect input", lambda: filled(b'{"LaunchTemplateVersions":[', b"{},", b"{}]}")),
    "nodes: JSON of a plan": (
        "diff --plan input", lambda: filled(b'{"resource_changes":[', b"{},", b"{}]}")),
    "nodes: query": ("terraform", lambda: filled(b'{"a":[', b"{},", b"{}]}")),
    "nodes: query keys": ("terraform", lambda: numbered(b"{", b'"k%d":"",', b'"a":""}')),
    "nodes: values in a query": ("terraform", lambda: query(
        "ud:values", filled(b'{"a":[', b"0,", b"0]}", MOST - 100))),
    "nodes: TOML items": (TOML, lambda: filled(b"a = [", b"'',", b"]")),
    "nodes: TOML keys": (TOML, lambda: numbered(b"", b"k%d = 1\n")),
    "nodes: TOML repeated key": (TOML, lambda: filled(b"", b"a = 1\n")),
    "nodes: TOML tables": (TOML, lambda: filled(b"", b"[[a]]\n")),
    "nodes: TOML in a NodeConfig": (PART, lambda: filled(
        NODE + b"spec:\n containerd:\n  config: |\n", b"   [[a]]\n")),
}
