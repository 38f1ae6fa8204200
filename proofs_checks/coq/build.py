"""Build the Coq development, and compile scratch files against it.

A compiled file is kept under a digest of all that went into it: Coq's version, its source, and the digests of the
files that it requires. Each run starts from a fresh copy of the sources and takes only the compiled files whose
digests match. So a stale file is never seen, whatever its date, and build/coq may be deleted at any time.
"""

import hashlib
import os
import shutil
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = Path(os.environ.get("MICROCHOICE_COQ_SOURCES", ROOT / "theory" / "coq"))
"""`make unsound` points this at a changed copy."""
CACHE = ROOT / "build" / "coq"
HOW_TO_INSTALL = (
    "On Debian or Ubuntu: sudo apt-get install --no-install-recommends coq. "
    "With opam: opam install coq.8.16.1."
)
ABSENT = f"Coq is not installed. {HOW_TO_INSTALL}"


class CoqError(AssertionError):
    """Coq refused a file. The message is what it printed."""


def is_installed():
    return all(map(shutil.which, ("coqc", "coqdep", "coqchk")))


class Development:
    """The sources as they are now, copied into an empty ``folder``. A file is compiled when it is first required."""

    def __init__(self, folder, sources=SOURCES, cache=CACHE, progress=lambda line: None):
        """``progress`` is told of each piece of work that the cache does not spare."""
        self.folder, self.cache, self.progress = folder, cache, progress
        self.files = sorted(path.relative_to(sources).as_posix() for path in sources.glob("*/**/*.v"))
        for file in self.files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(sources / file, folder / file)
        self.flags = (sources / "_CoqProject").read_text(encoding="utf-8").split()
        self.requires = self._requirements(self.files)
        self._version = self.call("coqc", "--version")
        self._digests, self._refusals = {}, {}

    def run(self, text, *, timeout=None):
        """Compile ``text`` as a file of its own, and return what Coq prints. Raises `CoqError` if it is refused."""
        file = f"Scratch_{uuid.uuid4().hex}.v"
        (self.folder / file).write_text(text, encoding="utf-8")
        self.build(self._requirements([file])[file])
        return self.call("coqc", "-q", "-noglob", *self.flags, file, timeout=timeout)

    def run_in_turn(self, texts, *, timeout=None):
        """Compile each text as the module ``Given.name``, in a new folder, and return what Coq prints of the last."""
        folder, printed = f"given_{uuid.uuid4().hex}", ""
        (self.folder / folder).mkdir()
        for name, text in texts.items():
            (self.folder / (file := f"{folder}/{name}.v")).write_text(text, encoding="utf-8")
            self.build(self._requirements([file])[file])
            printed = self.call(
                "coqc", "-q", "-noglob", *self.flags, "-Q", folder, "Given", file, timeout=timeout
            )
        return printed

    def answer(self, text, doing):
        """As `run`, but what Coq prints is kept too, under a digest of the text and of all that it requires."""
        file = f"Scratch_{uuid.uuid4().hex}.v"
        (self.folder / file).write_text(text, encoding="utf-8")
        self.build(required := self._requirements([file])[file])
        inputs = [self._version, self.flags, text, *map(self._digests.get, required)]
        kept = self.cache / f"answer-{hashlib.sha256(repr(inputs).encode()).hexdigest()}.txt"
        if not kept.exists():
            self.progress(f"Coq: {doing}")
            part = self.cache / f"{file}.part"
            part.write_text(self.call("coqc", "-q", "-noglob", *self.flags, file), encoding="utf-8")
            part.replace(kept)
        return kept.read_text(encoding="utf-8")

    def build(self, files):
        """Compile these files and all that they require, as many at a time as there are cores."""
        needed, waiting = {}, list(files)
        while waiting:
            if (file := waiting.pop()) not in needed and file not in self._digests:
                needed[file] = self.requires[file]
                waiting += needed[file]
        jobs = {}

        def after_its_requirements(file):
            for required in needed[file]:
                if required in needed:
                    jobs[required].result()
            if file in self._refusals:
                raise CoqError(self._refusals[file])
            try:
                with cores:
                    self._provide(file)
            except CoqError as error:
                self._refusals[file] = str(error)
                raise

        cores = threading.Semaphore(os.cpu_count() or 1)
        with ThreadPoolExecutor(len(needed) or 1) as pool:
            for file in TopologicalSorter(needed).static_order():
                if file in needed:
                    jobs[file] = pool.submit(after_its_requirements, file)
        for job in jobs.values():
            job.result()

    def call(self, *command, timeout=None):
        """Run one of Coq's programs in the folder."""
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=timeout, check=False
        )
        if done.returncode:
            raise CoqError(done.stdout[-2000:] + done.stderr)
        return done.stdout + done.stderr * (command[0] == "coqchk")

    def _requirements(self, files):
        """For each file, those of the development that it requires directly."""
        found = {}
        for rule in self.call("coqdep", *self.flags, *files).splitlines():
            targets, _, needs = rule.partition(": ")
            if (target := targets.split()[0]).endswith(".vo"):
                compiled = (Path(need) for need in needs.split() if need.endswith(".vo"))
                sources = {path.with_suffix(".v").as_posix() for path in compiled}
                found[target.removesuffix("o")] = sorted(sources.intersection(self.files))
        return found

    def _provide(self, file):
        """Put the compiled file in the folder. Under the lock, of two runs that need it only one compiles it."""
        import fcntl  # Windows lacks it, and must still be able to run the other checks.

        source, compiled = self.folder / file, self.folder / f"{file}o"
        inputs = [self._version, self.flags, file, source.read_bytes()]
        inputs += (self._digests[required] for required in self.requires[file])
        digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
        kept = self.cache / f"{source.stem}-{digest}.vo"
        self.cache.mkdir(parents=True, exist_ok=True)
        with (self.cache / f"{source.stem}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if kept.exists():
                shutil.copyfile(kept, compiled)
            else:
                self.progress(
                    f"Coq: compiling {file} ({len(self._digests)} of {len(self.files)} files are ready)"
                )
                self.call("coqc", "-q", "-noglob", *self.flags, file)
                shutil.copyfile(compiled, kept.with_suffix(".part")).replace(kept)
        self._digests[file] = digest
