"""Runs a card's pytest or unittest tests on a solution."""

import importlib
import linecache
import os
import sys
import traceback
from collections.abc import Generator
from contextlib import redirect_stdout
from pathlib import Path
from textwrap import dedent
from typing import Any

import pytest

from rung.app.sandbox.worker.convert import clean
from rung.app.sandbox.worker.messages import Failure, HoldTests, OneTest, RunTests, Tested
from rung.app.sandbox.worker.script import Output, Run, Stop, compiled, describe, seed_globals

_TESTS_FILE = "test_card.py"
_MAX_CODE_LINES = 16
# Nothing is read from outside the scratch folder, and nothing is formatted that is not shown.
_OPTIONS = """--noconftest --capture=no --tb=native --quiet --no-header --no-summary
    --disable-plugin-autoload -p no:cacheprovider -p no:faulthandler -p no:doctest -p no:junitxml
    -p no:pastebin -p no:stepwise -p no:unraisableexception -p no:threadexception
    -p no:terminalprogress -W ignore"""

_held: list[pytest.Config] = []


def hold(job: HoldTests) -> None:
    """Setting pytest up takes longer than most tests do, and needs no solution."""
    Path(_TESTS_FILE).write_text(job.source, encoding="utf-8")
    Path("pytest.ini").write_text("[pytest]\n")
    places = ["-c", "pytest.ini", f"--rootdir={os.getcwd()}", "--basetemp=temporary"]
    arguments = [*_OPTIONS.split(), *places, _TESTS_FILE]
    _held.append(pytest.Config.fromdictargs({}, arguments))


def run_tests(job: RunTests, run: Run) -> None:
    # In a real file, so that the tests can import it when and how they like.
    path = Path(f"{job.module}.py").absolute()
    compiled(job.source, str(path))
    path.write_text(job.source, encoding="utf-8")
    sys.modules.pop(job.module, None)
    sys.path.insert(0, str(path.parent))
    importlib.invalidate_caches()
    config, listener = _held.pop(), _Listener(job, run)
    config.pluginmanager.register(listener)
    run.reply.result = listener.result
    # pytest's own report is not wanted.
    with redirect_stdout(Output()):
        config.hook.pytest_cmdline_main(config=config)
    if listener.ending:
        run.reply.failure = listener.ending


class _Listener:
    """A pytest plugin that notes what came of each test."""

    def __init__(self, job: RunTests, run: Run) -> None:
        self._job, self._run = job, run
        self.result = Tested([])
        # What stopped the run as a whole.
        self.ending: Failure | None = None
        self._test = OneTest("", "passed")

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, Any, Any]:
        seed_globals(self._job.seed)
        with redirect_stdout(self._run.output):
            result = yield
        self._run.reply.printed = self._run.output.take()
        self.result.collected = len(session.items)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self._test = test = OneTest(clean(item.nodeid.partition("::")[2]), "passed")
        with redirect_stdout(self._run.output):
            result = yield
        test.printed = self._run.output.take()
        self.result.tests.append(test)
        if self._run.is_out_of_time and test.failure:
            self.ending = test.failure
        if self.ending or (self._job.only_first and test.status != "skipped"):
            item.session.shouldstop = "enough"
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Called for a test's set-up, its body, each of its subtests and its tear-down."""
        report = yield
        if not report.passed and self._test.status != "failed":
            self._test.status = "failed" if report.failed else "skipped"
            if call.excinfo:
                self._explain(call.excinfo.value)
        return report

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._end(call.excinfo.value)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if not isinstance(excinfo.value, pytest.Session.Interrupted):
            self.ending = self.ending or Failure("exit", "It stopped the tests before their end.")

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self._end(excinfo.value)
        return True

    def _end(self, error: BaseException) -> None:
        if isinstance(error, pytest.Collector.CollectError) and error.__cause__:
            error = error.__cause__
        self.ending = self.ending or self._failure(error)

    def _explain(self, error: BaseException) -> None:
        self._test.failure = self._failure(error)
        self._test.code, self._test.line = _code_of_the_test(error)
        if isinstance(error, Stop):
            self.ending = self._test.failure

    def _failure(self, error: BaseException) -> Failure:
        failure = describe(error)
        if failure.kind != "syntax" and not failure.line:
            failure.driver_line = _code_of_the_test(error)[1] or None
        elif getattr(error, "filename", "").endswith(_TESTS_FILE):
            failure.kind, failure.line, failure.driver_line = "exception", None, failure.line
        # "cannot import name 'f' from 'solution' (/scratch/solution.py)"
        failure.message = failure.message.replace(f" ({Path.cwd() / self._job.module}.py)", "")
        return failure


def _code_of_the_test(error: BaseException) -> tuple[str, int]:
    """The outermost function of the tests that was running, up to the failing statement."""
    summaries = traceback.extract_tb(error.__traceback__)
    for (frame, _), summary in zip(traceback.walk_tb(error.__traceback__), summaries, strict=False):
        if summary.filename.endswith(_TESTS_FILE) and summary.lineno:
            is_a_function = frame.f_code.co_name != "<module>"
            first = frame.f_code.co_firstlineno if is_a_function else summary.lineno
            lines = linecache.getlines(summary.filename)[first - 1 : summary.end_lineno]
            lines = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
            if len(lines) > _MAX_CODE_LINES:
                lines[_MAX_CODE_LINES // 2 : -_MAX_CODE_LINES // 2] = [lines[-1][:8] + "…\n"]
            return clean(dedent("".join(lines)).rstrip()), summary.lineno
    return "", 0
