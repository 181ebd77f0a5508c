"""The workloads. Each module or package here defines `workloads()`."""

import importlib
import pkgutil

from ..workload import Workload


def all_workloads() -> dict[str, Workload]:
    modules = (f"{__name__}.{each.name}" for each in pkgutil.iter_modules(__path__))
    return {
        workload.name: workload
        for module in modules
        for workload in importlib.import_module(module).workloads()
    }
