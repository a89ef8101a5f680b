# shellcheck shell=bash
# Sourced from the repository root. `need NAME...` builds pinned tools into bin/, which it puts on PATH.
export PATH="$PWD/bin:$PATH"
export CGO_ENABLED=0 # One setting, so that tools, tests and linters share a build cache.

need() {
	local name module
	for name in "$@"; do
		# A tool whose dependencies clash with the others' has a module of its own.
		module=scripts/tools
		[[ -d $module/$name ]] && module+=/$name
		if [[ ! bin/$name -nt $module/go.mod ]]; then
			GOBIN="$PWD/bin" go -C "$module" install "$(go -C "$module" list tool | grep -E "/$name(/v[0-9]+)?\$")"
			touch "bin/$name"
		fi
	done
}
