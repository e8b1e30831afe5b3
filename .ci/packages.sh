# Functions that install what setup.sh and .ci/run need. Toolkits and linters go
# to the user's cache, and never replace anything on the system.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cuda-tidy
toolkits=$cache/toolkits

conda=$(type -P micromamba mamba conda | head -1 || true)

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

can_be_root() { ((EUID == 0)) || sudo -n true 2>/dev/null; }

missing_debian_packages() {
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

install_debian_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_debian_packages "$@")
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This script installs Debian packages; see docs/installing.md for other systems." >&2
    return 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# Makes an environment in the folder $1.
install_conda_packages() {
  if [[ -z $conda ]]; then
    echo "This needs micromamba or conda on the PATH." >&2
    return 1
  fi
  "$conda" create -q -y --override-channels -c conda-forge -p "$@"
}

install_conda_toolkit() {
  [[ -x $toolkits/$1/bin/nvcc ]] ||
    install_conda_packages "$toolkits/$1" "cuda-version=$1" \
      cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl
}

# Clang's CUDA headers do not get on with the newest C++ library.
install_conda_llvm() {
  [[ -x $cache/llvm/bin/clang-tidy ]] ||
    install_conda_packages "$cache/llvm" {clangxx,clangdev,clang-tools,lit,lld,llvmdev}=22.1 \
      {libgcc,libstdcxx}-devel_linux-"$(uname -m | sed s/x86_//)"=13 ccache cmake gtest make ninja python zlib
}

# CUDA 11.8 from non-free, unpacked in NVIDIA's layout. apt gets lists of its
# own, so the system's sources stay as they are.
install_debian_toolkit() {
  install_debian_packages g++-11 debian-archive-keyring
  [[ ! -x $toolkits/11.8/bin/nvcc ]] || return 0
  mkdir -p "$toolkits"
  local work
  work=$(mktemp -d "$toolkits/partial.XXXXXX")
  (
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    mkdir -p lists/partial none root/{bin,lib64,nvvm/bin}
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
      awk '$2 == "bookworm" && $3 == "main" && !found++ { print $1 }')
    echo "deb $mirror bookworm main non-free" >sources.list
    apt=(apt-get -qq -oDir::Etc::SourceList="$work/sources.list" -oDir::Etc::SourceParts="$work/none"
      -oDir::State::Lists="$work/lists" -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache=
      -oAPT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download nvidia-cuda-toolkit nvidia-cuda-dev libthrust-dev libcub-dev libcu++-dev
    for package in *.deb; do
      dpkg-deb --fsys-tarfile "$package" | tar -x --exclude='libcu[bfsr]*.a' --exclude='libn[pv]*.a'
    done
    private=usr/lib/nvidia-cuda-toolkit
    mv $private/bin/{nvcc,crt} usr/bin/{bin2c,cudafe++,fatbinary,nvlink,ptxas} root/bin
    mv $private/bin/cicc root/nvvm/bin
    mv $private/libdevice root/nvvm
    mv usr/include root
    mv usr/lib/*/lib{cudadevrt,cudart_static,culibos}.a root/lib64
    # nvcc 11.8 refuses Debian 12's default GCC.
    mkdir root/host
    ln -s /usr/bin/gcc-11 root/host/gcc
    ln -s /usr/bin/g++-11 root/host/g++
    cat >root/bin/nvcc.profile <<'PROFILE'
TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/host:$(TOP)/nvvm/bin:$(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
PROFILE
    mv root "$toolkits/11.8"
  )
}
