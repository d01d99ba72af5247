"""Values, plans and groups, and the protocol of data "external"."""

import base64
import email
import hashlib
import json
import os
import random
import subprocess

import pytest
import yaml
from support import NODE_CONFIG, ROOT, findings, output, read_as_cloud_init, run, write

PIECES = ["'", '"', "$(id)", "`id`", "\\", "\n", "\n\n", "\r", "\t", " ", "--MIMEBOUNDARY", "<ud:x>",
          "é", "😀", "\u2028", "\x85", "\x1b", ": ", " #", "- ", "null", "1.30", "0755", "no", "~",
          "*a", "{", "]", ",", "|", "---", "word", "%", "2024-01-01", "=", "<<"]
# Each is the YAML of one key, and the text that it should give around the value.
PLACES = [("<ud:{}>", "{}"), ("a <ud:{}> b", "a {} b"), ("'<ud:{}>'", "{}"),
          ('"\\u003cud:{}> \\t"', "{} \t"), ("|\n    <ud:{}>", "{}\n"),
          ("|-\n    a\n      <ud:{}>\n    b", "a\n  {}\nb"), ("|+\n    a <ud:{}>\n", "a {}\n\n"),
          (">\n    a\n    <ud:{}>", "a {}\n"), ("a\n    <ud:{}>", "a {}"), ("&x !!str <ud:{}>", "{}")]


def random_value(rng):
    return "".join(rng.choice(PIECES) for _ in range(rng.choice([0, 1, 1, 1, 2, 3, 6])))


def query(*args, cwd=None, **keys):
    keys = {name.replace("ud_", "ud:"): text if isinstance(text, str) else json.dumps(text)
            for name, text in keys.items()}
    return run("terraform", *args, stdin=json.dumps(keys).encode(), cwd=cwd)


def answer(*args, **keys):
    done = query(*args, **keys)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_yaml_parsers_get_every_value_back():
    rng = random.Random(3)
    documents = []
    for _ in range(12):
        values, lines, expected = {}, [], {}
        for n in range(120):
            value = values[f"v{n}"] = random_value(rng)
            written, text = rng.choice(PLACES)
            lines.append(f"  k{n}: {written.format(f'v{n}').replace('&x', f'&x{n}')}\n")
            lines.append(f"  f{n}: {{a: <ud:v{n}>, b: [<ud:v{n}>, <ud:no|optional>]}}\n")
            lines.append(f"  o{n}: <ud:no|optional>\n" if rng.random() < 0.3 else "")
            expected.update({f"k{n}": text.format(value), f"f{n}": {"a": value, "b": [value]}})
        got = answer(ud_values=values, ud_manifest={
            "target": "cloud-init", "pre": [{"content": "#cloud-config\nversion:\n" + "".join(lines)}]})
        for loader in yaml.SafeLoader, yaml.CSafeLoader:
            assert yaml.load(got["part.0"], loader)["version"] == expected
        documents.append((base64.b64decode(got["user_data"]), expected))
    for read, (_, expected) in zip(read_as_cloud_init(*(d for d, _ in documents)), documents):
        assert read["cloud_config"]["version"] == expected


def test_optional_entries_vanish_from_random_structures():
    rng = random.Random(4)
    gone = "<ud:no|optional>"

    def structure(depth):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice([gone, gone, "kept", "two\nlines\n"])
        items = [structure(depth - 1) for _ in range(rng.randrange(1, 4))]
        return items if rng.random() < 0.5 else {f"k{n}": item for n, item in enumerate(items)}

    def without(node):
        if isinstance(node, dict):
            return {key: without(item) for key, item in node.items() if item != gone}
        return [without(item) for item in node if item != gone] if isinstance(node, list) else node

    class Blocks(yaml.SafeDumper):
        pass

    Blocks.add_representer(str, lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, style="|" if "\n" in text else None))
    trees = [{"version": {"top": structure(4)}} for _ in range(150)]
    parts = [{"content": "#cloud-config\n" + yaml.dump(tree, Dumper=Blocks, width=rng.choice([20, 999]),
                                                      default_flow_style=rng.choice([True, False, None]))}
             for tree in trees]
    got = answer(ud_manifest={"target": "cloud-init", "pre": parts})
    assert [yaml.safe_load(got[f"part.{n}"]) for n in range(len(trees))] == [without(t) for t in trees]


def test_no_value_changes_the_parts_of_the_plan():
    rng = random.Random(5)
    kinds = [{"content": "#!/bin/sh\nprintf %s <ud:a>\n"}, {"content": '#!/bin/bash\nprintf %s "<ud:b>"'},
             {"content": "#cloud-config\nruncmd:\n  - printf %s \"$(printf '%s.' <ud:a>)\"\n"},
             {"content": NODE_CONFIG + "spec: {instance: {environment: {default: {A: <ud:b>}}}}"},
             {"value": "whole", "type": "text/x-shellscript"}, {"content": "", "type": "text/cloud-config"}]
    for _ in range(40):
        manifest = {slot: rng.choices(kinds, k=rng.randrange(1, 4)) for slot in ("pre", "post")}
        values = {"a": random_value(rng), "b": random_value(rng),
                  "whole": rng.choice(["", "#!/bin/sh\n#" + random_value(rng)])}
        plan = json.loads(output("plan", "--json", "-f", "-", stdin=json.dumps(manifest).encode()))
        got = answer(ud_manifest=manifest, ud_values=values)
        parts = email.message_from_bytes(base64.b64decode(got["user_data"])).get_payload()
        assert [part.get_content_type() for part in parts] == [part["type"] for part in plan["parts"]]
        assert int(got["part_count"]) == plan["part_count"] and int(got["size"]) >= plan["min_size"]
        for part, given in zip(parts, manifest["pre"] + manifest["post"]):
            text = part.get_payload(decode=True).decode()
            if given in kinds[:3]:
                script = yaml.safe_load(text)["runcmd"][0] if given is kinds[2] else text
                wanted = [values["a"], values["b"], values["a"] + "."][kinds.index(given)]
                for shell in "bash", "dash":
                    assert subprocess.check_output([shell, "-c", script]).decode() == wanted
            elif "value" in given:
                assert text == (values["whole"] or "#!/bin/sh\n")


def test_later_values_win_and_maps_merge(tmp_path):
    write(tmp_path, {"a.sh": "#!/bin/sh\n<ud:a> <ud:m.x> <ud:m.y> <ud:e> <ud:f|base64>\n", "f": b"\0\xff\r\n",
                     "1.yaml": "a: first\nm: {x: 1.30, y: old}\n", "2.json": '{"m": {"y": "new"}}'})
    assert b"'last' '1.30' 'new' 'env' 'AP8NCg=='" in output(
        "--pre=a.sh", "--values=1.yaml", "--values=2.json", "--set=a=last", "--set-env=e=UD_E",
        "--set-file=f=f", cwd=tmp_path, env={"UD_E": "env"})


def test_an_unused_value_is_a_warning_with_a_suggestion(tmp_path):
    write(tmp_path, {"a.sh": "#!/bin/sh\necho <ud:token|optional>\n"})
    done = run("--pre=a.sh", "--set=tokn=1", cwd=tmp_path)
    assert done.returncode == 0 and "[unused-value]" in done.stderr
    assert 'did you mean "token"?' in done.stderr


def test_a_misspelt_key_inside_a_map_is_a_warning_and_a_spare_one_is_not(tmp_path):
    write(tmp_path, {"a.sh": "#!/bin/sh\necho <ud:db.host> <ud:db.port|optional>\n",
                     "spare.yaml": "db: {host: a, user: b}", "typo.yaml": "db: {host: a, prot: 1}"})
    assert run("--pre=a.sh", "--values=spare.yaml", cwd=tmp_path).stderr == ""
    assert 'did you mean "db.port"?' in run("--pre=a.sh", "--values=typo.yaml", cwd=tmp_path).stderr
    assert '"db.user" is given' in run("--pre=a.sh", "--values=spare.yaml", "--set=db.user=c", cwd=tmp_path).stderr


def test_the_inputs_of_a_literal_template_hold_no_placeholders():
    part = {"template": "after-join", "with": {"script": "#!/bin/sh\necho <ud:x>\n"}}
    assert answer(ud_op="plan", ud_manifest={"post": [part]})["values"] == '["x"]'
    assert answer(ud_op="plan", ud_manifest={"post": [{**part, "literal": True}]})["values"] == "[]"


SECRET = "Zq81xw-s3cret"


@pytest.mark.parametrize("body", [
    "cluster: {cidr: <ud:s>, apiServerEndpoint: <ud:s>, certificateAuthority: <ud:s>}",
    "kubelet: {flags: [<ud:s>, '--<ud:s>', '--node-labels=<ud:s>/=!<ud:s>', '--v=<ud:s>']}",
    "kubelet: {flags: ['--register-with-taints=a:<ud:s>'], maxPodsExpression: <ud:s>}",
    "kubelet: {config: <ud:map|json>}", "featureGates: <ud:map|json>",
    "kubelet: {config: {evictionHard: <ud:map|json>, maxPods: <ud:s|int>}}",
    "containerd:\n    config: |\n      a = 1\n      <ud:s>",
    "instance: {localStorage: {strategy: <ud:s>}, network: {nameservers: [<ud:s>]}}",
])
def test_no_value_shows_in_a_finding(tmp_path, body):
    write(tmp_path, {"a.yaml": f"{NODE_CONFIG}spec:\n  {body}\n",
                     "v.json": json.dumps({"s": SECRET, "map": {SECRET: SECRET}})})
    done = run("--pre=a.yaml", "--values=v.json", "--allow=unused-value", "--strict", cwd=tmp_path)
    assert done.returncode == 1 and "a.yaml:" in done.stderr
    assert "q81xw" not in done.stderr and "s3cret" not in done.stderr


@pytest.mark.parametrize("manifest", [
    "groups: {a: {values: {s: %s}, psot: []}}", "groups:\n  a:\n    valeus: {s: %s}",
    "groups: {a: {values: {s: %s, s: 2}}}", "groups: {a: {values: {s: %s: x}}}", "values: {s: %s}",
    "group: {a: {values: {s: %s}}}", "post: [{contents: %s, sensitive: true}]",
    "groups:\n  a:\n    values:\n      s: !%s",
    'pre: [{content: "#cloud-config\\nruncmd: %s", sensitive: true, nmae: x}]',
    '{"groups": {"a": {"values": {"s": "%s"}}}, "pre": [{"content": "#cloud-config\\nruncmd: 1"}]}'])
def test_a_manifests_secret_lines_are_not_shown(manifest):
    done = run("plan", "-f", "-", stdin=(manifest % SECRET).encode())
    assert done.returncode == 1 and "s3cret" not in done.stderr


def test_every_group_renders_before_any_file_is_replaced(tmp_path):
    manifest = ROOT / "examples" / "udcompose.yaml"
    output("-f", manifest, "--set=token=t", "--out-dir", tmp_path / "new" / "out")
    files = {path.name: path.read_bytes() for path in (tmp_path / "new" / "out").iterdir()}
    assert files == {name: output("-f", manifest, "--set=token=t", "--group", name)
                     for name in ("zone-a", "zone-b")}
    assert b"'eu-west-1b'" in files["zone-b"] and b"/etc/motd" not in files["zone-a"]
    assert b"'flag'" in output("-f", manifest, "--set=token=t", "--set=zone=flag", "--group=zone-a")
    assert run("-f", manifest, "--set=token=t").returncode == 2

    write(tmp_path, {"out/a": "old", "m.yaml": 'pre: [{content: "#!/bin/sh\\n<ud:x>"}]\n'
                                               "groups: {a: {values: {x: 1}}, b: }\n"})
    done = run("-f=m.yaml", "--out-dir=out", cwd=tmp_path)
    assert done.returncode == 1 and 'group "b": the value "x" is not given' in done.stderr
    assert os.listdir(tmp_path / "out") == ["a"] and (tmp_path / "out" / "a").read_text() == "old"


def test_a_group_cannot_write_outside_the_folder(tmp_path):
    done = run("-f", "-", "--out-dir=out", stdin=b"groups: {../x: {}}", cwd=tmp_path)
    assert done.returncode == 1 and "[bad-group]" in done.stderr and not os.listdir(tmp_path)


def test_known_cluster_inputs_are_checked_beside_deferred_ones(tmp_path):
    write(tmp_path, {"m.yaml": "cluster:\n  name: 2024\n  endpoint: <ud:e>\n  ca: <ud:ca>\n  cidr: 10.0.0.0\n"})
    assert [(severity, line) for severity, _, line in findings("plan", "-f", tmp_path / "m.yaml")] == [
        ("error", 5)]


def test_the_result_has_every_key_of_the_protocol(tmp_path):
    write(tmp_path, {"a.sh": "#!/bin/sh\necho <ud:b> <ud:a|optional>\n"})
    plan = answer("--post=a.sh", "--gzip", cwd=tmp_path, ud_op="plan")
    assert json.loads(plan["parts"]) == [{"slot": "post", "type": "text/x-shellscript", "name": None}]
    assert (plan["part_count"], plan["values"], plan["required"], plan["warnings"]) == (
        "1", '["a","b"]', '["b"]', "[]")
    got = answer("--post=a.sh", "--gzip", cwd=tmp_path, b="1", ud_values={"b": 0, "a": None},
                 ud_expect=plan["layout_sha256"])
    packed = output("--post=a.sh", "--gzip", "--set=b=1", cwd=tmp_path)
    assert got == {
        "version": plan["version"], "part_count": "1", "warnings": "[]", "size": str(len(packed)),
        "user_data": base64.b64encode(packed).decode(), "sha256": hashlib.sha256(packed).hexdigest(),
        "rendered": output("--post=a.sh", "--set=b=1", cwd=tmp_path).decode(),
        "part.0": "#!/bin/sh\necho '1' ''\n", "type.0": "text/x-shellscript"}
    done = query("--post=a.sh", cwd=tmp_path, b="1", ud_expect=plan["layout_sha256"])
    assert done.returncode == 1 and "[layout-changed]" in done.stderr


def test_a_part_that_is_not_utf_8_is_only_in_user_data(tmp_path):
    write(tmp_path, {"a.sh": b"#!/bin/sh\n# \xff\n"})
    got = answer("--pre=a.sh", "--literal", "--allow=not-text", cwd=tmp_path)
    (part,) = email.message_from_bytes(base64.b64decode(got["user_data"])).get_payload()
    assert (got["part.0"], part.get_payload(decode=True)) == ("", b"#!/bin/sh\n# \xff\n")


def test_commas_in_a_text_are_no_nodes():
    text = 'a\\"' + "," * 1_100_000
    part = {"content": "#!/bin/sh\n: <ud:a> <ud:b>"}
    got = answer("--max-size=0", ud_manifest={"pre": [part]}, ud_values={"a": text}, b=text)
    assert got["part.0"].count(",") == 2_200_000


def test_check_skips_the_rules_for_the_whole():
    manifest = {"via": "self", "pre": [{"content": NODE_CONFIG}]}
    assert query(ud_manifest=manifest, ud_op="plan").returncode == 1
    assert answer(ud_manifest=manifest, ud_op="check")["warnings"] == "[]"


@pytest.mark.parametrize("text, message", [
    ("", "is not JSON"), ('{"a": "%s" x}', "is not JSON"), ('["%s"]', "not a JSON object"),
    ('{"ud:manifets": "%s"}', 'unknown key, "ud:manifets"'), ('{"a": ["%s"]}', "not a string"),
    ('{"ud:op": "%s"}', "names no operation"), ('{"ud:values": "{%s: ["}', "not valid"),
    ('{"a": "%s", "a": ""}', "repeats a key")])
def test_a_bad_query_is_explained_without_its_text(text, message):
    done = run("terraform", stdin=text.replace("%s", SECRET).encode())
    assert (done.returncode, done.stdout) == (1, b"")
    assert message in done.stderr and "help: " in done.stderr and "s3cret" not in done.stderr


def test_a_values_file_with_no_break_spaces_after_its_keys_names_them(tmp_path):
    write(tmp_path, {"v.yaml": "a:\u00a0s3cret\nb:\u00a0s3cret\n"})
    done = run("--values=v.yaml", cwd=tmp_path)
    assert done.returncode == 1 and "no-break space" in done.stderr and "s3cret" not in done.stderr


def test_a_given_map_is_merged_over_that_of_a_group(tmp_path):
    write(tmp_path, {"c.yaml": "#cloud-config\nyum_repos: <ud:repos|json>\n",
                     "v.yaml": "repos: {a: {name: given}, b: {baseurl: 'https://b'}}",
                     "m.yaml": "target: cloud-init\npost: [file: c.yaml]\ngroups:\n"
                               "  g: {values: {repos: {a: {name: own, baseurl: 'https://a'}}}}\n"})
    [part] = email.message_from_bytes(output("-f=m.yaml", "--values=v.yaml", cwd=tmp_path)).get_payload()
    assert yaml.safe_load(part.get_payload())["yum_repos"] == {
        "a": {"name": "given", "baseurl": "https://a"}, "b": {"baseurl": "https://b"}}


def test_merge_keys_of_a_values_file_are_read_as_pyyaml_reads_them(tmp_path):
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nv: {<<: [*a, *b], z: 3}\n"
    write(tmp_path, {"v.yaml": text, "s": "#!/bin/cat\n<ud:v|json>\n"})
    line = output("--post=s", "--values=v.yaml", cwd=tmp_path).split(b"#!/bin/cat\n")[1].splitlines()[0]
    assert json.loads(line) == yaml.safe_load(text)["v"] == {"x": 1, "y": 1, "z": 3}
