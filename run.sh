#!/usr/bin/env bash
# Sets up GCN-Former, and runs it with the given arguments.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$root/scripts/setup.sh"

platform=${WAYLAND_DISPLAY:+wayland}
platform=${QT_QPA_PLATFORM:-${platform:-${DISPLAY:+xcb}}}  # Qt's, and none without a display
set_up_system poses ${platform:+window "$platform"}
set_up_python
exec "$venv/bin/gcnformer" "$@"
