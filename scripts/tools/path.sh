# shellcheck shell=bash
# Sourced from the repository root. `need NAME...` builds pinned tools into bin/, which it puts on PATH.
export PATH="$PWD/bin:$PATH"

need() {
	local name
	for name in "$@"; do
		if [[ ! bin/$name -nt scripts/tools/go.mod ]]; then
			GOBIN="$PWD/bin" go -C scripts/tools install "$(go -C scripts/tools list tool | grep -E "/$name(/v[0-9]+)?\$")"
			touch "bin/$name"
		fi
	done
}
