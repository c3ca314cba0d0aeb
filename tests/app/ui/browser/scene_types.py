"""Writes the page's `scene.d.ts` from the structs of `scene.py`. Run it after changing those."""

import json
from importlib.resources import files
from pathlib import Path

from msgspec import inspect

from p2pfleet.ui.browser import scene
from p2pfleet.ui.browser.seat import Reason

PATH = Path(str(files("p2pfleet.ui.browser"))) / "page" / "scene.d.ts"


def declarations():
    structs = {}

    def spell(kind):
        match kind:
            case inspect.StructType(cls=cls):
                if cls.__name__ not in structs:
                    structs[cls.__name__] = None  # a struct may hold its own kind
                    structs[cls.__name__] = members(kind)
                return cls.__name__
            case inspect.UnionType(types=kinds):
                return " | ".join(map(spell, kinds))
            case inspect.LiteralType(values=values):
                return " | ".join(map(json.dumps, values))
            case inspect.EnumType(cls=cls):
                return " | ".join(json.dumps(member.value) for member in cls)
            case inspect.CollectionType(item_type=item):
                return "Part[]" if (name := spell(item)) == part else f"{name}[]"
            case inspect.DictType(value_type=value):
                return f"Record<string, {spell(value)}>"
        names = {inspect.StrType: "string", inspect.BoolType: "boolean", inspect.NoneType: "null"}
        return (names | {inspect.IntType: "number", inspect.FloatType: "number"})[type(kind)]

    def members(struct):
        tag = [f'{struct.tag_field}: "{struct.tag}"'] if struct.tag else []
        return tag + [f"{f.name}{'?' * (not f.required)}: {spell(f.type)}" for f in struct.fields]

    part = None
    part = spell(inspect.type_info(scene.Part))
    spell(inspect.type_info(scene.Scene))
    return "\n".join(
        [
            f"// Generated from `scene.py` by `python -m {__spec__.name}`.\n",
            f"export type Reason = {spell(inspect.type_info(Reason))};\n",
            f"export type Part = {part};\n",
            *(
                f"export type {name} = {{\n" + "".join(f"  {one};\n" for one in its) + "};\n"
                for name, its in structs.items()
            ),
        ]
    )


if __name__ == "__main__":
    PATH.write_text(declarations(), "utf-8")
