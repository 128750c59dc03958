"""Groups of commands that import only the one in use."""

import pkgutil
from importlib import import_module

import click


class Package(click.Group):
    """Each module of `package` has a `command`, named as the module is. `class_` stands for `class`."""

    package: str

    def modules(self) -> dict[str, str]:
        return {
            found.name.rstrip("_"): found.name for found in pkgutil.iter_modules(import_module(self.package).__path__)
        }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self.modules().get(cmd_name)
        return import_module(f"{self.package}.{module}").command if module else None
