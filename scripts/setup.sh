# Sourced by run.sh and test.sh: brings .venv and the system's libraries up to date, and is instant when they are.
# It only ever adds packages, so a build of torch that you chose yourself stays.

venv=$root/.venv
own_uv=${XDG_CACHE_HOME:-$HOME/.cache}/gcnformer/uv
python_version=$(cat "$root/.python-version")

say() { echo "$*" >&2; }

# Installs Debian packages where that is allowed; otherwise names them and stops.
install_system_packages() {
    local as_root=()
    if [ "$(id -u)" != 0 ]; then as_root=(sudo -n); fi
    if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
        say "Installing system packages: $*"
        "${as_root[@]}" apt-get update -qq >&2 || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2 && return
    fi
    say "GCN-Former needs system packages that are missing. On Debian or Ubuntu, install them and run this again:"
    say "    sudo apt-get update && sudo apt-get install $*"
    return 1
}

has_uv() { uv --version >/dev/null 2>&1 || "$own_uv/bin/uv" --version >/dev/null 2>&1; }

# Prints the package of each absent library that one of the given uses needs.
missing_libraries() {
    local present use library package
    present=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) || return 0
    while read -r use library package; do
        if [[ " $* " == *" $use "* && $present != *"$library "* ]]; then echo "$package"; fi
    done <"$root/gcnformer/system_libraries.txt" | sort -u
}

# The arguments are uses from system_libraries.txt. All that is missing is named at once.
set_up_system() {
    [ "$(uname)" = Linux ] || return 0
    local missing
    missing=$(missing_libraries "$@")
    if [ ! -x "$venv/bin/python" ] && ! has_uv && ! python3 -c "import ensurepip" 2>/dev/null; then
        missing+=" python3-venv ca-certificates"
    fi
    # shellcheck disable=SC2086  # one word for each package
    [ -z "$missing" ] || install_system_packages $missing
}

# Sets $uv. Where the machine has none, it comes from PyPI into a small environment of its own.
find_uv() {
    if ! has_uv; then
        python3 -m venv --clear "$own_uv"
        "$own_uv/bin/python" -m pip install --quiet --disable-pip-version-check uv >&2
    fi
    if uv --version >/dev/null 2>&1; then uv=uv; else uv=$own_uv/bin/uv; fi
}

# The arguments are uv's for what to install beside the app.
set_up_python() {
    local stamp=$venv/set-up${2:+-$2} state
    state="$root $(cat "$root/pyproject.toml" "$root/hatch_build.py" "$root/.python-version" | cksum)"
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$state" ] &&
        [ -f "$root/assets/pose_detection.tflite" ] && [ -f "$root/assets/pose_landmark_full.tflite" ]; then
        return
    fi
    say "Setting up $venv. The first time, this downloads a few gigabytes."
    find_uv
    if [ ! -x "$venv/bin/python" ]; then
        # uv takes this Python from PATH, or else downloads it.
        "$uv" venv --quiet --allow-existing --python "$python_version" "$venv"
    elif [[ $("$venv/bin/python" --version) != "Python $python_version."* ]]; then
        say "$venv does not have Python $python_version. Delete it and run this again."
        return 1
    fi
    # Without compiled bytecode, the first start would take several times as long.
    (cd "$root" && "$uv" pip install --python "$venv/bin/python" --compile-bytecode \
        --reinstall-package gcnformer --editable . "$@" >&2)
    echo "$state" >"$stamp"
}
