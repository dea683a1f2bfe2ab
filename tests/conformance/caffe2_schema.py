"""Usage: caffe2_schema.py NAMEKEEP CAFFE2_PROTO FILE...

Judges namekeep's NetDef output by Caffe2's own schema. Run by hand; it needs protoc.
"""

import pathlib
import subprocess
import sys


def output_of(*command, data=b""):
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def main(namekeep, schema, *files):
    schema = pathlib.Path(schema)

    def protoc(verb, data):
        include = f"--proto_path={schema.parent}"
        return output_of("protoc", include, f"--{verb}=caffe2.NetDef", schema.name, data=data)

    def convert(data, to):
        return output_of(namekeep, "convert", "-", "--to", to, "-o", "-", data=data)

    for file in files:
        data = pathlib.Path(file).read_bytes()
        net = convert(data, "netdef")
        if file.endswith(".pbtxt"):
            assert net == protoc("encode", data), f"{file}: the text is read differently"
        renamed = output_of(namekeep, "rename", "-", "--prefix", "p/", "-o", "-", data=net)
        for ours in (net, renamed, convert(convert(net, "ir"), "netdef")):
            # Encoding fails on a field that the schema does not know.
            assert protoc("encode", protoc("decode", ours)) == ours, f"{file}: binary differs"
            assert protoc("encode", convert(ours, "pbtxt")) == ours, f"{file}: text differs"
        print("ok  ", file)


if __name__ == "__main__":
    main(*sys.argv[1:])
