"""Kaldi's queue config: how a launcher's options become those of the queue."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from jobs import LaunchError


def submit_command(config: Path, options: Mapping[str, str]) -> list[str]:
    command: list[str] = []
    defaults: dict[str, str] = {}
    rules: dict[tuple[str, str], list[str]] = {}
    text = config.read_text("utf-8-sig", "replace")
    for number, line in enumerate(text.splitlines(), 1):
        try:
            kind, *words = shlex.split(line, comments=True) or [""]
        except ValueError as error:
            raise LaunchError(f"{config}, line {number}: {error}") from error
        setting = re.fullmatch(r"(\w+)=(.+)", words[0]) if words else None
        if kind == "command":
            command = words
        elif kind == "default" and setting:
            defaults[setting[1]] = setting[2]
        elif kind == "option" and setting:
            rules[setting[1], setting[2]] = words[1:]
        elif kind:
            raise LaunchError(f"{config}, line {number}: expected command, option or default")
    if not command:
        raise LaunchError(f"{config} has no line 'command sbatch ...'")
    for name, value in {**defaults, **options}.items():
        rule = rules.get((name, value), rules.get((name, "*")))
        if rule is None:
            raise LaunchError(f"{config} has no line 'option {name}=*' or 'option {name}={value}'")
        command += [word.replace("$0", value) for word in rule]
    return command
