"""Builds the download for Windows, on any system: python tools/package.py [FOLDER]

It is one folder in a zip, with its own Python. This needs micromamba on the PATH, which fetches that Python
from conda-forge, and the `systems` extra. The zip goes into FOLDER, or else into dist/.
"""

import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.13"
LONGEST_PATH = 140  # within the zip; Windows' own unpacking stops at 260 in all

# Within Python's folder: what only developers use.
UNUSED = (
    "*.pdb", "DLLs/*.pdb", "DLLs/_test*", "DLLs/_tkinter.pyd", "Lib/ensurepip", "Lib/idlelib", "Lib/test",
    "Lib/tkinter", "Lib/turtledemo", "Lib/site-packages", "Lib/venv", "Library", "Scripts", "Tools", "bin",
    "conda-meta", "etc", "include", "libs", "share", "t[ck]*86t.dll",
)  # fmt: skip
# Within the libraries' folder, likewise.
UNUSED_IN_LIBRARIES = ("bin", "*/**/tests", "**/*.pyi", "**/*.lib", "*.dist-info/direct_url.json")
# The CAD kernel's wheel has no licence files. These are conda-forge's packages of what it holds, each with a
# pattern for its DLLs. Microsoft's runtime is there too, and its licence comes with Python.
KERNEL_PARTS = {
    "occt=7.9": "TK.*", "freeimage": "FreeImage", "freetype": "freetype", "imath": "Imath", "lcms2": "lcms2",
    "lerc": "Lerc", "libdeflate": "deflate", "libjpeg-turbo": "jpeg8", "liblzma": "liblzma",
    "libpng": "libpng16", "libraw": "raw", "libtiff": "tiff", "libwebp-base": "libwebp.*|libsharpyuv",
    "libzlib": "zlib", "openexr": "OpenEXR.*|Iex|IlmThread", "openjpeg": "openjp2", "openjph": "openjph",
    "zstd": "zstd",
}  # fmt: skip
MICROSOFT_RUNTIME = "msvcp140|vcomp140"
LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice|-OFL|Apache")


def run(*words):
    subprocess.run(list(map(str, words)), check=True)


def remove(folder, patterns):
    """Delete whatever matches, except in dicefab's own package."""
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.relative_to(folder).parts[0] != "fab" and path.exists():
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def install_from_conda(prefix, platform, scratch, *wanted):
    """Install packages of conda-forge into `prefix`, and return the record of each."""
    where = ("--root-prefix", scratch / "conda", "--prefix", prefix)
    source = ("--platform", platform, "--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "--yes", "--quiet", *where, *source, *wanted)
    return [json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json"))]


def add_python(python, licences, scratch):
    """Put conda-forge's Python for Windows into `python`, so that it reads nothing outside that folder."""
    lines = []
    for record in install_from_conda(python, "win-64", scratch, f"python={PYTHON}"):
        if record["name"] not in ("pip", "tk"):
            lines.append(f"{record['name']} {record['version']}: {record['license']}")
            if (texts := Path(record["extracted_package_dir"], "info/licenses")).is_dir():
                shutil.copytree(texts, licences / record["name"])
    for library in python.glob("Library/bin/*.dll"):  # Windows looks beside the program
        shutil.copy(library, python)
    remove(python, UNUSED)
    (python / f"python{PYTHON.replace('.', '')}._pth").write_text("Lib\nDLLs\nLib/site-packages\n")
    return lines


def add_libraries(libraries, licences, scratch):
    """Install dicefab and the Windows wheels of its libraries into `libraries`, and gather their licences."""
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, ROOT)
    (wheel,) = scratch.glob("dicefab-*.whl")
    # pip would judge each library's conditions by the system that it runs on.
    target = (
        "--python-platform",
        "x86_64-pc-windows-msvc",
        "--python-version",
        PYTHON,
        "--target",
        libraries,
    )
    how = ("--quiet", "--only-binary", ":all:", "--link-mode", "copy", "--python", sys.executable)
    run(sys.executable, "-m", "uv", "pip", "install", *how, *target, f"{wheel}[step-files]")
    if not (libraries / "fab/_studio/page/studio.js").is_file():
        sys.exit("The studio's page was not built.")
    remove(libraries, UNUSED_IN_LIBRARIES)
    add_kernel_licences(libraries / "cadquery_ocp_novtk.libs", licences / "cadquery-ocp-novtk", scratch)
    return [copy_licences(each, licences) for each in importlib.metadata.distributions(path=[str(libraries)])]


def add_kernel_licences(dlls, licences, scratch):
    """Gather the licence of each library in the CAD kernel's folder of `dlls`, or exit if one is unknown."""
    known = "|".join([*KERNEL_PARTS.values(), MICROSOFT_RUNTIME])
    if unknown := [dll.name for dll in dlls.iterdir() if not re.fullmatch(rf"({known})-\w+\.dll", dll.name)]:
        sys.exit(f"The CAD kernel now holds {', '.join(unknown)}. Add them to KERNEL_PARTS.")
    # Only the texts are taken, and they are the same on every system.
    for record in install_from_conda(scratch / "kernel", "linux-64", scratch, "--no-deps", *KERNEL_PARTS):
        shutil.copytree(Path(record["extracted_package_dir"], "info/licenses"), licences / record["name"])


def copy_licences(library, licences):
    """Copy a library's licence files under `licences`, and return a line that names it and its licence."""
    about = library.metadata
    folder = licences / about["Name"]
    folder.mkdir(parents=True, exist_ok=True)
    for file in library.files:
        if LICENCE_FILE.search(file.name) and file.suffix != ".py" and file.locate().is_file():
            taken = (folder / file.name).exists()
            shutil.copy(file.locate(), folder / (f"{file.parent.name}-{file.name}" if taken else file.name))
    if not any(folder.iterdir()):  # its metadata then holds the licence, or says where to find it
        (folder / "METADATA.txt").write_text(library.read_text("METADATA"), encoding="utf-8")
    classifiers = [
        each.split(" :: ")[-1] for each in about.get_all("Classifier", []) if each.startswith("License")
    ]
    name = about.get("License-Expression") or ", ".join(classifiers) or about.get("License", "see its folder")
    return f"{about['Name']} {library.version}: {name.splitlines()[0]}"


def pack(folder, archive):
    """Write the folder as a zip, or exit if one of its paths is too long."""
    files = {
        path.relative_to(folder.parent).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
    if len(longest := max(files, key=len)) > LONGEST_PATH:
        sys.exit(f"{longest} is too long a path for Windows to unpack.")
    archive.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for name, path in files.items():
            packed.write(path, name)
    unpacked = sum(path.stat().st_size for path in files.values())
    print(f"Wrote {archive}: {archive.stat().st_size / 1e6:.0f} MB, and {unpacked / 1e6:.0f} MB unpacked.")


def main(out=ROOT / "dist"):
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, which fetches Python for Windows. Install it, and run this again.")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = shutil.copytree(ROOT / "tools/windows", scratch / "dicefab")
        python, licences = folder / "python", folder / "licences"
        lines = add_python(python, licences, scratch) + add_libraries(
            python / "Lib/site-packages", licences, scratch
        )
        (licences / "index.txt").write_text(
            "\n".join(sorted(lines, key=str.casefold)) + "\n", encoding="utf-8"
        )
        for part in ("docs", "examples"):
            shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "CHANGELOG.md", folder)
        pack(folder, Path(out, f"dicefab-{version}-windows.zip"))


if __name__ == "__main__":
    main(*sys.argv[1:])
