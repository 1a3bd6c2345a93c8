"""GraphML, which Cytoscape, Gephi, igraph and NetworkX read."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

Row = dict[str, Any]
_TYPES = {bool: "boolean", int: "int", float: "double", str: "string"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graphml(about: Row, nodes: list[Row], edges: list[Row]) -> bytes:
    """A node has an `id`, and an edge a `source` and a `target`. Their other cells become attributes."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    graph = Element("graph", edgedefault="directed")
    types = {}
    for kind, rows, own in (("graph", [about], ()), ("node", nodes, ("id",)), ("edge", edges, ("source", "target"))):
        for row in rows:
            element = graph if kind == "graph" else SubElement(graph, kind, {name: _text(row[name]) for name in own})
            for name, value in row.items():
                if name not in own and value is not None:
                    types[kind, name] = _TYPES[type(value)]
                    SubElement(element, "data", key=f"{kind}_{name}").text = _text(value)
    for (kind, name), type_name in types.items():
        SubElement(root, "key", {"id": f"{kind}_{name}", "for": kind, "attr.name": name, "attr.type": type_name})
    root.append(graph)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else _NOT_XML.sub(" ", str(value))
