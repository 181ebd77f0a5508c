"""The system calls that a sandbox refuses, as a BPF program and as a Docker profile."""

import errno
import json
import socket
import struct

MACHINES = ("x86_64", "aarch64")
AUDIT_ARCH = (0xC000003E, 0xC00000B7)

ABSENT = {
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "io_uring_setup": (425, 425),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "kcmp": (312, 272),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "fanotify_init": (300, 262),
    "syslog": (103, 116),
    "quotactl": (179, 60),
    "open_by_handle_at": (304, 265),
    "mount": (165, 40),
    "fsopen": (430, 430),
    "open_tree": (428, 428),
    "pivot_root": (155, 41),
    "setns": (308, 268),
    "unshare": (272, 97),
    # Its flags are out of a filter's sight. The C library falls back on clone.
    "clone3": (435, 435),
    # These hold memory that belongs to no process and no folder, which a watchdog can't see.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
}
"""Calls that fail as if the kernel lacked them, with their numbers on each machine."""
FEIGNED = {
    "getuid": (102, 174),
    "geteuid": (107, 175),
    "getgid": (104, 176),
    "getegid": (108, 177),
    "chown": (92, None),
    "lchown": (94, None),
    "fchown": (93, 55),
    "fchownat": (260, 54),
}
"""For a command that seems to be root, these do nothing and return 0, which is also root's id.

No call that changes a process's user may be among them: the supervisor needs those to work.
"""
CLONE, SOCKET = (56, 220), (41, 198)
CLONE_NEWUSER = 0x10000000
FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)
X32_CALLS = 0x40000000

LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
NUMBER_AT, ARCH_AT, FIRST_ARGUMENT_AT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x00050000


def program(machine: str, seems_root: bool) -> bytes:
    """Classic BPF, in which a test skips so many instructions if true, and so many if false."""
    column = MACHINES.index(machine)
    allow, absent = (RETURN, 0, 0, ALLOW), (RETURN, 0, 0, FAIL | errno.ENOSYS)
    refuse = (RETURN, 0, 0, FAIL | errno.EPERM)
    argument = (LOAD, 0, 0, FIRST_ARGUMENT_AT)
    code = [(LOAD, 0, 0, ARCH_AT), (IF_EQUAL, 1, 0, AUDIT_ARCH[column]), absent]
    code += [(LOAD, 0, 0, NUMBER_AT), (IF_AT_LEAST, 0, 1, X32_CALLS), absent]
    for numbers in ABSENT.values():
        code += [(IF_EQUAL, 0, 1, numbers[column]), absent]
    for number in filter(None, (each[column] for each in FEIGNED.values() if seems_root)):
        code += [(IF_EQUAL, 0, 1, number), (RETURN, 0, 0, FAIL)]
    code += [(IF_EQUAL, 0, 4, CLONE[column]), argument]
    code += [(IF_ANY_BIT, 0, 1, CLONE_NEWUSER), refuse, allow]
    code += [(IF_EQUAL, 1, 0, SOCKET[column]), allow, argument]
    for family in FAMILIES:
        code += [(IF_EQUAL, 0, 1, family), allow]
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in [*code, refuse])


def docker_profile(seems_root: bool) -> str:
    def refuse(name: str, op: str, value: int, second: int = 0) -> dict[str, object]:
        test = {"index": 0, "op": f"SCMP_CMP_{op}", "value": value, "valueTwo": second}
        return {"names": [name], "action": "SCMP_ACT_ERRNO", "args": [test]}

    rules = [
        {"names": list(ABSENT), "action": "SCMP_ACT_ERRNO", "errnoRet": errno.ENOSYS},
        refuse("clone", "MASKED_EQ", CLONE_NEWUSER, CLONE_NEWUSER),
        refuse("socket", "GT", max(FAMILIES)),
        *(refuse("socket", "EQ", other) for other in range(max(FAMILIES)) if other not in FAMILIES),
    ]
    if seems_root:
        rules.append({"names": list(FEIGNED), "action": "SCMP_ACT_ERRNO", "errnoRet": 0})
    return json.dumps({"defaultAction": "SCMP_ACT_ALLOW", "syscalls": rules})
