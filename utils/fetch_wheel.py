"""Downloads one wheel by its exact file name from pip's index, and checks its hash.

Usage: fetch_wheel.py PROJECT FILE_NAME SHA256 TARGET
"""

import hashlib
import html
import re
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

from pip._internal.commands import create_command


def main(project: str, file_name: str, sha256: str, target: str) -> None:
    # Only pip knows which index its files and variables select.
    index = create_command("download").parse_args([])[0].index_url
    with urlopen(f"{index.rstrip('/')}/{project}/", timeout=60) as page:
        link = re.search(rf'href="([^"#]*{re.escape(file_name)})[#"]', page.read().decode())
    if not link:
        sys.exit(f"error: {page.url} does not list {file_name}")
    with urlopen(urljoin(page.url, html.unescape(link[1])), timeout=600) as response:
        wheel = response.read()
    if hashlib.sha256(wheel).hexdigest() != sha256:
        sys.exit(f"error: {file_name} does not have the expected hash")
    Path(target).write_bytes(wheel)


if __name__ == "__main__":
    main(*sys.argv[1:])
