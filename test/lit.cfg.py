# ruff: noqa: F821
"""lit's configuration. CONTRIBUTING.md lists the substitutions and features."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

config.name = "cuda-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".cpp", ".test"]
config.excludes = ["Inputs", "bench"]
config.test_source_root = f"{config.source_root}/test"
config.test_exec_root = f"{config.build_root}/test"
config.environment["PATH"] = os.pathsep.join(
    [
        f"{config.build_root}/bin",
        config.llvm_tools,
        # conda-forge keeps FileCheck there.
        f"{config.llvm_tools}/../libexec/llvm",
        os.environ["PATH"],
    ]
)
config.environment["HOME"] = os.environ.get("HOME", "")
config.environment["XDG_CACHE_HOME"] = f"{config.build_root}/test/cache"


def clang_root(prefix):
    """conda-forge keeps what clang needs below the prefix."""
    targets = sorted(prefix.glob("targets/*-linux/bin"))
    return targets[0].parent if targets else prefix


def has_gpu():
    return (
        shutil.which("nvidia-smi")
        and subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False).returncode == 0
    )


def clang_flags(root):
    return f"-x cuda --cuda-path={root} --cuda-gpu-arch=sm_80 -Wno-unknown-cuda-version"


runtime = f"{config.source_root}/runtime/include"
cuda = clang_root(Path(config.nvcc).resolve().parent.parent)
config.environment["CUDA_PATH"] = str(cuda)
if (cuda / "include" / "cccl").exists():
    config.available_features.add("cuda-13")
if "textureReference" not in (cuda / "include" / "texture_types.h").read_text():
    config.available_features.add("no-references")

# Older toolkits, which .ci/run provides.
cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
for major, version, flags in [("11", "11.8", "-ccbin g++-11"), ("12", "12.4", "")]:
    prefix = cache / "cuda-tidy" / "toolkits" / version
    if (prefix / "bin" / "nvcc").exists():
        config.available_features.add(f"cuda-{major}")
    config.substitutions += [
        (f"%nvcc{major}", f"{prefix}/bin/nvcc {flags} -arch=sm_90 -I{runtime}"),
        (f"%cuda{major}_flags", f"{clang_flags(clang_root(prefix))} -I{runtime}"),
        (f"%cuda{major}_path", str(clang_root(prefix))),
    ]

for library in sorted(cuda.glob("lib*/libnvrtc.so"))[:1]:
    if (cuda / "include" / "nvrtc.h").exists():
        config.available_features.add("nvrtc")
        config.substitutions.append(("%nvrtc_flags", f"{library} -Wl,-rpath,{library.parent}"))

if config.has_gtest:
    config.available_features.add("gtest")
if shutil.which("autoconf"):
    config.available_features.add("autoconf")
if has_gpu():
    config.available_features.add("gpu")

config.substitutions += [
    ("%cuda_nvcc", config.nvcc),
    ("%nvcc", f"{config.nvcc} -arch=sm_90 -I{runtime}"),
    ("%tidy", f"clang-tidy --quiet --config={{}} -load {config.build_root}/lib/libCudaTidy.so"),
    ("%plugin", f"{config.build_root}/lib/libCudaTidy.so"),
    ("%cuda_flags", f"{clang_flags(cuda)} -isystem {cuda}/include/cccl -I{runtime}"),
    ("%cuda_path", str(cuda)),
    ("%runtime", runtime),
    ("%source_root", config.source_root),
    ("%build_root", config.build_root),
    ("%python", sys.executable),
]
