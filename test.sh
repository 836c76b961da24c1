#!/usr/bin/env bash
# Sets up GCN-Former and its tools, and runs every check. Any arguments go to pytest.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$root/scripts/setup.sh"

set_up_system poses window
set_up_python --group dev
cd "$root"
export PATH=$venv/bin:$PATH
ruff check
ruff format --check
mypy
lint-imports
pytest "$@"
