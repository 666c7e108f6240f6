"""The commands that the manual shows, and a reader who types them into a terminal."""

import os
import pty
import re
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
PAGES = {page.stem: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
# Every page with a command is in one of these. Later pages use the files that earlier ones make.
SIMULATION = ("README", "video", "capture", "learning", "robots", "show", "mirroring", "export", "method")
HARDWARE = ("g1", "op3", "hoap2", "ros2_control")
LAUNCH, SET_UP = "nodes", "install"
_ANSWERS = {"Type `arm`": "arm", "then type `arm`": "arm", "cannot arm": "arm", "type `relax`": "relax"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    """Each as one line, without its comment."""
    return [line.partition(" #")[0].strip() for block in blocks(page, "sh") for line in block.splitlines()]


class Reader(ExitStack):
    """Works in `folder`, and answers the prompts of a physical robot as the manual says."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self._env = folder, os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

    def _start(self, command, **options):
        process = subprocess.Popen(
            shlex.split(command), cwd=self.folder, env=self._env, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, **options,
        )  # fmt: skip
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def start(self, command):
        """Leave it running. Returns the process once it has said something, and that line."""
        process = self._start(command, stdin=subprocess.DEVNULL, text=True)
        return process, process.stdout.readline()

    def run(self, command):
        """Returns what it has said. It must succeed or, if it ends in `&`, keep running."""
        if command.endswith("&"):
            process, said = self.start(command.removesuffix("&"))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            assert process.poll() is None and not said.startswith("imitate:"), (command, said)
            return said
        keyboard, terminal = pty.openpty()
        for handle in (keyboard, terminal):
            self.callback(os.close, handle)
        process, said, answered = self._start(command, stdin=terminal), "", 0
        while text := process.stdout.read1():
            said += (more := text.decode(errors="replace"))
            print(more, end="")  # for the report of a test that times out
            if answer := next((a for prompt, a in _ANSWERS.items() if prompt in said[answered:]), None):
                time.sleep(0.1)  # as a person would, so that a fault that is passing has time to clear
                os.write(keyboard, f"{answer}\n".encode())
                answered = len(said)
        assert process.wait() == 0, f"{command}\n{said}"
        return said
