"""Shuts a Linux worker in: Landlock for files, seccomp for everything else, and limits."""

import ctypes
import errno
import mimetypes
import os
import site
import socket
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import rung.app
import rung.content
from rung.app.sandbox.worker import stand_ins
from rung.app.sandbox.worker.messages import MAX_FILE_BYTES

if sys.platform == "linux":
    import fcntl
    import resource
    import termios

    from landlock import FSAccess, Ruleset

MEMORY_BYTES = 2 * 2**30

_SYSTEM_FILES = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /nix/store /etc/ld.so.cache
    /usr/share/zoneinfo /usr/share/fonts /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu
    /etc/localtime /etc/timezone /etc/os-release /usr/share/locale"""
# Any call not listed here fails with EPERM, so one that a later kernel adds is refused too.
_SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    recvfrom sendto getsockname getpeername getsockopt shutdown eventfd2
    stat fstat lstat newfstatat statx fstatfs access faccessat faccessat2
    readlink readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync flock umask sendfile copy_file_range
    mmap munmap mremap mprotect madvise brk msync mbind membarrier
    futex rseq set_robust_list set_tid_address sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getrandom getpid gettid getppid getuid geteuid getgid getegid getrlimit uname sysinfo
    exit exit_group"""
_CLONE_THREAD = 0x10000
_SOCKET_TYPE_BITS = 0xF


def confine(scratch: Path, shared: list[Path], private: list[Path]) -> list[str]:
    """Apply each guard that this machine has, and return why any other could not be."""
    if sys.platform != "linux":
        return ["confinement needs Linux"]
    # Finding libseccomp runs a program, which is impossible once files are limited.
    prepare()
    stand_ins.install(scratch)
    missing = []
    for name, guard in (
        ("resource limits", _limit_resources),
        ("Landlock", lambda: _limit_files(scratch, shared, private)),
        ("seccomp", lambda: _system_call_filter().load()),
    ):
        try:
            guard()
        except Exception as error:
            missing.append(f"{name}: {error}")
    return missing


@cache
def prepare() -> None:
    """The fork server does this once for all its workers."""
    try:
        # Rules that are never applied: making them has the library bind its C functions.
        os.close(_rules_for_libraries([])._fd)
        _system_call_filter()
    except Exception:
        pass  # The guard that needs it meets the same error, and reports it.


def _limit_resources() -> None:
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for limit, most in (
        (resource.RLIMIT_AS, mapped + MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        _, hard = resource.getrlimit(limit)
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(limit, (most, most))


def _limit_files(scratch: Path, shared: list[Path], private: list[Path]) -> None:
    rules = _rules_for_libraries(private)
    rules.allow(*shared, rules=FSAccess.READ_FILE | FSAccess.READ_DIR)
    # scikit-learn looks here for the BLAS that is loaded.
    rules.allow("/proc/self/maps", rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.all_file() & ~FSAccess.EXECUTE)
    rules.allow(scratch, rules=FSAccess.all() & ~FSAccess.EXECUTE)
    rules.apply()
    os.close(rules._fd)


def _rules_for_libraries(private: list[Path]) -> Any:
    # The library takes any errno for its own, even one left by an earlier call.
    ctypes.set_errno(0)
    rules = Ruleset()
    # The bundled courses, references included, are inside our own package.
    ours = [os.path.dirname(str(package.__file__)) for package in (rung.app, rung.content)]
    hidden = [os.path.realpath(path) for path in (*ours, *map(str, private))]
    for root in _library_folders():
        rules.allow(*_all_but(root, hidden), rules=FSAccess.READ_FILE)
        if os.path.isdir(root):
            rules.allow(root, rules=FSAccess.READ_DIR)
    return rules


@cache
def _library_folders() -> set[str]:
    folders = [*_SYSTEM_FILES.split(), sysconfig.get_path("stdlib"), *site.getsitepackages()]
    folders += [*map(str, mimetypes.knownfiles), *zoneinfo.TZPATH]
    # Conda and uv keep the C libraries of the standard library here.
    folders.append(os.path.join(sys.base_prefix, "lib"))
    folders.append(os.path.join(sys.prefix, "lib"))
    if sys.prefix != sys.base_prefix:
        # Some libraries install data here. Outside a virtual environment it may be anyone's.
        folders.append(os.path.join(sys.prefix, "share"))
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    return {os.path.realpath(folder) for folder in folders if os.path.exists(folder)}


def _all_but(root: str, hidden: list[str]) -> Iterator[str]:
    """Landlock can only allow, so a folder with something hidden in it goes entry by entry."""
    inside = [path for path in hidden if path.startswith(root + "/")]
    if root in hidden:
        return
    if not inside:
        yield root
        return
    for entry in os.scandir(root):
        if not entry.is_symlink():
            yield from _all_but(entry.path, inside)


@cache
def _system_call_filter() -> Any:
    import pyseccomp as seccomp  # noqa: PLC0415 (it fails where libseccomp is missing)

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: Any) -> None:
        # An older libseccomp does not know every name.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) != -1:
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in _SYSTEM_CALLS.split():
        allow(call)
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for call, flags in (("open", 1), ("openat", 2)):
        allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # Threads, but no processes. A filter cannot see clone3's flags; ENOSYS makes libc use clone.
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # asyncio wakes itself through such a pair. Unlike datagram sockets, it can reach nothing else.
    is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE_BITS, socket.SOCK_STREAM)
    allow("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), is_stream)
    # shutil copies a file without its extended attributes where there are none to be had.
    for call in ("listxattr", "llistxattr", "flistxattr"):
        rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), call)
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    # Not F_SETOWN, which would have the kernel signal another process.
    for name in "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW".split():  # noqa: SIM905
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{name}")))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    return rules
