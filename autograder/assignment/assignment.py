"""An assignment: its folder, loaded."""

import contextlib
import copy
import functools
import json
from collections.abc import Callable, Collection
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..checks.context import FROZEN, Context, Materials
from ..checks.data import DataSpec, Rows
from ..checks.junit import JUnit
from ..checks.program import Program
from ..checks.whole_run import WholeRun
from ..errors import GraderError, UsageError
from ..formats.files import Files
from ..formats.notebooks import ENDING as NOTEBOOK
from ..formats.typed_yaml import Reader, compose
from ..languages.base import Language
from ..languages.connection import Build, Code
from ..languages.python.names import Names, names_in, owned_by_tests, used
from ..languages.python.source import is_script_of_notebook, python_of
from ..values.compare import Comparison
from ..values.tolerance import Tolerance
from . import host
from .choices import is_choice, options, picked
from .layout import SPEC, Layout
from .spec import Question, Spec, Test, Tolerances
from .unreleased import is_code, names_file, only_for_unreleased, text_of
from .variants import Variant, load_variants


class Item(NamedTuple):
    """A test in its place."""

    key: str  # `question id/test name`
    number: str
    question: Question
    test: Test
    context: Context


class Assignment:
    """Raises UsageError for a mistake in the spec, and GraderError for a broken plugin."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.name, self.seed = folder, folder.name, seed
        self.registry = plugins = host.registry(folder)
        generators = plugins.generators | plugins.datasets
        datasets = {name: DataSpec(generator=name) for name in plugins.datasets}
        if (names := folder / FROZEN / "names.json").exists():  # an export may have left the plugin behind
            frozen = json.loads(names.read_bytes())
            generators = dict.fromkeys(frozen["generators"], _not_frozen) | generators
            datasets |= {name: DataSpec(generator=name) for name in frozen["datasets"]}
        choices: dict[str, dict[str, Any]] = {
            "checks": plugins.checks,
            "metrics": plugins.metrics,
            "generators": generators,
        }
        reader = Reader(folder / SPEC, {**choices, "datasets": datasets})
        try:
            self.spec = reader.load(Spec)
        except UsageError as error:
            if broken := host.installed().broken:  # what the spec names may be theirs
                raise GraderError("\n".join([*broken, str(error)])) from None
            raise
        self.layout = Layout(folder, sorted(set(reader.files)))
        self.materials = Materials(folder, seed, datasets | self.spec.datasets, generators, plugins.metrics)
        self.items: dict[str, Item] = {}
        for major, question in enumerate(self.spec.questions, 1):
            for minor, test in enumerate(question.tests, 1):
                key = f"{question.id}/{test.name}"
                self.items[key] = Item(key, f"{major}.{minor}", question, test, self._context(key, test))
        self._check_languages()

    def _context(self, key: str, test: Test) -> Context:
        given = test.tolerance
        bounds = (given.relative, given.absolute) if isinstance(given, Tolerances) else (given, given)
        tolerance = Tolerance(*bounds, from_tensors="torch" in self.spec.packages)
        return Context(
            materials=self.materials,
            test=key,
            visibility=test.visibility,
            tolerance=tolerance.bounds("float64")[0],
            points=Fraction(1) if test.points is None else test.points,
            files=self,
            comparison=Comparison(tolerance),
            strict_types=test.strict_types,
            ignore_printing=test.ignore_printing,
        )

    @functools.cached_property
    def runs(self) -> dict[str, Item]:
        """The tests, and for each notebook one that is worth nothing and keeps what its cells showed."""
        runs = dict(self.items)
        for item in self.items.values():
            file = item.test.file or self.spec.files[0]
            if file.endswith(NOTEBOOK) and f"/{file}" not in runs:
                test = Test(name=file, check=WholeRun(), file=item.test.file, limits=item.test.limits)
                runs[f"/{file}"] = item._replace(key=f"/{file}", test=test)
        return runs

    @property
    def whole_runs(self) -> list[str]:
        """The keys of the `runs` that are no tests."""
        return [key for key in self.runs if key not in self.items]

    @property
    def points(self) -> Fraction:
        """The maximum, which extra credit comes on top of."""
        return sum((item.context.points for item in self.items.values() if not item.test.extra_credit), Fraction())

    def only(self, question: str | None) -> "Assignment":
        """The same assignment with the tests of one question; with None, itself."""
        if question is None:
            return self
        part = copy.copy(self)
        vars(part).pop("runs", None)
        part.items = {key: item for key, item in self.items.items() if item.question.id == question}
        return part

    def files_in(self, files: Collection[str]) -> list[str]:
        """The spec's `files`, under the names that a submission has for those that leave a choice."""
        return picked(self.spec.files, files, self._provided_names)

    @functools.cached_property
    def _provided_names(self) -> set[str]:
        own = (name for item in self.items.values() for name in item.test.provided)
        return {Path(name).name for name in (*self.spec.provided, *own)}

    @functools.cached_property
    def tools(self) -> dict[str, str]:
        """The programs that any submission may need, and the Debian package of each."""
        tests = [item.test for item in self.items.values()]
        commands = " ".join(f"{test.build} {getattr(test.check, 'command', '')}" for test in tests)
        return {tool: name for kind in self._languages for tool, name in kind().needs(commands).items()}

    @property
    def _languages(self) -> list[type[Language]]:
        """Those that `files` allows."""
        endings = (Path(name).suffix for entry in self.spec.files for name in options(entry))
        named = [self.registry.languages[ending] for ending in endings if ending in self.registry.languages]
        drivers = (kind for item in self.items.values() for kind in self._languages_of_driver(item.test))
        return named or list(dict.fromkeys(drivers))

    def _check_languages(self) -> None:
        known, spec = self.registry.languages, self.folder / SPEC
        for name in (name for entry in filter(is_choice, self.spec.files) for name in options(entry)):
            if Path(name).suffix not in known.keys() - {NOTEBOOK}:
                endings = ", ".join(sorted(known.keys() - {NOTEBOOK}))
                raise UsageError(f"{spec}: `files` offers {name}, but a choice must be among these endings: {endings}")
        is_built = any(kind.prepares_programs for kind in self._languages)
        if not is_built and any(item.test.building != Build() for item in self.items.values()):
            keys = "`build`, `executable`, `cflags` and `sanitize`"
            raise UsageError(f"{spec}: {keys} would do nothing, since none of `files` is in a language that is built")

    def language(self, test: Test, files: Collection[str] = ()) -> tuple[Language, list[str]]:
        """That of the first file that has one, and the student's files in it: first the one that the test starts."""
        languages, own = self.registry.languages, self.files_in(files or self.reference)
        meant = (
            name for entry, name in zip(self.spec.files, own, strict=True) if test.file in (entry, *options(entry))
        )
        names = list(dict.fromkeys([next(meant, test.file) or own[0], *own]))
        known = [languages[Path(name).suffix] for name in names if Path(name).suffix in languages]
        is_chosen = names[0] not in self.spec.files and names[0] in own
        if not isinstance(test.check, Program | JUnit) and not (is_chosen and test.check.sources()):
            known = [kind for kind in known if not kind.only_programs]  # a suite may build the files in its own way
        elif not test.file and not is_chosen:
            known.sort(key=lambda kind: kind.only_programs)  # C beside Python is taken to serve it
        if not known and isinstance(test.check, Program | JUnit):
            known = self._languages_of_driver(test)
        language = known[0] if known else languages[".py"]
        sources = [name for name in names if Path(name).suffix in language.endings]
        return language(), sources + [name for name in names if Path(name).suffix in language.headers]

    def _languages_of_driver(self, test: Test) -> list[type[Language]]:
        """For an assignment in which students write only a header. A C++ driver may come with a library in C."""
        for kind in reversed(self.registry.languages.values()):
            has_header = any(name.endswith(kind.headers) for name in self.spec.files)
            if has_header and any(name.endswith(kind.endings) for name in self.provided | self.provided_to(test)):
                return [kind]
        return []

    def code(self, test: Test, files: Files) -> tuple[Language, Code]:
        """What a test puts behind the wall, given a submission's files."""
        language, names = self.language(test, files)
        if names and is_script_of_notebook(names[0], files):
            language = self.registry.languages[NOTEBOOK]()
        if NOTEBOOK in language.endings:
            files = self.defaults | files
        own = self.provided_to(test)
        laid, secret = lay_over(files, self.provided | own), bool(own) and test.is_held_out
        return language, Code(
            files=laid,
            names=names,
            packages=tuple(self.spec.packages),
            test_names=self.test_names,
            types=self.registry.types,
            has_secrets=secret,
            before_each_cell=self.spec.before_each_cell,
            starter=self.starter_notebooks.get(names[0], b"") if names else b"",
            provided=tuple(dict.fromkeys([*own, *self.provided])),
            provided_to_test=tuple(name for name in own if name not in self.provided),
            build=test.building,
        )

    def setup(self, item: Item) -> list[str]:
        if item.key not in self.items:
            return []
        return [part.setup for part in (self.spec, item.question, item.test) if part.setup]

    def names_in(self, solution: Files) -> Names:
        own = (name for name in self.files_in(solution) if name in solution and name.endswith((".py", NOTEBOOK)))
        sources = {name: python_of(name, solution[name]) for name in own}
        modules = {name.partition("/")[0].removesuffix(".py") for name in solution}
        return names_in(sources, modules - {name.removesuffix(".py") for name in self.provided})

    @functools.cached_property
    def test_names(self) -> dict[str, str]:
        """The names that are never the student's. It is frozen in an export, which may lack the reference."""

        def make(_: object) -> dict[str, str] | None:
            if not self.reference:
                return None
            code = (code for item in self.items.values() for code in (*self.setup(item), *item.test.check.sources()))
            return owned_by_tests(self.names_in(self.reference), set().union(*map(used, code)))

        return self.materials.draw("the tests' own names", make) or {}

    def around(self, name: str) -> tuple[Files, str]:
        return self.materials.once(("around", name), lambda: self.layout.around(name))

    @functools.cached_property
    def reference(self) -> Files:
        return self.layout.read_part("reference")

    @functools.cached_property
    def starter(self) -> Files:
        return self.layout.read_part("starter")

    @functools.cached_property
    def defaults(self) -> Files:
        """The starter's modules, for a notebook that is handed in without them. A student's own copy wins."""
        named = {name for entry in self.spec.files for name in options(entry)}
        return {name: data for name, data in self.starter.items() if name.endswith(".py") and name not in named}

    @functools.cached_property
    def starter_notebooks(self) -> Files:
        return {name: data for name, data in self.starter.items() if name.endswith(NOTEBOOK)}

    @functools.cached_property
    def solutions(self) -> list[Variant]:
        return load_variants(self.folder / "solutions", self.reference, self.spec)

    @functools.cached_property
    def mistakes(self) -> list[Variant]:
        return load_variants(self.folder / "mistakes", self.reference, self.spec)

    @functools.cached_property
    def provided(self) -> Files:
        """What lies beside the student's files in every test, and wins over their copies."""
        return self.provide(lambda name: self.materials.dataset(name).train)

    def provide(self, training: Callable[[str], Rows]) -> Files:
        """`training` gives a data set's rows for the data module."""
        files = self._read_provided(self.spec.provided)
        files = {name: data for name, data in files.items() if name not in self.unreleased}
        if self.spec.data_module:
            rows = {name: json.dumps(training(name).pairs, separators=(",", ":")) for name in self.materials.datasets}
            files[f"{self.spec.data_module}.py"] = _data_module(rows)
        return files

    def provided_for(self, test: str) -> Files:
        return self.provided | self.provided_to(self.items[test].test)

    def provided_to(self, test: Test) -> Files:
        """What this test has besides `provided`."""
        files = self.materials.once(("provided", *test.provided), lambda: self._read_provided(test.provided))
        if test.visibility == "visible" or not self.unreleased:
            return files
        text = self.materials.once(("text", id(test)), lambda: text_of(test, self.layout))
        return {name: data for name, data in self.unreleased.items() if names_file(text, name)} | files

    @functools.cached_property
    def unreleased(self) -> Files:
        """Provided files that only tests which are not visible name. Only those tests have them."""
        tests = [item.test for item in self.items.values()]
        if not self.spec.provided or all(test.visibility == "visible" for test in tests):
            return {}
        code = Layout(self.folder, []).read(("plugin", "reference", "starter"))
        public = [data for name, data in code.items() if is_code(name)]
        public += [part.setup.encode() for part in (self.spec, *self.spec.questions)]
        shown = [text_of(test, self.layout) for test in tests if test.visibility == "visible"]
        hidden = [text_of(test, self.layout) for test in tests if test.visibility != "visible"]
        return only_for_unreleased(self._read_provided(self.spec.provided), shown, hidden, public)

    def _read_provided(self, names: list[str]) -> Files:
        files: Files = {}
        for name in names:
            files |= self.layout.read_named(name, Path(name).name)
        return files

    def make_data(self) -> None:
        """Make all the data that the tests need. A fault is left for the test that meets it to report."""
        with contextlib.suppress(Exception, SystemExit):
            _ = self.provided, self.test_names
        for item in self.items.values():
            with contextlib.suppress(Exception, SystemExit):
                item.test.check.prepare(item.context)


def _data_module(rows: dict[str, str]) -> bytes:
    return Path(__file__).with_name("data_module.py").read_bytes() + f"\n\n_ROWS.update({rows!r})\n".encode()


def lay_over(files: Files, provided: Files) -> Files:
    """A submission with the provided files, less whatever of its own would stand in their way."""
    if not provided:
        return files
    modules = {name.removesuffix(".py") for name in provided if name.endswith(".py")}
    folders = {str(parent) for name in provided for parent in Path(name).parents}

    def clashes(name: str) -> bool:
        return name in folders or any(str(p) in provided or str(p) in modules for p in Path(name).parents)

    return {name: data for name, data in files.items() if not clashes(name)} | provided


@functools.cache
def load(folder: Path, seed: int) -> Assignment:
    """An assignment, loaded once for each process. Workers that are forked later inherit it."""
    return Assignment(folder, seed)


def submitted_files(folder: Path) -> list[str]:
    """The spec's `files`, read without its plugin or its other keys; none if even that cannot be done."""
    try:
        root = compose(folder / SPEC)
    except UsageError:
        return []
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if key.value == "files":
            nodes = value.value if isinstance(value, yaml.SequenceNode) else [value]
            return [node.value for node in nodes if isinstance(node, yaml.ScalarNode)]
    return []


def _not_frozen(*arguments: object, **options: object) -> None:
    raise GraderError("this export holds no copy of the generated data that the test needs")
