#!/usr/bin/env bash
# Runs `go test ARGS` on Linux with fsnotify's kqueue code in place of its inotify code. Start it in the module's root.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
module=github.com/fsnotify/fsnotify
copy=$work/fsnotify

go mod download $module
cp -R --no-preserve=mode "$(go list -m -f '{{.Dir}}' $module)" "$copy"
rm "$copy/backend_inotify.go"
mkdir "$copy/kqueuetest"
cp "$(dirname "$0")/kqueue_linux.go" "$copy/kqueuetest"
sed -i -E "s|^//go:build .*|//go:build linux|" "$copy/backend_kqueue.go" "$copy/system_bsd.go"
sed -i -E "
	s|^import \(|&\n\tkq_ \"$module/kqueuetest\"|
	s/unix\.Kevent_t/kq_.Event/g
	s/unix\.(Kqueue|Kevent|SetKevent)\(/kq_.\1(/g
	s/unix\.EVFILT_/kq_.Filter/g
	s/unix\.EV_/kq_.Flag/g
	s/unix\.NOTE_/kq_.Note/g
	/internal\.Debug\(/d
" "$copy/backend_kqueue.go"

cp go.mod go.sum "$work"
go mod edit -replace "$module=$copy" "$work/go.mod"
go test -modfile "$work/go.mod" -vet=off -ldflags='-X agent-hud/internal/watch.system=darwin' "$@"
