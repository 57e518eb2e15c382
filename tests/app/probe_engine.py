"""Stands in for `terravane.app.engine`: runs the Python that a test sends."""

import json

import terravane

kept = {}


def call(request_json, buffers, progress):
    names = {"terravane": terravane, "kept": kept, "buffers": buffers, "progress": progress}
    try:
        exec(json.loads(request_json), names)
        return json.dumps(names.get("reply")), names.get("results", [])
    finally:
        names.clear()
