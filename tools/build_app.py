"""Builds the app as one file. Needs the extra `app`, and Node with npm.

python tools/build_app.py terravane.html
"""

import sys
from pathlib import Path

from app_build.engine import build_engine
from app_build.page import with_engine
from terravane.app.page import interface

MOST_BYTES = 16_000_000


def main(output: Path) -> None:
    page = with_engine(interface("file"), build_engine()).encode()
    if len(page) > MOST_BYTES:
        raise SystemExit(f"The app would be {len(page):,} bytes. The limit is {MOST_BYTES:,}.")
    output.write_bytes(page)
    print(f"Wrote {output}, {len(page) / 1e6:.1f} MB.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
