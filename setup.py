"""Maps the three top folders into the `lessonloop` namespace. All else is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

LAYERS = ["catalog", "core", "tui"]
found = find_namespace_packages(include=[*LAYERS, *(f"{layer}.*" for layer in LAYERS)])

setup(
    packages=[f"lessonloop.{package}" for package in found],
    package_dir={f"lessonloop.{layer}": layer for layer in LAYERS},
    package_data={"": ["*.tcss", "*.toml", "*.md", "*.txt", "*.js", "py.typed"]},
)
