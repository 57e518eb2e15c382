"""The licence notices of everything in the file."""

from importlib.metadata import distribution
from pathlib import Path

from app_build.contents import LIBRARIES
from app_build.downloads import NUMPY, PYODIDE, numpy_files
from cross_compiling import ROOT

# Pyodide's npm package carries no licence texts, nor does Cython's output, so they are kept here.
_KEPT = Path(__file__).with_name("notices")
_IN_A_WHEEL = ".dist-info/licenses/"


def notices() -> str:
    texts = {"Terravane": (ROOT / "LICENSE").read_text("utf-8")}
    for path in sorted(_KEPT.glob("*.txt")):
        texts[path.stem] = path.read_text("utf-8").replace("{pyodide}", PYODIDE)
    for name, contents in numpy_files().items():
        if _IN_A_WHEEL in name:
            texts[f"NumPy {NUMPY}: {name.partition(_IN_A_WHEEL)[2]}"] = contents.decode()
    for name in LIBRARIES:
        library = distribution(name)
        (licence,) = (file for file in library.files or () if _IN_A_WHEEL in file.as_posix())
        texts[f"{name} {library.version}"] = licence.read_text("utf-8")
    return "\n\n".join(f"==== {title} ====\n\n{text.strip()}" for title, text in texts.items())
